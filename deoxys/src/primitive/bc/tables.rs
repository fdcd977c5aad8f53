//! The tweak schedule as constants. It is linear, so each part of a tweak can be looked up alone.

use aeadkit_common::aes::field;
use aeadkit_common::cpu::target::{Align64, WIDEST_VECTOR};
use aeadkit_common::cpu::{Block, Vector, pin_reference};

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

/// Within one step, block numbers differ in at most this many low bits.
const STEP_BITS: usize = 6;

/// The blocks in the widest vector.
const LANES: usize = WIDEST_VECTOR / 16;

/// There is a row for each power of h, and one for round 0.
const ROWS: usize = 9;

#[repr(C)]
struct Table {
    /// What each bit of a number adds, in every lane. x86 can then use it as a memory operand.
    bits: [[[Block; LANES]; ROWS]; STEP_BITS],
    /// What each number adds.
    numbers: [Block; ROWS * WINDOW + SPAN],
    _align: Align64,
}

static FORWARD: Table = Table::new([1, 0, 0, 0]);
/// The inverse cipher wants InvMixColumns of all its subtweakeys but that of round 0.
static INVERSE: Table = Table::new([14, 9, 13, 11]);

/// What consecutive block numbers add to the subtweakey of each round.
pub struct Numbers(&'static [Block; (ROWS - 1) * WINDOW + SPAN]);

impl Numbers {
    /// Those from `first` on, within its [`WINDOW`].
    #[inline(always)]
    pub fn new(first: usize, inverse: bool) -> Self {
        Self(&Table::of(inverse).numbers[first % WINDOW..].as_chunks().0[0])
    }

    #[inline(always)]
    pub fn row(&mut self, round: usize) -> &'static [Block] {
        // Without the barrier, LLVM keeps a row for the round that comes eight later, and spills it.
        self.0 = pin_reference(self.0);
        &self.0[WINDOW * row_of(round)..][..SPAN]
    }
}

/// What each bit of a vector's position in a step adds to the subtweakey of each round.
pub struct PositionBits(&'static [[[Block; LANES]; ROWS]; STEP_BITS]);

impl PositionBits {
    #[inline(always)]
    pub fn new(inverse: bool) -> Self {
        Self(&Table::of(inverse).bits)
    }

    /// The same barrier as in [`Numbers::row`]. Call it once in each round.
    #[inline(always)]
    pub fn next_round(&mut self) {
        self.0 = pin_reference(self.0);
    }

    #[inline(always)]
    pub fn get<V: Vector>(&self, round: usize, bit: usize) -> V {
        V::load(self.0[bit + V::LANES.ilog2() as usize][row_of(round)].as_flattened())
    }
}

const fn row_of(round: usize) -> usize {
    if round == 0 { 8 } else { round % 8 }
}

impl Table {
    #[inline(always)]
    fn of(inverse: bool) -> &'static Self {
        if inverse { &INVERSE } else { &FORWARD }
    }

    /// In each round, h has moved the number to one byte. That byte and the three below it in its column get
    /// the number times the `factors`.
    const fn new(factors: [u8; 4]) -> Self {
        let (mut numbers, mut entry) = ([[0; 16]; _], 0);
        while entry < ROWS * 16 * 4 {
            let (row, at, below) = (entry / 64, entry / 4 % 16, entry % 4);
            let factor = if row == 8 { (below == 0) as u8 } else { factors[below] };
            let mut number = 0;
            while H_POWERS[row][at] == 15 && number < WINDOW {
                numbers[WINDOW * row + number][at / 4 * 4 + (at + below) % 4] =
                    field::mul(number as u8, factor);
                number += 1;
            }
            entry += 1;
        }
        let (mut bits, mut entry) = ([[[[0; 16]; LANES]; ROWS]; STEP_BITS], 0);
        while entry < ROWS * STEP_BITS {
            let (row, bit) = (entry / STEP_BITS, entry % STEP_BITS);
            bits[bit][row] = [numbers[WINDOW * row + (1 << bit)]; LANES];
            entry += 1;
        }
        Self { bits, numbers, _align: Align64 }
    }
}
