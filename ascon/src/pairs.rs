//! The mode on two messages at once, for ARM.
//!
//! One state is a single chain of rounds, which leaves a wide core idle and half of each NEON register
//! empty. On AArch64 two states take turns in the general registers. On 32-bit ARM they share NEON's.

use crate::format::{Format, Hashing};
use crate::key::Key;
use crate::mode::{self, Sponges};
use crate::permutation::{State, StateWord};
use crate::sponge::Sponge;
use crate::{alone, assembly};
use aeadkit_common::cpu::cores::slow_rotated_operands;
use aeadkit_common::cpu::target::{COMPACT, MANY_REGISTERS};
use aeadkit_common::cpu::{HasBackend, Portable, Simd};
use aeadkit_common::mode::{Data, Direction, Grouping, Job};
use aeadkit_common::secret::Secret;
use aeadkit_common::{each, inlined};
use core::marker::PhantomData;

/// The pairs of the level `S`, if they are faster on this core than one message after another.
#[inline(always)]
pub fn pairs<S: Simd, F: Format>() -> Option<&'static Grouping<Key>> {
    if const { S::NEON_ASSEMBLY } {
        Some(&Pair::<S, F>::LANES)
    } else if const { MANY_REGISTERS && !COMPACT } {
        // One state already fills the Cortex-A53, the A55 and Neoverse N1. Wider cores have SHA3.
        (S::TERNARY || slow_rotated_operands()).then_some(&Pair::<Portable, F>::LANES)
    } else {
        None
    }
}

struct Pair<'a, 'j, S, F> {
    states: &'a mut [State<u64>; 2],
    jobs: &'a mut [Job<'j, Key>; 2],
    types: PhantomData<(S, F)>,
}

impl<S: Simd, F: Format> Pair<'_, '_, S, F> {
    /// Modelled cycles on Neoverse V2. A wider group is several pairs, and only saves calls.
    const LANES: Grouping<Key> = Grouping::new(8, 2, |jobs, direction| {
        let (states, (pairs, odd)) = (&mut Secret::default(), jobs.as_chunks_mut());
        for jobs in pairs {
            mode::ascon::<F>(&mut Pair::<S, F> { states, jobs, types: PhantomData }, direction);
        }
        for job in odd {
            alone::crypt::<F>(job.key.backend(), job, direction);
        }
    })
    .in_lanes(1.55);

    /// Takes each state through the whole blocks of its string: together, until the shorter ends.
    #[inline(always)]
    fn blocks<D: Data>(states: &mut [State<u64>; 2], mut strings: [D; 2], direction: Direction) {
        if strings.iter().all(|string| string.input().len() >= F::RATE) {
            strings = if const { D::WRITABLE } && direction == Direction::Decrypt {
                together::<S, F, D, true>(states, strings)
            } else {
                together::<S, F, D, false>(states, strings)
            };
        }
        for (state, rest) in states.iter_mut().zip(strings) {
            Sponge::<S, u64, F>::blocks(state, rest, direction);
        }
    }
}

impl<S: Simd, F: Format> Sponges<F> for Pair<'_, '_, S, F> {
    type Word = u64;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut State<u64>, Job<'_, Key>)> {
        self.states.iter_mut().zip(self.jobs.iter_mut().map(Job::reborrow))
    }

    #[inline(always)]
    fn permute_fully(&mut self) {
        together::<S, Hashing, &[u8], false>(self.states, [&[0; 8]; 2]);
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
        Sponge::<S, u64, F>::exchange_bytes(state, bytes, direction);
    }
}

/// Takes blocks off both strings while both have one, with a permutation after each. Returns the rest.
#[inline(always)]
fn together<S: Simd, F: Format, D: Data, const DECRYPT: bool>(
    states: &mut [State<u64>; 2],
    mut strings: [D; 2],
) -> [D; 2] {
    if const { S::NEON_ASSEMBLY } {
        assembly::blocks_of_pair::<S, F, D, DECRYPT>(states, &mut strings);
        return strings;
    }
    S::call(inlined!(move || {
        let direction = if DECRYPT { Direction::Decrypt } else { Direction::Encrypt };
        let (mut x, mut strings) = (*states, strings);
        while strings.iter().all(|string| string.input().len() >= F::RATE) {
            each!(n in 2 => Sponge::<S, u64, F>::block(&mut x[n], &mut strings[n], direction));
            each!(round in 12 => if round >= 12 - F::ROUNDS {
                each!(n in 2 => u64::round(&mut x[n], u64::constant(round)));
            });
        }
        *states = x;
        strings
    }))
}
