//! Bitsliced AES in general registers: four blocks in eight 64-bit words, or two in 32-bit ones.
//!
//! Word b holds bit b of every byte, ordered by row, then column, then block. ShiftRows is left
//! out ("fixslicing": Adomnicai and Peyrin, 2020). After `phase` rounds, the byte below another
//! in its column is therefore stored `phase` columns to its right, and MixColumns allows for that.

use super::{Aes, Rounds, sbox};
use crate::cpu::bits::InOrder;
use crate::cpu::target::{COMPACT, PREFERS_CALLS};
use crate::cpu::{Bits, Block, Integers, Portable, Vector};
use crate::secret::Zero;
use crate::{array, each, repeat};
use core::ops::BitXor;

#[cfg(wide_words)]
mod layout {
    pub type Plane = u64;
    /// Exchanges of a bit of the word's index with a bit of the position in the word.
    pub const EXCHANGES: [(usize, u32); 6] = [(2, 1), (4, 2), (1, 8), (1, 16), (1, 32), (1, 4)];
    /// Where each plane ends up after them.
    pub const WORD_OF_BIT: [usize; 8] = [0, 2, 4, 6, 1, 3, 5, 7];
}

#[cfg(not(wide_words))]
mod layout {
    pub type Plane = u32;
    pub const EXCHANGES: [(usize, u32); 3] = [(4, 1), (1, 2), (2, 4)];
    pub const WORD_OF_BIT: [usize; 8] = [0, 4, 1, 5, 2, 6, 3, 7];
}

use layout::{EXCHANGES, Plane, WORD_OF_BIT};

type Gate = InOrder<Plane>;

const BLOCKS: usize = Plane::BITS as usize / 16;
const WORDS_PER_BLOCK: usize = 8 / BLOCKS;
const COLUMN: u32 = BLOCKS as u32;
const ROW: u32 = 4 * COLUMN;
const FIRST_BLOCK: Plane = Plane::MAX / ((1 << COLUMN) - 1);

impl Aes for Portable {
    type Many = Sliced<BLOCKS>;
    type One = Sliced<1>;
    const HARDWARE: bool = false;
}

/// The rounds, on the first `N` of the blocks that the planes hold.
pub struct Sliced<const N: usize>;

/// The bit planes, least significant first.
#[derive(Clone, Copy)]
pub struct Planes([Plane; 8]);

impl Zero for Planes {
    #[inline(always)]
    fn zeroed() -> Self {
        Self([0; 8])
    }
}

impl BitXor for Planes {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(array!(b => self.0[b] ^ other.0[b]))
    }
}

/// The first `columns` columns of those rows whose bits are set in `rows`.
#[inline(always)]
fn cells(rows: u32, columns: u32) -> Plane {
    let mut mask = 0;
    each!(row in 4 => mask |= Plane::from(rows >> row & 1) << (ROW * row as u32));
    mask * ((1 << (COLUMN * columns)) - 1)
}

/// One step of the transposition between bytes and planes. It is its own inverse.
#[inline(always)]
fn exchange(words: &mut [Plane; 8], (index_bit, distance): (usize, u32)) {
    let mask = Plane::MAX / ((1 << distance) + 1);
    each!(i in 8 => if i & index_bit == 0 {
        let moved = (words[i] >> distance ^ words[i | index_bit]) & mask;
        words[i | index_bit] ^= moved;
        words[i] ^= moved << distance;
    });
}

/// Gives each byte the value of the one `rows` below it and `columns` to its right.
#[inline(always)]
fn rotated(mut plane: Gate, rows: u32, columns: usize) -> Gate {
    let columns = columns as u32 % 4;
    if COMPACT || columns != 0 {
        // The columns that wrap around would land a row too high, so they first go down one.
        let wrapping = InOrder(cells(0b1111, columns));
        plane = plane.xor_and(plane ^ plane.rotr(Plane::BITS - ROW), wrapping);
    }
    plane.rotr(ROW * rows + COLUMN * columns)
}

/// With rows a, b, c, d: the sum a + b, and `doubled` + b + c + d.
#[inline(always)]
fn mix_plane(plane: Plane, doubled: Option<Gate>, phase: usize) -> (Gate, Gate) {
    let below = rotated(InOrder(plane), 1, phase);
    let pair = InOrder(plane) ^ below;
    let rest = if let Some(doubled) = doubled { doubled ^ below } else { below };
    (pair, rest ^ rotated(pair, 2, 2 * phase))
}

