//! Counter mode and LightMAC on one message of any length.

use crate::ctr::{Key, Messages, authenticated, ctr_then_mac};
use crate::keyed::{Cipher, Counted};
use crate::passes::Keystream;
use crate::state::State;
use aeadkit_common::cpu::Block;
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job, Part};
use aeadkit_common::secret::{SMALL_HELPERS, Secret, wiping_stack};
use core::iter;

/// Does what `Mode::crypt` does.
#[inline(always)]
pub fn crypt<E: Cipher>(job: &mut Job<'_, Key<Counted<E, 8>>>, direction: Direction) {
    // The methods of `State` may have frames of their own.
    wiping_stack(
        4 * SMALL_HELPERS,
        inlined!(|| ctr_then_mac(&mut Alone { job, tag: Secret::default() }, direction)),
    );
}

struct Alone<'a, 'j, E> {
    job: &'a mut Job<'j, Key<Counted<E, 8>>>,
    tag: Secret<Block>,
}

impl<'j, E: Cipher> Messages<'j, Counted<E, 8>> for Alone<'_, 'j, E> {
    #[inline(always)]
    fn each<'a>(
        &'a mut self,
    ) -> impl Iterator<Item = (&'a Block, &'a mut Job<'j, Key<Counted<E, 8>>>)>
    where
        'j: 'a,
    {
        iter::once((&*self.tag, &mut *self.job))
    }

    #[inline(never)]
    fn xor_keystream(&mut self) {
        self.job.key.K0.0.run(Keystream::of(self.job.reborrow()));
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline)]
    fn authenticate(&mut self, ciphertext: Part) {
        let (keys, mut state) = (&self.job.key.mac, State::default());
        authenticated(self.job.reborrow(), ciphertext, |piece| state.update(keys, piece));
        *self.tag = state.tag(keys).0.0;
    }
}
