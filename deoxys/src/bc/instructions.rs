//! Deoxys-BC on several vectors side by side, with AES instructions.

use super::tables::{H_POWERS, Numbers};
use aeadkit_common::aes::Rounds;
use aeadkit_common::cpu::Vector;
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, each, inlined};
use core::ops::Range;

/// The subtweakeys of `N` vectors, for the cipher or its inverse.
pub trait Subtweakeys<R: Rounds, const N: usize> {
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
    if const { INVERSE } {
        states = array!(n => R::unmix(states[n], 0));
    }
    // ARM's instruction adds its key before the round, and x86's after.
    if const { !R::KEY_FIRST } {
        keys.apply(first, &mut states, inlined!(|state, key| state ^ key));
    }
    if const { INVERSE } && rounds > 14 {
        middle_rounds::<R, N, true>(&mut keys, 14..16, &mut states);
    }
    // The compiler unrolls loops that are short enough. Doing so in the source takes four times as
    // long to build, so that is kept for ARM's long batches, where it saves a tenth.
    if const { R::KEY_FIRST && N > 8 } {
        each!(i in 14 => if i >= usize::from(INVERSE) {
            let round = if INVERSE { 14 - i } else { i + 1 };
            middle_rounds::<R, N, INVERSE>(&mut keys, round..round + 1, &mut states);
        });
    } else if const { N <= 2 } {
        middle_rounds::<R, N, INVERSE>(&mut keys, 1..15 - usize::from(INVERSE), &mut states);
    } else {
        let [early, late] = if INVERSE { [8..14, 1..8] } else { [1..8, 8..15] };
        middle_rounds::<R, N, INVERSE>(&mut keys, early, &mut states);
        middle_rounds::<R, N, INVERSE>(&mut keys, late, &mut states);
    }
    if const { !INVERSE } && rounds > 14 {
        middle_rounds::<R, N, false>(&mut keys, 15..17, &mut states);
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
fn middle_rounds<R: Rounds, const N: usize, const INVERSE: bool>(
    keys: &mut impl Subtweakeys<R, N>,
    rounds: Range<usize>,
    states: &mut [R::State; N],
) {
    let shift = usize::from(R::KEY_FIRST);
    for i in 0..rounds.end - rounds.start {
        let round = if INVERSE { rounds.end - 1 - i + shift } else { rounds.start + i - shift };
        keys.apply(round, states, inlined!(|state, key| middle_round::<R, INVERSE>(state, key)));
    }
}

#[inline(always)]
fn middle_round<R: Rounds, const INVERSE: bool>(state: R::State, key: R::State) -> R::State {
    let (state, key) =
        if const { R::KEY_FIRST } { (state ^ key, Zero::zeroed()) } else { (state, key) };
    if const { INVERSE } { R::inverse_round(state, key, 0) } else { R::round(state, key, 0) }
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
    #[inline(always)]
    fn apply(
        &mut self,
        round: usize,
        states: &mut [R::State; N],
        step: impl Fn(R::State, R::State) -> R::State,
    ) {
        let (h, numbers) = (Vector::splat_block(&H_POWERS[round]), self.numbers.row(round));
        let firsts: [R::State; M] = array!(run => {
            let first = R::enter((self.keys)(run, round) ^ self.tweaks[run].shuffle_bytes(h), 0);
            if const { INVERSE } && round > 0 { R::unmix(first, 0) } else { first }
        });
        each!(n in N => {
            let (first, within) = (firsts[n / (N / M)], n % (N / M));
            let subtweakey = if const { N == M } || within == 0 {
                first
            } else {
                first ^ R::unpack_key(&numbers[within * R::Blocks::LANES])
            };
            states[n] = step(states[n], subtweakey);
        });
    }
}