/// Runs a step between blocks and planes, which small CPUs keep out of line.
#[inline(always)]
fn shared<R>(step: impl FnOnce() -> R) -> R {
    Portable::call_if::<{ PREFERS_CALLS }, R>(step)
}

/// Runs a step of a round, which only the compact build keeps out of line.
#[inline(always)]
fn shared_if_compact<R>(step: impl FnOnce() -> R) -> R {
    Portable::call_if::<{ COMPACT }, R>(step)
}

/// From the words of blocks to planes in the order of `WORD_OF_BIT`, or back.
#[inline(always)]
fn transpose<const BACK: bool>(words: &mut [Plane; 8]) {
    shared(
        #[inline(always)]
        || {
            each!(step in { EXCHANGES.len() } => {
                exchange(words, EXCHANGES[if BACK { EXCHANGES.len() - 1 - step } else { step }]);
            })
        },
    );
}

impl Planes {
    #[inline(always)]
    fn substituted(mut self) -> Self {
        shared_if_compact(
            #[inline(always)]
            || self.0 = InOrder::leave(sbox::forward(InOrder::enter(self.0))),
        );
        self
    }

    /// The same where it is not in a loop.
    #[inline(always)]
    fn substituted_apart(self) -> Self {
        shared(
            #[inline(always)]
            move || self.substituted(),
        )
    }

    #[inline(always)]
    fn unsubstituted(mut self) -> Self {
        shared_if_compact(
            #[inline(always)]
            || self.0 = InOrder::leave(sbox::inverse(InOrder::enter(self.0))),
        );
        self
    }

    #[inline(always)]
    fn rotated(self, rows: u32, columns: usize) -> Self {
        Self(array!(b => rotated(InOrder(self.0[b]), rows, columns).0))
    }

    /// Rotates the rows whose bits are set in `rows` left by `columns`.
    #[inline(always)]
    fn rotate_rows(&mut self, rows: u32, columns: u32) {
        let (near, far, all) = (cells(rows, 4 - columns), cells(rows, columns), cells(rows, 4));
        repeat!(b in 8 => {
            let (x, bits) = (self.0[b], COLUMN * columns);
            self.0[b] = if columns == 2 {
                let change = (x ^ x >> bits) & near;
                x ^ change ^ change << bits
            } else {
                (x & !all) | (x >> bits & near) | (x & far) << (ROW - bits)
            };
        });
    }

    #[inline(always)]
    fn shift_rows(mut self, times: usize) -> Self {
        if times & 1 != 0 {
            self.rotate_rows(0b1010, 1);
        }
        if times & 3 != 0 {
            // Row r must rotate by `r * times` columns, less any rotation that was made above.
            self.rotate_rows([0b1100, 0b1010, 0b0110][times % 4 - 1], 2);
        }
        self
    }

    /// Multiplies each byte by 2 in AES's field.
    #[inline(always)]
    fn doubled(self) -> Self {
        let [x0, x1, x2, x3, x4, x5, x6, x7] = self.0;
        Self([x7, x0 ^ x7, x1, x2 ^ x7, x3 ^ x7, x4, x5, x6])
    }

    /// With rows a, b, c, d: 2a + 3b + c + d = 2(a + b) + b + (c + d).
    #[inline(always)]
    fn mix_columns(mut self, phase: usize) -> Self {
        shared_if_compact(
            #[inline(always)]
            || {
                // Plane by plane, which needs the fewest registers.
                let (top_pair, top_rest) = mix_plane(self.0[7], None, phase);
                let mut previous = top_pair;
                each!(b in 7 => {
                    let doubled = if matches!(b, 1 | 3 | 4) { previous ^ top_pair } else { previous };
                    (previous, InOrder(self.0[b])) = mix_plane(self.0[b], Some(doubled), phase);
                });
                self.0[7] = (top_rest ^ previous).0;
            },
        );
        self
    }

    /// 14a + 11b + 13c + 9d is MixColumns of 5a + 4c.
    #[inline(always)]
    fn inverse_mix_columns(self, phase: usize) -> Self {
        (self ^ (self ^ self.rotated(2, 2 * phase)).doubled().doubled()).mix_columns(phase)
    }
}

