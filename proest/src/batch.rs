//! Many blocks at once: vector j holds lane j of each, and block i is in word i.
//!
//! Masks, checksums and COPA's chain all stay in this form, so only the data is ever transposed. A
//! mode has more batches than registers, so every operation here works in place, in memory.

use crate::block::Block;
use crate::permutation::lanes::{self, Sliced};
use crate::permutation::suits_columns;
use crate::size::Size;
use aeadkit_common::internal::{Bits, Packed, Secret, Simd, Vector, Word, Words, Zero};
use aeadkit_common::{array, each};

/// The most bytes in a batch on any back end.
pub const MAX_BYTES: usize = if cfg!(target_arch = "x86_64") { 1024 } else { 256 };

/// [`COUNT`](Self::COUNT) blocks.
#[derive(Clone, Copy)]
pub struct Batch<P: Size, S: Simd>([Packed<P::Lane, S::Wide>; 16]);

impl<P: Size, S: Simd> Batch<P, S> {
    /// The size in bytes.
    pub const BYTES: usize = 16 * S::Wide::BYTES;
    /// The size in blocks.
    pub const COUNT: usize = Self::BYTES / P::BYTES;
    /// How many lanes fit in 128 bits: the side of the squares that are transposed.
    const SIDE: usize = 16 / P::Lane::BYTES;

    /// Whether a batch is faster than taking so many blocks one by one.
    #[inline(always)]
    pub fn pays_for(blocks: usize) -> bool {
        const { assert!(Self::BYTES <= MAX_BYTES) };
        blocks >= if suits_columns::<S>() { 5 } else { (Self::COUNT / 2 + 1).min(6) }
    }

    /// `block` in every position.
    #[inline(always)]
    pub fn splat(block: &Block<P>) -> Self {
        // Hidden, so that the lanes are broadcast from memory and not pieced together first.
        let (block, mut batch) = (core::hint::black_box(block), Self::zeroed());
        for (lanes, bytes) in batch.0.iter_mut().zip(block.chunks_exact(P::Lane::BYTES)) {
            *lanes = Packed::splat(P::Lane::read_le(bytes));
        }
        batch
    }

    /// Reads every `STEP`th block of `bytes`.
    #[inline(always)]
    pub fn load<const STEP: usize>(&mut self, bytes: &[u8]) {
        S::call(
            #[inline(always)]
            move || {
                let bytes = &bytes[..STEP * (Self::BYTES - P::BYTES) + P::BYTES];
                for square in 0..16 / Self::SIDE {
                    let rows = array!(row => S::Wide::from_lanes(
                        #[inline(always)]
                        |part| Vector::load(&bytes[Self::offset::<STEP>(square, row, part)..])
                    ));
                    let rows = Self::transpose(rows);
                    for row in 0..Self::SIDE {
                        self.0[square * Self::SIDE + row] = Packed::new(rows[row]);
                    }
                }
            },
        );
    }

    /// Writes every `STEP`th block of `bytes`.
    #[inline(always)]
    pub fn store<const STEP: usize>(&self, bytes: &mut [u8]) {
        S::call(
            #[inline(always)]
            move || {
                let bytes = &mut bytes[..STEP * (Self::BYTES - P::BYTES) + P::BYTES];
                for square in 0..16 / Self::SIDE {
                    let rows = array!(row => self.0[square * Self::SIDE + row % Self::SIDE].0);
                    let rows = Self::transpose(rows);
                    each!(row in 8 => if row < Self::SIDE {
                        for part in 0..S::Wide::LANES {
                            let offset = Self::offset::<STEP>(square, row, part);
                            rows[row].lane(part).store(&mut bytes[offset..]);
                        }
                    });
                }
            },
        );
    }

    /// Where a row of a square lies in memory, for one 128-bit part of the vectors.
    #[inline(always)]
    fn offset<const STEP: usize>(square: usize, row: usize, part: usize) -> usize {
        (part * Self::SIDE + row % Self::SIDE) * STEP * P::BYTES + 16 * square
    }

    /// Transposes the first `SIDE` rows, within every 128-bit part.
    #[inline(always)]
    fn transpose(mut rows: [S::Wide; 8]) -> [S::Wide; 8] {
        for _ in 0..Self::SIDE.ilog2() {
            rows = array!(i => {
                let (a, b) = (rows[i / 2], rows[i / 2 + Self::SIDE / 2]);
                if i.is_multiple_of(2) { a.zip_low::<P::Lane>(b) } else { a.zip_high::<P::Lane>(b) }
            });
        }
        rows
    }

