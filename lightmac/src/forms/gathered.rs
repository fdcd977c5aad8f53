//! Counter mode and LightMAC on one message of any length, with a kernel call for each pass.
//!
//! The MAC takes its input as the public MACs do, and so gathers short pieces in a buffer.

use super::cipher::{AeadKey, Cipher, Counted};
use super::passes::Keystream;
use super::pieces::State;
use crate::mode::ctr::{Messages, authenticated, ctr_then_mac};
use aeadkit_common::cpu::Block;
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job, Part};
use aeadkit_common::secret::{SMALL_HELPERS, Secret, wiping_stack};
use core::iter;

/// Does what `Mode::crypt` does.
#[inline(always)]
pub fn crypt<E: Cipher>(job: &mut Job<'_, AeadKey<E>>, direction: Direction) {
    // The methods of `State` may have frames of their own.
    wiping_stack(
        4 * SMALL_HELPERS,
        inlined!(|| ctr_then_mac(&mut OneMessage { job, tag: Secret::default() }, direction)),
    );
}

struct OneMessage<'a, 'j, E> {
    job: &'a mut Job<'j, AeadKey<E>>,
    tag: Secret<Block>,
}

impl<'j, E: Cipher> Messages<'j, Counted<E, 8>> for OneMessage<'_, 'j, E> {
    #[inline(always)]
    fn each<'a>(&'a mut self) -> impl Iterator<Item = (&'a Block, &'a mut Job<'j, AeadKey<E>>)>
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
