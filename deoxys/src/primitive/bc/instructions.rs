//! Deoxys-BC on several vectors side by side, with AES instructions.

use super::Schedule;
use super::tables::{H_POWERS, PositionBits};
use aeadkit_common::aes::Rounds;
use aeadkit_common::cpu::{Bits, Vector};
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

/// Encrypts, or decrypts, `N` vectors of consecutive blocks, given the tweaks of the first vector.
///
/// The first vector's position in its string must be a multiple of a power of two that is at least `N`. The
/// other vectors' tweaks then differ from the first's by constants.
#[inline(always)]
pub fn crypt_consecutive<R: Rounds, const N: usize, const INVERSE: bool>(
    key: &Schedule,
    tweaks: R::Blocks,
    blocks: [R::Blocks; N],
) -> [R::Blocks; N] {
    let key = key.afresh();
    let keys = Shuffled::<_, INVERSE> { key, tweaks, bits: PositionBits::new(INVERSE) };
    cipher::<R, _, N, INVERSE>(key.rounds(), keys, blocks)
}

/// Encrypts `N` vectors, each lane of which has its own tweak. Vector n has `round_keys(n, round)`.
#[inline(always)]
pub fn encrypt_unrelated<R: Rounds, const N: usize>(
    rounds: usize,
    round_keys: impl Fn(usize, usize) -> R::Blocks,
    tweaks: [R::Blocks; N],
    blocks: [R::Blocks; N],
) -> [R::Blocks; N] {
    cipher::<R, _, N, false>(rounds, Unrelated { round_keys, tweaks }, blocks)
}

/// Subtweakeys of blocks that may share nothing.
struct Unrelated<F, V, const N: usize> {
    round_keys: F,
    tweaks: [V; N],
}

impl<R: Rounds, F: Fn(usize, usize) -> R::Blocks, const N: usize> Subtweakeys<R, N>
    for Unrelated<F, R::Blocks, N>
{
    #[inline(always)]
    fn apply(
        &mut self,
        round: usize,
        states: &mut [R::State; N],
        step: impl Fn(R::State, R::State) -> R::State,
    ) {
        if N > 1 && round == 8 {
            // Without the barrier, LLVM keeps the shuffled tweaks of the first eight rounds, and spills them.
            self.tweaks = array!(n => self.tweaks[n].hide());
        }
        let h = Vector::splat_block(&H_POWERS[round]);
        each!(n in N => {
            let subtweakey = (self.round_keys)(n, round) ^ self.tweaks[n].shuffle_bytes(h);
            states[n] = step(states[n], R::enter(subtweakey, 0));
        });
    }
}

/// Subtweakeys that are made as each round needs them, by one shuffle of the first vector's tweaks.
struct Shuffled<'a, V, const INVERSE: bool> {
    key: &'a Schedule,
    tweaks: V,
    bits: PositionBits,
}

impl<R: Rounds, const N: usize, const INVERSE: bool> Subtweakeys<R, N>
    for Shuffled<'_, R::Blocks, INVERSE>
{
    #[inline(always)]
    fn apply(
        &mut self,
        round: usize,
        states: &mut [R::State; N],
        step: impl Fn(R::State, R::State) -> R::State,
    ) {
        let moved = self.tweaks.shuffle_bytes(Vector::splat_block(&H_POWERS[round]));
        let first = R::enter(moved ^ Vector::splat_block(self.key.key(round)), 0);
        let first = if const { INVERSE } && round > 0 { R::unmix(first, 0) } else { first };
        let mut keys = [R::leave(first, 0); N];
        if const { N > 1 } {
            self.bits.next_round();
        }
        each!(n in N => {
            if n > 0 {
                let bit = n.trailing_zeros() as usize;
                keys[n] = keys[n - (1 << bit)] ^ self.bits.get(round, bit);
                // Without the barrier, LLVM regroups the XORs, and needs more of them.
                keys[n] = if N > 2 { keys[n].hide() } else { keys[n] };
            }
            states[n] = step(states[n], R::enter(keys[n], 0));
        });
    }
}
