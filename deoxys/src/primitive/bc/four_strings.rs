//! Deoxys-BC on four short strings side by side, each under its own key.
//!
//! One or two vectors leave most of the AES units waiting for the previous round, and the CPU cannot look far
//! enough ahead to fill them from the following strings. Four strings fill them, and share the loads from the tables.

use super::Schedule;
use super::instructions::{Subtweakeys, cipher};
use super::tables::{H_POWERS, Numbers, PositionBits};
use aeadkit_common::aes::Rounds;
use aeadkit_common::cpu::{Bits, Vector};
use aeadkit_common::{array, each};

/// The tweaks of four strings of one or two vectors each.
#[derive(Clone, Copy)]
pub enum Tweaks<V> {
    /// Each block's number.
    Numbers,
    /// Each block's number, but for the last vector of each string, which has these.
    NumbersThen([V; 4]),
    /// The first vector of each string has these, and a second has the ones that follow.
    Consecutive([V; 4]),
}

/// Encrypts `N` vectors, of which each string has `N / 4` in a row. The keys must be of one size.
#[inline(always)]
pub fn encrypt_four_strings<R: Rounds, const N: usize>(
    keys: [&Schedule; 4],
    tweaks: Tweaks<R::Blocks>,
    blocks: [R::Blocks; N],
) -> [R::Blocks; N] {
    const { assert!(N == 4 || N == 8) };
    let (keys, numbers, bits) =
        (array!(string => keys[string].afresh()), Numbers::new(0, false), PositionBits::new(false));
    cipher::<R, _, N, false>(keys[0].rounds(), FourStrings { keys, tweaks, numbers, bits }, blocks)
}

struct FourStrings<'a, V> {
    keys: [&'a Schedule; 4],
    tweaks: Tweaks<V>,
    numbers: Numbers,
    bits: PositionBits,
}

impl<R: Rounds, const N: usize> Subtweakeys<R, N> for FourStrings<'_, R::Blocks> {
    #[inline(always)]
    fn apply(
        &mut self,
        round: usize,
        states: &mut [R::State; N],
        step: impl Fn(R::State, R::State) -> R::State,
    ) {
        if round == 8
            && let Tweaks::NumbersThen(tweaks) | Tweaks::Consecutive(tweaks) = &mut self.tweaks
        {
            // Without the barrier, LLVM keeps the shuffled tweaks of the first eight rounds, and spills them.
            *tweaks = array!(string => tweaks[string].hide());
        }
        self.bits.next_round();
        let (h, row) = (Vector::splat_block(&H_POWERS[round]), self.numbers.row(round));
        let numbers: [R::Blocks; 2] =
            array!(n => Vector::load(row[n * R::Blocks::LANES..].as_flattened()));
        each!(string in 4 => {
            let key = R::Blocks::splat_block(self.keys[string].key(round));
            let subtweakeys = match self.tweaks {
                Tweaks::Numbers => [key ^ numbers[0], key ^ numbers[1]],
                Tweaks::NumbersThen(tweaks) => {
                    let last = key ^ tweaks[string].shuffle_bytes(h);
                    [if N == 4 { last } else { key ^ numbers[0] }, last]
                }
                Tweaks::Consecutive(tweaks) => {
                    let first = key ^ tweaks[string].shuffle_bytes(h);
                    [first, first ^ self.bits.get(round, 0)]
                }
            };
            each!(n in 2 => if n < N / 4 {
                let state = &mut states[string * (N / 4) + n];
                *state = step(*state, R::enter(subtweakeys[n].pin(), 0));
            });
        });
    }
}
