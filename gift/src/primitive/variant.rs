//! What sets GIFT-128 and GIFT-64 apart.

use aeadkit_common::cpu::bits::nibbles::delta_swap;
use aeadkit_common::cpu::{Block, Vector};

/// The moves repeat every few rounds. Round `period * PHASES + phase` has that phase's moves.
pub const MAX_PHASES: usize = 5;
pub const MAX_PERIODS: usize = 8;

/// A byte for each column of each round, by phase, parity of the column and [`slot`] of the period.
pub type ByteTable = [[[Block; MAX_PERIODS]; 2]; MAX_PHASES];

/// Where a period is in a [`ByteTable`]: the even ones come first.
#[inline]
pub const fn slot(period: usize) -> usize {
    period % 2 * (MAX_PERIODS / 2) + period / 2 % (MAX_PERIODS / 2)
}

/// One period's entries in a [`ByteTable`]. From here, every phase is at a constant offset.
#[derive(Clone, Copy)]
pub struct Period<'a>(&'a [Block]);

impl<'a> Period<'a> {
    #[inline]
    pub fn of(table: &'a ByteTable, period: usize) -> Self {
        Self(
            &table.as_flattened().as_flattened()[slot(period)..]
                [..(2 * MAX_PHASES - 1) * MAX_PERIODS + 1],
        )
    }

    #[inline]
    fn entry(self, phase: usize, half: usize) -> &'a Block {
        &self.0[(2 * phase + half) * MAX_PERIODS]
    }

    /// The even and the odd columns of a phase, in every lane.
    #[inline(always)]
    pub fn halves<V: Vector>(self, phase: usize) -> [V; 2] {
        [V::splat_block(self.entry(phase, 0)), V::splat_block(self.entry(phase, 1))]
    }
}

/// Repeats `body` for each phase of the variant `G`, in the order given or else from first to last.
///
/// The phase is a true constant, so that only the one move that it needs is ever compiled.
macro_rules! each_phase {
    ($phase:ident => $body:expr) => {
        each_phase!($phase in [0 1 2 3 4] => $body)
    };
    ($phase:ident in [$($number:literal)*] => $body:expr) => {{$({
        const $phase: usize = $number;
        if const { $phase < G::PHASES } {
            $body;
        }
    })*}};
}
pub(super) use each_phase;

/// One block size.
pub trait Variant: Clone + 'static {
    /// The number of columns in a block.
    const COLUMNS: usize;
    /// The order of the permutation that fixslicing leaves out.
    const PHASES: usize;
    /// The number of rounds, divided by `PHASES`.
    const PERIODS: usize;
    /// The slice that never moves.
    const FIXED: usize;
    /// `LOW_BIT` and `BY` of the next slice's [`Move`](super::moves::Move) in each phase. The two
    /// slices after it move two and three times as far.
    const MOVES: &[(u32, u32)];
    /// The slice that takes the key word V. The next one takes U.
    const KEYED: usize;

    /// Slice 3's round constants, by phase and period.
    const CONSTANTS: &[[u32; MAX_PERIODS]; MAX_PHASES] = &constants::<Self>();
    /// The same, with a byte of zeros or ones for each bit.
    const CONSTANT_MASKS: &ByteTable = &masks(Self::CONSTANTS);

    /// The key words V and U, given words 3 and 1 of the key register.
    fn key_words(word_3: u32, word_1: u32) -> [u32; 2];
    /// Puts the bits of a key word in the order that the columns have after a round of `phase`.
    fn reorder(phase: usize, word: u32) -> u32;
}

/// GIFT-128.
#[derive(Clone)]
pub struct Block128;

impl Variant for Block128 {
    const COLUMNS: usize = 32;
    const PHASES: usize = 5;
    const PERIODS: usize = 8;
    const FIXED: usize = 3;
    const MOVES: &[(u32, u32)] = &[(0, 1), (2, 1), (4, 1), (1, 3), (3, 3)];
    const KEYED: usize = 1;

    #[inline(always)]
    fn key_words(word_3: u32, word_1: u32) -> [u32; 2] {
        [word_3, word_1]
    }

    #[inline(always)]
    fn reorder(phase: usize, word: u32) -> u32 {
        let swaps = match phase {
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
    const PHASES: usize = 4;
    const PERIODS: usize = 7;
    const FIXED: usize = 0;
    const MOVES: &[(u32, u32)] = &[(0, 1), (2, 1), (0, 3), (2, 3)];
    const KEYED: usize = 0;

    #[inline(always)]
    fn key_words(word_3: u32, _: u32) -> [u32; 2] {
        [word_3 & 0xffff | word_3 << 16, word_3 & 0xffff_0000 | word_3 >> 16]
    }

    #[inline(always)]
    fn reorder(phase: usize, word: u32) -> u32 {
        const ONE_ROUND: [(u32, u32); 3] = [(8, 0x00f0_00f0), (3, 0x0a0a_0a0a), (6, 0x00cc_00cc)];
        (0..(phase + 1) % 4).fold(word, |word, _| ONE_ROUND.into_iter().fold(word, delta_swap))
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

const fn constants<G: Variant>() -> [[u32; MAX_PERIODS]; MAX_PHASES] {
    let (mut table, mut lfsr, mut round) = ([[0; MAX_PERIODS]; MAX_PHASES], 0_u32, 0);
    while round < G::PHASES * G::PERIODS {
        lfsr = lfsr << 1 & 0x3f | (lfsr >> 5 ^ lfsr >> 4 ^ 1) & 1;
        let (constant, phase, mut bit) = (lfsr | 1 << (G::COLUMNS - 1), round % G::PHASES, 0);
        while bit < 32 {
            let source = true_position::<G>(bit % G::COLUMNS, phase + 1);
            table[phase][round / G::PHASES] |= (constant >> source & 1) << bit;
            bit += 1;
        }
        round += 1;
    }
    table
}

const fn masks(words: &[[u32; MAX_PERIODS]; MAX_PHASES]) -> ByteTable {
    let (mut table, mut n) = ([[[[0; 16]; MAX_PERIODS]; 2]; MAX_PHASES], 0);
    while n < MAX_PHASES * MAX_PERIODS * 32 {
        let (phase, period, bit) = (n / 32 / MAX_PERIODS, n / 32 % MAX_PERIODS, n % 32);
        table[phase][bit % 2][slot(period)][bit / 2] =
            0xff * (words[phase][period] >> bit & 1) as u8;
        n += 1;
    }
    table
}
