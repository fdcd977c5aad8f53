//! Subtweakeys that serve 256 blocks, whose tweaks differ only in the last byte.
//!
//! They spare decryption most of its InvMixColumns. With AES-NI, where every other vector
//! instruction takes a turn from the rounds, they also let a table replace the tweak's shuffle.

use super::counter::{decrypt_with, spread, unhoisted};
use super::rows::{FORWARD_WALKS, INVERSE, INVERSE_WALKS, Walk};
use super::schedule::{SLOTS, Schedule};
use aeadkit_common::internal::{Block, Rounds, Secret, Vector};
use aeadkit_common::{array, each};
use core::hint::black_box;

/// The blocks in a window.
pub const WINDOW: u64 = 256;

/// The subtweakeys of a window's first block, for one direction.
#[derive(Default)]
#[cfg_attr(not(target_arch = "avr"), repr(align(16)))]
pub struct WindowKeys(Secret<[Block; SLOTS]>);

impl WindowKeys {
    #[inline(always)]
    pub fn fill<R: Rounds>(&mut self, key: &Schedule, tweak: R::Blocks, inverse: bool) {
        let mut tweak = R::enter(tweak, 0);
        self.0[0] = R::leave(R::unpack_key(key.key(0)) ^ tweak, 0).to_block();
        key.unroll_rounds(
            #[inline(always)]
            |round| {
                tweak = R::shift_rows(R::roll_columns(tweak, 1, 0), 1);
                let subtweakey = R::unpack_key(key.key(round)) ^ tweak;
                let stored = if inverse { R::unmix(subtweakey, 0) } else { subtweakey };
                self.0[round] = R::leave(stored, 0).to_block();
            },
        );
    }

    /// Decrypts a batch of this window whose first vector has the big-endian block `numbers`.
    #[inline(always)]
    pub fn decrypt<R: Rounds, const N: usize>(
        &self,
        key: &Schedule,
        numbers: R::Blocks,
        blocks: [R::Blocks; N],
    ) -> [R::Blocks; N] {
        let (keys, rows) = (unhoisted::<R, N, _>(&*self.0), unhoisted::<R, N, _>(INVERSE));
        // The last byte stays where it is for round 0; the first column has its InvMixColumns.
        let in_first_column = numbers.shift_bytes_down(15);
        let seed = R::leave(R::unmix(R::enter(in_first_column, 0), 0), 0)
            ^ in_first_column.shift_bytes_up(15);
        decrypt_with::<R, N>(
            key.rounds(),
            blocks,
            #[inline(always)]
            |r| (spread::<R>(&keys[r], &rows[r], seed), &rows[r]),
        )
    }

    /// Takes 8 single blocks of this window, from block `number` on, in the keys' direction.
    ///
    /// The tables are hidden, and hidden again before an entry's second use. Otherwise the compiler
    /// keeps copies of them on the stack.
    #[inline(always)]
    pub fn walk<R: Rounds, const INVERSE: bool>(
        &self,
        key: &Schedule,
        number: u64,
        blocks: [R::Blocks; 8],
    ) -> [R::Blocks; 8] {
        let mut batch = Batch::<R> {
            keys: self,
            walks: black_box(if INVERSE { &INVERSE_WALKS } else { &FORWARD_WALKS }),
            index: (number % WINDOW / 8) as usize,
            states: array!(n => R::enter(blocks[n], 0)),
        };
        if const { INVERSE } {
            batch.step(
                key.rounds(),
                #[inline(always)]
                |state, key| R::unmix(state, 0) ^ key,
            );
            each!(i in 15 => if i >= 2 || key.rounds() == 16 {
                if i == 8 {
                    batch.walks = black_box(batch.walks);
                }
                batch.step(15 - i, #[inline(always)] |state, key| R::inverse_round(state, key, 0));
            });
            batch.walks = black_box(&FORWARD_WALKS);
            batch.step(
                0,
                #[inline(always)]
                |state, key| R::inverse_last_round(state, key),
            );
        } else {
            batch.step(
                0,
                #[inline(always)]
                |state, key| state ^ key,
            );
            key.unroll_rounds(
                #[inline(always)]
                |round| {
                    if round.is_multiple_of(8) {
                        batch.walks = black_box(batch.walks);
                    }
                    batch.step(
                        round,
                        #[inline(always)]
                        |state, key| R::round(state, key, 0),
                    );
                },
            );
        }
        array!(n => R::leave(batch.states[n], 0))
    }
}

struct Batch<'a, R: Rounds> {
    keys: &'a WindowKeys,
    walks: &'static [Walk; 8],
    index: usize,
    states: [R::State; 8],
}

impl<R: Rounds> Batch<'_, R> {
    /// In Gray code's order each subtweakey replaces the one before, which spares SSE a copy.
    #[inline(always)]
    fn step(&mut self, round: usize, step: impl Fn(R::State, R::State) -> R::State) {
        let (walk, mut subtweakey) = (&self.walks[round % 8], R::unpack_key(&self.keys.0[round]));
        each!(i in 8 => {
            let change = if i == 0 { &walk.batches[self.index] } else { &walk.steps[i - 1] };
            subtweakey = subtweakey ^ R::unpack_key(change);
            self.states[i ^ (i / 2)] = step(self.states[i ^ (i / 2)], subtweakey);
        });
    }
}
