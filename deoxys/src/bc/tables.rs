//! The tweak schedule as constants. It is linear, so each part of a tweak can be looked up alone.

use aeadkit_common::aes::field;
use aeadkit_common::cpu::target::Align64;
use aeadkit_common::cpu::{Block, pin_reference};

/// Deoxys-BC-384's 17 rounds of keys, and one more to fill a vector of two.
pub const SLOTS: usize = 18;

/// The shuffle that applies h once for each round.
pub const H_POWERS: &[Block; SLOTS] = &{
    const H: Block = [1, 6, 11, 12, 5, 10, 15, 0, 9, 14, 3, 4, 13, 2, 7, 8];
    let mut powers = [[0; 16]; SLOTS];
    let mut at = 0;
    while at < 16 * SLOTS {
        let (round, i) = (at / 16, at % 16);
        powers[round][i] = if round == 0 { i as u8 } else { powers[round - 1][H[i] as usize] };
        at += 1;
    }
    powers
};

/// The block numbers that the tables cover.
pub const WINDOW: usize = 128;

/// The most numbers that are read from a row at once.
const SPAN: usize = 64;

/// A row for each power of h, and one for round 0.
struct Table([Block; 9 * WINDOW + SPAN], Align64);

static FORWARD: Table = Table::new([1, 0, 0, 0]);
/// The inverse cipher wants InvMixColumns of all its subtweakeys but that of round 0.
static INVERSE: Table = Table::new([14, 9, 13, 11]);

/// What small block numbers add to the subtweakey of each round.
pub struct Numbers(&'static [Block; 8 * WINDOW + SPAN]);

impl Numbers {
    /// Those from `first` on, which is below [`WINDOW`].
    #[inline(always)]
    pub fn new(first: usize, inverse: bool) -> Self {
        let table = if inverse { &INVERSE } else { &FORWARD };
        Self(&table.0[first % WINDOW..].as_chunks().0[0])
    }

    /// What they add to the tweak itself, from `first` on.
    #[inline(always)]
    pub fn plain(first: usize) -> &'static [u8] {
        FORWARD.0[8 * WINDOW + first % WINDOW..][..SPAN].as_flattened()
    }

    #[inline(always)]
    pub fn row(&mut self, round: usize) -> &'static [Block] {
        self.0 = pin_reference(self.0);
        &self.0[WINDOW * row_of(round)..][..SPAN]
    }
}

const fn row_of(round: usize) -> usize {
    if round == 0 { 8 } else { round % 8 }
}

impl Table {
    /// The number lands in one byte. It and the three below it get it times the `factors`.
    const fn new(factors: [u8; 4]) -> Self {
        let (mut table, mut entry) = ([[0; 16]; _], 0);
        while entry < 9 * 16 * 4 {
            let (row, at, below) = (entry / 64, entry / 4 % 16, entry % 4);
            let factor = if row == 8 { (below == 0) as u8 } else { factors[below] };
            let mut number = 0;
            while H_POWERS[row][at] == 15 && number < WINDOW {
                table[WINDOW * row + number][at / 4 * 4 + (at + below) % 4] =
                    field::mul(number as u8, factor);
                number += 1;
            }
            entry += 1;
        }
        Self(table, Align64)
    }
}
