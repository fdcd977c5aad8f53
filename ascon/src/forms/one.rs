//! The mode on one message.

use super::Task;
use crate::mode::{self, Sponges};
use crate::primitive::{Format, Hashing, Key, Permutation, State};
use aeadkit_common::mode::{Data, Direction, Job};
use aeadkit_common::secret::Scratch;
use core::iter;
use core::marker::PhantomData;

/// Encrypts or decrypts a whole message.
pub struct Message<'a, 'j, F> {
    pub job: &'a mut Job<'j, Key>,
    pub direction: Direction,
    pub format: PhantomData<F>,
}

impl<F: Format> Task for Message<'_, '_, F> {
    #[inline(always)]
    fn run<P: Permutation>(self) {
        // The last state must be wiped, because together with the tag it gives away the key.
        let state = &mut Scratch::<State<P::Word>>::default();
        mode::ascon::<F>(&mut OneSponge::<P, true> { state, job: self.job }, self.direction);
    }
}

/// One state and its message.
///
/// With `INLINE`, the state stays in registers from the first round to the last, where the CPU has room for
/// that much code. It saves a tenth of the time of a message of up to 64 bytes on Zen 5.
pub struct OneSponge<'a, 'j, P: Permutation, const INLINE: bool> {
    pub state: &'a mut State<P::Word>,
    pub job: &'a mut Job<'j, Key>,
}

impl<P: Permutation, F: Format, const INLINE: bool> Sponges<F> for OneSponge<'_, '_, P, INLINE> {
    type Word = P::Word;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut State<P::Word>, Job<'_, Key>)> {
        iter::once((&mut *self.state, self.job.reborrow()))
    }

    #[inline(always)]
    fn permute_fully(&mut self) {
        if const { INLINE } {
            P::permute_fully_inline(self.state);
        } else {
            P::permute::<Hashing>(self.state);
        }
    }

    #[inline(always)]
    fn permute(&mut self, chosen: impl Fn(&Job<'_, Key>) -> bool) {
        if chosen(self.job) {
            P::permute::<F>(self.state);
        }
    }

    #[inline(always)]
    fn absorb_blocks(&mut self) {
        P::blocks::<F, _>(self.state, self.job.ad, Direction::Encrypt);
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        if const { INLINE } {
            P::blocks_inline::<F, _>(self.state, self.job.io.reborrow(), direction);
        } else {
            P::blocks::<F, _>(self.state, self.job.io.reborrow(), direction);
        }
    }

    #[inline(always)]
    fn exchange_bytes(state: &mut State<P::Word>, bytes: impl Data, direction: Direction) {
        P::exchange_bytes::<F, _>(state, bytes, direction);
    }
}