    /// Becomes `first`, twice that, four times that and so on.
    #[inline(always)]
    pub fn load_doublings(&mut self, first: &Block<P>) {
        S::call(
            #[inline(always)]
            move || {
                let (mut bytes, mut multiple) = (Secret([0; MAX_BYTES]), *first);
                for block in bytes[..Self::BYTES].chunks_exact_mut(P::BYTES) {
                    block.copy_from_slice(&multiple);
                    multiple = multiple.times(2);
                }
                self.load::<1>(&*bytes);
            },
        );
    }

    /// Moves such doublings on by a batch: multiplies each block by x^`COUNT`.
    #[inline(always)]
    pub fn advance(&mut self) {
        let (x, bits) = (&mut self.0, P::Lane::BITS);
        let by = bits.min(Self::COUNT as u32);
        for _ in 0..Self::COUNT as u32 / by {
            let mut carry = Packed::zeroed();
            for lane in x.iter_mut() {
                let shifted = if by == bits { carry } else { lane.shl(by) | carry };
                (*lane, carry) = (shifted, lane.shr(bits - by));
            }
            each!(term in 11 => if P::TAIL >> term & 1 == 1 {
                x[0] = x[0] ^ carry.shl(term as u32);
                if term as u32 + by > bits {
                    x[1] = x[1] ^ carry.shr(bits - term as u32);
                }
            });
        }
    }

    /// The block at `index`.
    #[inline(always)]
    pub fn block(&self, index: usize) -> Block<P> {
        let (mut block, at) = (Block::zeroed(), index % Self::COUNT * P::Lane::BYTES);
        for (lanes, lane) in self.0.iter().zip(block.chunks_exact_mut(P::Lane::BYTES)) {
            let mut bytes = [0; 64];
            lanes.write_le(&mut bytes);
            P::Lane::read_le(&bytes[at..]).write_le(lane);
        }
        block
    }

    /// XORs in the first `count` blocks of `other`.
    #[inline(always)]
    pub fn add_first(&mut self, count: usize, other: &Self) {
        let wanted = Packed::new(S::Wide::first_bytes(count * P::Lane::BYTES));
        for j in 0..16 {
            self.0[j] = self.0[j].xor_and(other.0[j], wanted);
        }
    }

    /// The XOR of all blocks.
    #[inline(always)]
    pub fn sum(&self) -> Block<P> {
        let mut block = Block::zeroed();
        for (square, bytes) in self.0.chunks_exact(Self::SIDE).zip(block.chunks_exact_mut(16)) {
            let rows = Self::transpose(array!(row => square[row % Self::SIDE].0));
            let mut sum = rows[0];
            for row in 1..Self::SIDE {
                sum = sum ^ rows[row];
            }
            sum.fold().store(bytes);
        }
        block
    }

    /// Becomes the running XOR of `terms`, continued from its own last block.
    #[inline(always)]
    pub fn accumulate(&mut self, terms: &Self) {
        let (size, zero) = (P::Lane::BYTES, S::Wide::zeroed());
        let last_word = S::Wide::splat_word(P::Lane::truncate(0x0f0e_0d0c >> (32 - 8 * size)));
        for j in 0..16 {
            let mut sums = terms.0[j].0;
            each!(step in 3 => if size << step < 16 {
                sums = sums ^ sums.shift_bytes_up(size << step);
            });
            let mut carries = sums.slide_lanes(self.0[j].0, 1).shuffle_bytes(last_word);
            each!(step in 2 => if 1 << step < S::Wide::LANES {
                carries = carries ^ carries.slide_lanes(zero, 1 << step);
            });
            self.0[j] = Packed::new(sums ^ carries);
        }
    }

    /// Becomes the block before each of `next`, starting with its own last block.
    #[inline(always)]
    pub fn precede(&mut self, next: &Self) {
        for j in 0..16 {
            let (next, before) = (next.0[j].0, next.0[j].0.slide_lanes(self.0[j].0, 1));
            self.0[j] = Packed::new(match P::Lane::BYTES {
                2 => before.align_bytes::<14>(next),
                _ => before.align_bytes::<12>(next),
            });
        }
    }

    /// Becomes `P(a ^ b ^ c) ^ d ^ e`, or the same with the inverse of P. The terms are enough for
    /// any mode's data, mask and key.
    #[inline(always)]
    pub fn permute<const INVERSE: bool>(&mut self, [a, b, c]: [&Self; 3], [d, e]: [&Self; 2]) {
        S::call(
            #[inline(always)]
            move || {
                let mut x = array!(j => a.0[j].xor3(b.0[j], c.0[j]));
                if INVERSE {
                    lanes::invert::<P, Sliced<P, S>>(&mut x);
                } else {
                    lanes::permute::<P, Sliced<P, S>>(&mut x);
                }
                each!(j in 16 => self.0[j] = x[j].xor3(d.0[j], e.0[j]));
            },
        );
    }
}

impl<P: Size, S: Simd> Zero for Batch<P, S> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self(Zero::zeroed())
    }
}
