//! The mode on two messages at once, for ARM.
//!
//! One state is a single chain of rounds, which leaves a wide core idle and half of each NEON register
//! empty. On AArch64 two states take turns in the general registers. On 32-bit ARM they share NEON's.

use super::Cipher;
use crate::mode::{self, Sponges};
use crate::primitive::{Hashing, Key, PairPermutation, State};
use aeadkit_common::mode::{Data, Direction, Grouping, Job};
use aeadkit_common::secret::Secret;
use core::marker::PhantomData;

/// Two states and their messages.
pub struct Pairs<'a, 'j, P, F> {
    states: &'a mut [State<u64>; 2],
    jobs: &'a mut [Job<'j, Key>; 2],
    types: PhantomData<(P, F)>,
}

impl<P: PairPermutation, F: Cipher> Pairs<'_, '_, P, F> {
    /// A group is up to four pairs, which only saves calls. The break-even counts are from a model
    /// of Neoverse V2.
    pub const GROUPING: Grouping<Key> = Grouping::new(8, 2, Self::crypt).in_lanes(1.55);

    fn crypt(jobs: &mut [Job<'_, Key>], direction: Direction) {
        let states = &mut Secret::default();
        let (pairs, odd) = jobs.as_chunks_mut();
        for jobs in pairs {
            mode::ascon::<F>(&mut Pairs::<P, F> { states, jobs, types: PhantomData }, direction);
        }
        for job in odd {
            F::crypt(job, direction);
        }
    }

    /// Takes in the whole blocks of both strings. The longer one finishes alone.
    #[inline(always)]
    fn blocks<D: Data>(states: &mut [State<u64>; 2], mut strings: [D; 2], direction: Direction) {
        if strings.iter().all(|string| string.input().len() >= F::RATE) {
            strings = if const { D::WRITABLE } && direction == Direction::Decrypt {
                P::blocks_of_pair::<F, D, true>(states, strings)
            } else {
                P::blocks_of_pair::<F, D, false>(states, strings)
            };
        }
        for (state, rest) in states.iter_mut().zip(strings) {
            P::blocks::<F, D>(state, rest, direction);
        }
    }
}

// Absorbing a block of zeros only permutes, so the loop over blocks also serves as the permutation.
impl<P: PairPermutation, F: Cipher> Sponges<F> for Pairs<'_, '_, P, F> {
    type Word = u64;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut State<u64>, Job<'_, Key>)> {
        self.states.iter_mut().zip(self.jobs.iter_mut().map(Job::reborrow))
    }

    #[inline(always)]
    fn permute_fully(&mut self) {
        P::blocks_of_pair::<Hashing, &[u8], false>(self.states, [&[0; 8]; 2]);
    }

    #[inline(always)]
    fn permute(&mut self, chosen: impl Fn(&Job<'_, Key>) -> bool) {
        let zeros = self.jobs.each_ref().map(|job| &[0; 16][..F::RATE * usize::from(chosen(job))]);
        Self::blocks(self.states, zeros, Direction::Encrypt);
    }

    #[inline(always)]
    fn absorb_blocks(&mut self) {
        Self::blocks(self.states, self.jobs.each_ref().map(|job| job.ad), Direction::Encrypt);
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        Self::blocks(self.states, self.jobs.each_mut().map(|job| job.io.reborrow()), direction);
    }

    #[inline(always)]
    fn exchange_bytes(state: &mut State<u64>, bytes: impl Data, direction: Direction) {
        P::exchange_bytes::<F, _>(state, bytes, direction);
    }
}
