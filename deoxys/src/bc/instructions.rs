//! Deoxys-BC on several vectors side by side, with AES instructions.

use super::tables::{H_POWERS, Numbers};
use aeadkit_common::internal::aes::Rounds;
use aeadkit_common::internal::secret::Zero;
use aeadkit_common::internal::simd::Vector;
use aeadkit_common::{array, each, inlined};

/// The subtweakeys of `N` vectors, for the cipher or its inverse.
pub trait Subtweakeys<R: Rounds, const N: usize> {
    /// Whether to spend code on unrolling the rounds.
    const UNROLLED: bool;

    /// Replaces each state with `step(state, its subtweakey for the round)`.
    fn apply(
        &mut self,
        round: usize,
        states: &mut [R::State; N],
        step: impl Fn(R::State, R::State) -> R::State,
    );
}

/// Encrypts, or decrypts, with 14 or 16 `rounds`.
#[inline(always)]
pub fn cipher<R: Rounds, K: Subtweakeys<R, N>, const N: usize, const INVERSE: bool>(
    rounds: usize,
    mut keys: K,
    blocks: [R::Blocks; N],
) -> [R::Blocks; N] {
    let mut states = array!(n => R::enter(blocks[n], 0));
    // The inverse starts with InvMixColumns, so that the middle rounds are single instructions.
    let (first, last) = if INVERSE { (rounds, 1) } else { (0, rounds) };
    if INVERSE {
        states = array!(n => R::unmix(states[n], 0));
    }
    // ARM's instruction adds its key before the round, and x86's after.
    if const { !R::KEY_FIRST } {
        keys.apply(first, &mut states, inlined!(|state, key| state ^ key));
    }
    let shift = usize::from(R::KEY_FIRST);
    if const { INVERSE && K::UNROLLED } {
        if rounds > 14 {
            each!(i in 2 => middle_round::<R, N, true>(&mut keys, 15 + shift - i, &mut states));
        }
        each!(i in 13 => middle_round::<R, N, true>(&mut keys, 13 + shift - i, &mut states));
    } else if const { INVERSE } {
        for round in (1..rounds.min(16)).rev() {
            middle_round::<R, N, true>(&mut keys, round + shift, &mut states);
        }
    } else if const { K::UNROLLED } {
        each!(i in 14 => middle_round::<R, N, false>(&mut keys, 1 + i - shift, &mut states));
        if rounds > 14 {
            each!(i in 2 => middle_round::<R, N, false>(&mut keys, 15 + i - shift, &mut states));
        }
    } else {
        for round in 1..rounds.min(16) + 1 {
            middle_round::<R, N, false>(&mut keys, round - shift, &mut states);
        }
    }
    if const { R::KEY_FIRST } {
        keys.apply(last, &mut states, inlined!(|state, key| state ^ key));
    }
    if const { INVERSE } {
        keys.apply(0, &mut states, inlined!(|state, key| R::inverse_last_round(state, key)));
    }
    array!(n => R::leave(states[n], 0))
}

#[inline(always)]
fn middle_round<R: Rounds, const N: usize, const INVERSE: bool>(
    keys: &mut impl Subtweakeys<R, N>,
    round: usize,
    states: &mut [R::State; N],
) {
    keys.apply(
        round,
        states,
        inlined!(|state, key| {
            let (state, key) =
                if const { R::KEY_FIRST } { (state ^ key, Zero::zeroed()) } else { (state, key) };
            if const { INVERSE } {
                R::inverse_round(state, key, 0)
            } else {
                R::round(state, key, 0)
            }
        }),
    );
}

/// Subtweakeys made on the spot, for `M` short runs that share the vectors equally.
///
/// Each run has its own round keys, `keys(run, round)`, and the tweaks of its first vector. Those
/// must number its first block with a multiple of its length, so that the rest differ by constants.
pub struct Shuffled<V, F, const M: usize, const INVERSE: bool> {
    tweaks: [V; M],
    keys: F,
    numbers: Numbers,
}

impl<V, F: Fn(usize, usize) -> V, const M: usize, const INVERSE: bool> Shuffled<V, F, M, INVERSE> {
    #[inline(always)]
    pub fn new(tweaks: [V; M], keys: F) -> Self {
        Self { tweaks, keys, numbers: Numbers::new(0, INVERSE) }
    }
}

impl<R, F, const M: usize, const N: usize, const INVERSE: bool> Subtweakeys<R, N>
    for Shuffled<R::Blocks, F, M, INVERSE>
where
    R: Rounds,
    F: Fn(usize, usize) -> R::Blocks,
{
    const UNROLLED: bool = true;

    #[inline(always)]
    fn apply(
        &mut self,
        round: usize,
        states: &mut [R::State; N],
        step: impl Fn(R::State, R::State) -> R::State,
    ) {
        let (h, numbers) = (Vector::splat_block(&H_POWERS[round]), self.numbers.row(round));
        let mut subtweakeys = *states;
        each!(n in N => {
            let (run, within) = (n / (N / M), n % (N / M));
            subtweakeys[n] = if within == 0 {
                let first = R::enter((self.keys)(run, round) ^ self.tweaks[run].shuffle_bytes(h), 0);
                if INVERSE && round > 0 { R::unmix(first, 0) } else { first }
            } else {
                let lowest_bit = 1 << within.trailing_zeros();
                subtweakeys[n - lowest_bit] ^ R::unpack_key(&numbers[lowest_bit * R::Blocks::LANES])
            };
            states[n] = step(states[n], subtweakeys[n]);
        });
    }
}
