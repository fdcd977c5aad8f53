//! What sets GIFT-128 and GIFT-64 apart.

use aeadkit_common::internal::nibbles::delta_swap;
use aeadkit_common::internal::{Block, Vector};

/// The moves repeat every few rounds. Round `lap * ROWS + row` is said to be in that row and lap.
pub const MAX_ROWS: usize = 5;
pub const MAX_LAPS: usize = 8;

/// A byte for each column of each round, by row, parity of the column and [`slot`] of the lap.
pub type ByteTable = [[[Block; MAX_LAPS]; 2]; MAX_ROWS];

/// Where a lap is in a [`ByteTable`]: the even ones come first.
#[inline]
pub const fn slot(lap: usize) -> usize {
    lap % 2 * (MAX_LAPS / 2) + lap / 2 % (MAX_LAPS / 2)
}

/// One lap's entries in a [`ByteTable`]. From here, every row is at a constant offset.
#[derive(Clone, Copy)]
pub struct Lap<'a>(&'a [Block]);

impl<'a> Lap<'a> {
    #[inline]
    pub fn of(table: &'a ByteTable, lap: usize) -> Self {
        Self(&table.as_flattened().as_flattened()[slot(lap)..][..(2 * MAX_ROWS - 1) * MAX_LAPS + 1])
    }

    #[inline]
    fn entry(self, row: usize, half: usize) -> &'a Block {
        &self.0[(2 * row + half) * MAX_LAPS]
    }

    /// The even and the odd columns of a row, in every lane.
    #[inline(always)]
    pub fn halves<V: Vector>(self, row: usize) -> [V; 2] {
        [V::splat_block(self.entry(row, 0)), V::splat_block(self.entry(row, 1))]
    }
}

/// Repeats `body` for each row of the variant `G`, in the order given or else from first to last.
///
/// The row is a true constant, so that only the one move that it needs is ever compiled.
macro_rules! each_row {
    ($row:ident => $body:expr) => {
        each_row!($row in [0 1 2 3 4] => $body)
    };
    ($row:ident in [$($number:literal)*] => $body:expr) => {{$({
        const $row: usize = $number;
        if const { $row < G::ROWS } {
            $body;
        }
    })*}};
}
pub(super) use each_row;

/// One block size.
pub trait Variant: Clone + 'static {
    /// The number of columns in a block.
    const COLUMNS: usize;
    /// The order of the permutation that fixslicing leaves out.
    const ROWS: usize;
    /// The number of rounds, divided by `ROWS`.
    const LAPS: usize;
    /// The slice that never moves.
    const FIXED: usize;
    /// `LOW_BIT` and `BY` of the next slice's [`Move`](super::moves::Move) in each row. The two
    /// slices after it move two and three times as far.
    const STEPS: &[(u32, u32)];
    /// The slice that takes the key word V. The next one takes U.
    const KEYED: usize;

    /// Slice 3's round constants, by row and lap.
    const CONSTANTS: &[[u32; MAX_LAPS]; MAX_ROWS] = &constants::<Self>();
    /// The same, with a byte of zeros or ones for each bit.
    const CONSTANT_MASKS: &ByteTable = &masks(Self::CONSTANTS);

    /// The key words V and U, given words 3 and 1 of the key register.
    fn key_words(word_3: u32, word_1: u32) -> [u32; 2];
    /// Puts the bits of a key word in the order that the columns have after a round of `row`.
    fn reorder(row: usize, word: u32) -> u32;
}

/// GIFT-128.
#[derive(Clone)]
pub struct Block128;

impl Variant for Block128 {
    const COLUMNS: usize = 32;
    const ROWS: usize = 5;
    const LAPS: usize = 8;
    const FIXED: usize = 3;
    const STEPS: &[(u32, u32)] = &[(0, 1), (2, 1), (4, 1), (1, 3), (3, 3)];
    const KEYED: usize = 1;

    #[inline(always)]
    fn key_words(word_3: u32, word_1: u32) -> [u32; 2] {
        [word_3, word_1]
    }

    #[inline(always)]
    fn reorder(row: usize, word: u32) -> u32 {
        let swaps = match row {
            0 => [(6, 0x0303_0303), (9, 0x0055_0055), (18, 0x0000_3333)],
            1 => [(6, 0x0303_0303), (12, 0x000f_000f), (24, 0x0000_00ff)],
            2 => [(3, 0x0a0a_0a0a), (9, 0x0055_0055), (15, 0x0000_aaaa)],
            3 => [(3, 0x0a0a_0a0a), (6, 0x00cc_00cc), (12, 0x0000_f0f0)],
            _ => return word,
        };
        swaps.into_iter().fold(delta_swap(word, (3, 0x1111_1111)), delta_swap)
    }
}

/// GIFT-64.
#[derive(Clone)]
pub struct Block64;

impl Variant for Block64 {
    const COLUMNS: usize = 16;
    const ROWS: usize = 4;
    const LAPS: usize = 7;
    const FIXED: usize = 0;
    const STEPS: &[(u32, u32)] = &[(0, 1), (2, 1), (0, 3), (2, 3)];
    const KEYED: usize = 0;

    #[inline(always)]
    fn key_words(word_3: u32, _: u32) -> [u32; 2] {
        [word_3 & 0xffff | word_3 << 16, word_3 & 0xffff_0000 | word_3 >> 16]
    }

    #[inline(always)]
    fn reorder(row: usize, word: u32) -> u32 {
        const ONE_ROUND: [(u32, u32); 3] = [(8, 0x00f0_00f0), (3, 0x0a0a_0a0a), (6, 0x00cc_00cc)];
        (0..(row + 1) % 4).fold(word, |word, _| ONE_ROUND.into_iter().fold(word, delta_swap))
    }
}

/// Where the column that is stored at `position` after `rounds` rounds really is.
const fn true_position<G: Variant>(position: usize, rounds: usize) -> usize {
    if rounds == 0 {
        return position;
    }
    let before = true_position::<G>(position, rounds - 1);
    before / 4 + G::COLUMNS / 4 * ((G::FIXED + 4 - before % 4) % 4)
}

const fn constants<G: Variant>() -> [[u32; MAX_LAPS]; MAX_ROWS] {
    let (mut table, mut lfsr, mut round) = ([[0; MAX_LAPS]; MAX_ROWS], 0_u32, 0);
    while round < G::ROWS * G::LAPS {
        lfsr = lfsr << 1 & 0x3f | (lfsr >> 5 ^ lfsr >> 4 ^ 1) & 1;
        let (constant, row, mut bit) = (lfsr | 1 << (G::COLUMNS - 1), round % G::ROWS, 0);
        while bit < 32 {
            let source = true_position::<G>(bit % G::COLUMNS, row + 1);
            table[row][round / G::ROWS] |= (constant >> source & 1) << bit;
            bit += 1;
        }
        round += 1;
    }
    table
}

const fn masks(words: &[[u32; MAX_LAPS]; MAX_ROWS]) -> ByteTable {
    let (mut table, mut n) = ([[[[0; 16]; MAX_LAPS]; 2]; MAX_ROWS], 0);
    while n < MAX_ROWS * MAX_LAPS * 32 {
        let (row, lap, bit) = (n / 32 / MAX_LAPS, n / 32 % MAX_LAPS, n % 32);
        table[row][bit % 2][slot(lap)][bit / 2] = 0xff * (words[row][lap] >> bit & 1) as u8;
        n += 1;
    }
    table
}
