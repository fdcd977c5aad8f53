//! Deoxys-BC on many vectors with consecutive block numbers, for CPUs with AES instructions.
//!
//! A batch starts at a multiple of its size, so the tweak of its vector n is that of vector 0 XOR
//! a constant. The tweak schedule is linear, so the same goes for the subtweakeys. Each round
//! shuffles one tweak into place, and every other vector's subtweakey is then a single XOR away
//! from an earlier one. None of that waits for the AES units, or competes with them for long.
//!
//! Decryption wants InvMixColumns of the subtweakeys, which is linear too. The keys and all but
//! the tweak's last byte go through it once in 256 blocks, and that byte once a batch.

use super::schedule::{H_POWERS, SLOTS, Schedule};
use aeadkit_common::internal::{Aes, Block, Rounds, Secret, Vector, Zero};
use aeadkit_common::{array, each};

/// The blocks whose tweaks differ only in the last byte.
pub const WINDOW: u64 = 256;

/// The constants of one round.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Row {
    /// The shuffle that turns a batch's seed into its share of the subtweakey.
    spread: Block,
    /// What each of the block number's low bits adds to the subtweakey.
    steps: [Block; 6],
}

const FORWARD: &[Row; 17] = &rows(false);
const INVERSE: &[Row; 17] = &rows(true);

const fn rows(inverse: bool) -> [Row; 17] {
    let mut rows = [Row { spread: [0x80; 16], steps: [[0; 16]; 6] }; 17];
    let mut round = 0;
    while round < rows.len() {
        let row = &mut rows[round];
        // Where the tweak's last byte has got to.
        let mut at = 0;
        while H_POWERS[round][at] != 15 {
            at += 1;
        }
        if inverse && round > 0 {
            let mut i = 0;
            while i < 4 {
                let below = at / 4 * 4 + (at + i) % 4;
                row.spread[below] = i as u8;
                set_steps(row, below, [14, 9, 13, 11][i]);
                i += 1;
            }
        } else {
            row.spread[at] = 15;
            set_steps(row, at, 1);
        }
        if !inverse {
            row.spread = H_POWERS[round];
        }
        round += 1;
    }
    rows
}

/// Puts `factor` times each power of two, in AES's field, at one position of the steps.
const fn set_steps(row: &mut Row, at: usize, mut factor: u8) {
    let mut bit = 0;
    while bit < row.steps.len() {
        row.steps[bit][at] = factor;
        factor = (factor << 1) ^ (0x1b * (factor >> 7));
        bit += 1;
    }
}

/// Replaces each state with `step(state, subtweakey)`.
#[inline(always)]
fn with_subtweakeys<R: Rounds, const N: usize>(
    states: &mut [R::State; N],
    (key, row): (&Block, &Row),
    seed: R::Blocks,
    step: impl Fn(R::State, R::State) -> R::State,
) {
    let lane_bits = R::Blocks::LANES.ilog2() as usize;
    let first =
        R::unpack_key(key) ^ R::enter(seed.shuffle_bytes(Vector::splat_block(&row.spread)), 0);
    let mut subtweakeys = [first; N];
    each!(n in N => {
        if n > 0 {
            let lowest_bit = &row.steps[lane_bits + n.trailing_zeros() as usize];
            subtweakeys[n] = subtweakeys[n & (n - 1)] ^ R::unpack_key(lowest_bit);
        }
        states[n] = step(states[n], subtweakeys[n]);
    });
}

/// Adds the first subtweakey, and then runs `round` with each of the others.
#[inline(always)]
#[allow(clippy::redundant_closure, reason = "a call through `&impl Fn` need not be inlined")]
fn run_rounds<'a, R: Rounds, const N: usize>(
    states: &mut [R::State; N],
    count: usize,
    constants: impl Fn(usize) -> (&'a Block, &'a Row),
    seed: R::Blocks,
    round: impl Fn(R::State, R::State) -> R::State,
) {
    if const { R::KEY_FIRST } {
        for i in 0..count {
            with_subtweakeys::<R, N>(
                states,
                constants(i),
                seed,
                #[inline(always)]
                |state, key| round(state ^ key, Zero::zeroed()),
            );
        }
        with_subtweakeys::<R, N>(
            states,
            constants(count),
            seed,
            #[inline(always)]
            |state, key| state ^ key,
        );
    } else {
        with_subtweakeys::<R, N>(
            states,
            constants(0),
            seed,
            #[inline(always)]
            |state, key| state ^ key,
        );
        for i in 1..count + 1 {
            with_subtweakeys::<R, N>(
                states,
                constants(i),
                seed,
                #[inline(always)]
                |state, key| round(state, key),
            );
        }
    }
}

/// Encrypts a batch whose first vector has the given `tweaks`.
#[inline(always)]
pub fn encrypt<R: Rounds, const N: usize>(
    key: &Schedule,
    tweaks: R::Blocks,
    blocks: [R::Blocks; N],
) -> [R::Blocks; N] {
    let mut states = array!(n => R::enter(blocks[n], 0));
    run_rounds::<R, N>(
        &mut states,
        key.rounds(),
        #[inline(always)]
        |r| (key.key(r), &FORWARD[r]),
        tweaks,
        #[inline(always)]
        |state, key| R::round(state, key, 0),
    );
    array!(n => R::leave(states[n], 0))
}

/// The inverse cipher's subtweakeys for the first block of a window.
#[derive(Default)]
pub struct InverseKeys(Secret<[Block; SLOTS]>);

impl InverseKeys {
    #[inline(always)]
    pub fn renew<A: Aes>(&mut self, key: &Schedule, tweak: A::V128) {
        let mut tweak = A::One::enter(tweak, 0);
        for round in 0..key.rounds() + 1 {
            let subtweakey = A::One::unpack_key(key.key(round)) ^ tweak;
            let unmixed = if round == 0 { subtweakey } else { A::One::unmix(subtweakey, 0) };
            self.0[round] = A::One::leave(unmixed, 0).to_block();
            tweak = A::One::skew(tweak, 0);
        }
    }

    /// Decrypts a batch of this window whose first vector has the big-endian block `numbers`.
    #[inline(always)]
    pub fn decrypt<R: Rounds, const N: usize>(
        &self,
        key: &Schedule,
        numbers: R::Blocks,
        blocks: [R::Blocks; N],
    ) -> [R::Blocks; N] {
        let last = key.rounds();
        // The last byte stays where it is for round 0; the first column has its InvMixColumns.
        let in_first_column = numbers.shift_bytes_down(15);
        let seed = R::leave(R::unmix(R::enter(in_first_column, 0), 0), 0)
            ^ in_first_column.shift_bytes_up(15);
        let mut states = array!(n => R::unmix(R::enter(blocks[n], 0), 0));
        run_rounds::<R, N>(
            &mut states,
            last - 1,
            #[inline(always)]
            |i| (&self.0[last - i], &INVERSE[last - i]),
            seed,
            #[inline(always)]
            |state, key| R::inverse_round(state, key, 0),
        );
        with_subtweakeys::<R, N>(
            &mut states,
            (&self.0[0], &INVERSE[0]),
            seed,
            #[inline(always)]
            |state, key| R::inverse_last_round(state, key),
        );
        array!(n => R::leave(states[n], 0))
    }
}