/// Evaluates `$step` with the phase as a constant, so that masks and rotations are too. The
/// compact build has one copy for all phases.
macro_rules! in_phase {
    ($phase:ident => $step:expr) => {
        match $phase % 4 {
            _ if COMPACT => $step,
            0 => {
                let $phase = 0;
                $step
            }
            1 => {
                let $phase = 1;
                $step
            }
            2 => {
                let $phase = 2;
                $step
            }
            _ => {
                let $phase = 3;
                $step
            }
        }
    };
}

impl<const N: usize> Rounds for Sliced<N> {
    type Cpu = Portable;
    type Blocks = Integers<N>;
    type State = Planes;
    const HARDWARE: bool = false;
    const KEY_FIRST: bool = false;

    #[inline(always)]
    fn enter(blocks: Integers<N>, phase: usize) -> Planes {
        let mut words: [Plane; 8] = array!(i => match blocks.0.get(i / WORDS_PER_BLOCK) {
            Some(block) => (block >> (i % WORDS_PER_BLOCK * Plane::BITS as usize)) as Plane,
            None => 0,
        });
        transpose::<false>(&mut words);
        Planes(array!(b => words[WORD_OF_BIT[b]])).shift_rows(phase.wrapping_neg())
    }

    #[inline(always)]
    fn leave(state: Planes, phase: usize) -> Integers<N> {
        let (planes, mut words) = (state.shift_rows(phase).0, [0; 8]);
        each!(b in 8 => words[WORD_OF_BIT[b]] = planes[b]);
        transpose::<true>(&mut words);
        Integers(array!(block => {
            let mut lane = 0;
            each!(i in WORDS_PER_BLOCK => {
                lane |= u128::from(words[block * WORDS_PER_BLOCK + i]) << (i * Plane::BITS as usize);
            });
            lane
        }))
    }

    /// A key is the same for all blocks, so their places in a word can hold different planes.
    #[inline]
    fn pack_key(key: Block, phase: usize) -> Block {
        let planes = Sliced::<1>::enter(Integers::load(&key), phase).0;
        let mut words = [0; WORDS_PER_BLOCK];
        each!(b in 8 => words[b / BLOCKS] |= planes[b] << (b % BLOCKS));
        let mut packed = [0; 16];
        each!(i in WORDS_PER_BLOCK => packed.as_chunks_mut().0[i] = Plane::to_ne_bytes(words[i]));
        packed
    }

    #[inline(always)]
    fn unpack_key(packed: &Block) -> Planes {
        Planes(array!(b => {
            let bits = Plane::from_ne_bytes(packed.as_chunks().0[b / BLOCKS]) >> (b % BLOCKS) & FIRST_BLOCK;
            if N == 1 { bits } else { (bits << COLUMN).wrapping_sub(bits) }
        }))
    }

    #[inline(always)]
    fn unpack_keys<'k>(packed: impl Fn(usize) -> &'k Block) -> Planes {
        (0..N).fold(Planes::zeroed(), |planes, lane| {
            let first = Sliced::<1>::unpack_key(packed(lane)).0;
            planes ^ Planes(array!(b => first[b] << lane))
        })
    }

    #[inline(always)]
    fn round(state: Planes, key: Planes, phase: usize) -> Planes {
        let substituted = state.substituted();
        in_phase!(phase => substituted.mix_columns(phase)) ^ key
    }

    #[inline(always)]
    fn last_round(state: Planes, key: Planes) -> Planes {
        state.substituted_apart() ^ key
    }

    #[inline(always)]
    fn inverse_round(state: Planes, key: Planes, phase: usize) -> Planes {
        Self::unmix(state.unsubstituted(), phase) ^ key
    }

    #[inline(always)]
    fn inverse_last_round(state: Planes, key: Planes) -> Planes {
        state.unsubstituted() ^ key
    }

    #[inline(always)]
    fn unmix(state: Planes, phase: usize) -> Planes {
        in_phase!(phase => state.inverse_mix_columns(phase))
    }

    #[inline(always)]
    fn shift_rows(state: Planes, _: usize) -> Planes {
        state
    }

    #[inline(always)]
    fn roll_columns(state: Planes, rows: usize, phase: usize) -> Planes {
        in_phase!(phase => state.rotated(rows as u32, rows * phase))
    }
}
