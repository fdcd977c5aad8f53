//! The subtweakeys for bitsliced blocks: a byte of zeros or ones for each bit.
//!
//! The tweaks of a batch differ only in their last bits, so one table serves the whole batch, and
//! going on to the next batch flips a few of its bytes. No tweak is ever sliced or stored.

use super::schedule::{FIRST_PAIR, MAX_PAIRS, NEXT_PAIR, PERIOD, Schedule, shuffle};
use aeadkit_common::cpu::target::Align64;
use aeadkit_common::cpu::{Bits, Block, Simd, Vector, Words};
use aeadkit_common::secret::Secret;
use aeadkit_common::{array, each, inlined};

/// By how many cells each row still has to be rotated at the start of a round.
///
/// Fixslicing (Adomnicăi and Peyrin, 2020) leaves the rows where they are, and rotates only what is
/// added to them.
pub const OFFSETS: [[u32; 4]; 8] = {
    let (mut offsets, mut round) = ([[0; 4]; 8], 1);
    while round < 8 {
        let [a, b, c, d] = offsets[round - 1];
        offsets[round] = [(d + 3) % 4, a, (b + 1) % 4, (c + 2) % 4];
        round += 1;
    }
    offsets
};

/// Where each byte of each pair of subtweakeys comes from, once its rows are rotated to match.
const ROTATIONS: [Block; 4] = {
    let (mut rotations, mut n) = ([[0; 16]; 4], 0);
    while n < 64 {
        let offset = OFFSETS[n / 8][n / 4 % 2] as usize;
        rotations[n / 16][n % 16] = (n % 16 / 4 * 4 + (n + offset) % 4) as u8;
        n += 1;
    }
    rotations
};

/// Where each of the tweak's cells is in each rotated pair.
const PLACES: [[u8; PERIOD]; 16] = {
    let (mut places, mut cells, mut pair) = ([[0; PERIOD]; 16], FIRST_PAIR, 0);
    while pair < PERIOD {
        let (before, mut place) = (cells, 0);
        while place < 16 {
            places[before[ROTATIONS[pair % 4][place] as usize] as usize][pair] = place as u8;
            cells[place] = before[NEXT_PAIR[place] as usize];
            place += 1;
        }
        pair += 1;
    }
    places
};

/// Ones at the tweak's last cell in rows 0 and 1 of an odd round. It meets no even round.
#[inline]
pub fn last_cell(round: usize) -> [u32; 2] {
    let cell = 0xff_u64 << (8 * (PLACES[15][round / 2 % PERIOD] % 8));
    [cell as u32, (cell >> 32) as u32]
}

/// Each byte of `word` is filled with one of its own bits.
#[inline(always)]
pub fn spread<W: Words<Word = u32>>(word: W, bit: usize) -> W {
    let bits = word.shr(bit as u32) & W::splat(0x0101_0101);
    bits.shl(8).sub(bits)
}

#[derive(Default)]
#[repr(C)]
pub struct Masks {
    by_bit: Secret<[[Block; MAX_PAIRS]; 8]>,
    pairs: usize,
    _align: Align64,
}

impl Masks {
    /// Fills in the table, with the given bits of rows 0 and 1 complemented.
    #[inline(always)]
    pub fn expand<S: Simd, W: Words<Word = u32>>(
        &mut self,
        key: &Schedule,
        tweak: S::V128,
        complemented: [u8; 2],
    ) {
        S::call(inlined!(move || {
            self.pairs = key.pairs().len();
            let [a, b] = complemented;
            let complement = S::V128::splat_word(u64::from_le_bytes([a, a, a, a, b, b, b, b]));
            let mut tweak = shuffle(tweak, &FIRST_PAIR);
            for (i, pair) in key.pairs().iter().enumerate() {
                shuffle(tweak.xor3(Vector::load(pair), complement), &ROTATIONS[i % 4])
                    .store(&mut self.by_bit[0][i]);
                tweak = shuffle(tweak, &NEXT_PAIR);
            }
            for at in (0..16 * self.pairs).step_by(4 * W::COUNT) {
                let rows = W::read_le(&self.by_bit[0].as_flattened()[at..]);
                each!(bit in 8 => spread(rows, bit).write_le(&mut self.by_bit[bit].as_flattened_mut()[at..]));
            }
        }));
    }

    /// Flips one bit of the block number. A byte holds eight `blocks`, and those that are set flip.
    #[inline]
    pub fn flip(&mut self, bit: u32, blocks: u8) {
        let places = &PLACES[15 - bit as usize / 8 % 8];
        for (i, pair) in self.by_bit[bit as usize % 8].iter_mut().enumerate() {
            pair[usize::from(places[i % PERIOD]) % 16] ^= blocks;
        }
    }

    /// Adds `number` to the tweak of every block.
    #[inline]
    pub fn add_number(&mut self, mut number: u64) {
        while number != 0 {
            self.flip(number.trailing_zeros(), 0xff);
            number &= number - 1;
        }
    }

    /// The number of rounds, divided by four.
    #[inline(always)]
    pub fn quartets(&self) -> usize {
        self.pairs.min(MAX_PAIRS) / 2
    }

    /// Each bit of the four cells of a row.
    #[inline]
    pub fn row(&self, round: usize, row: usize) -> [u32; 8] {
        array!(bit => u32::from_le_bytes(self.by_bit[bit][round / 2].as_chunks().0[round % 2 * 2 + row]))
    }
}
