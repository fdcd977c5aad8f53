//! Many blocks of one message at once, sliced by lanes: vector j holds lane j of each, and block i is in word i.
//!
//! Masks, checksums and COPA's chain all stay in this form, so only the data is ever transposed.

use crate::mode::blocks::Blocks;
use crate::mode::chunk::Chunk;
use crate::mode::even_mansour::Cipher;
use crate::primitive::block::Block;
use crate::primitive::lanes::{self, Sliced};
use crate::primitive::size::Size;
use aeadkit_common::cpu::target::WIDEST_VECTOR;
use aeadkit_common::cpu::{Bits, Packed, Simd, Vector, Word, Words, align_frame, pin_reference};
use aeadkit_common::secret::{Scratch, Zero, wipe_below};
use aeadkit_common::{array, each, inlined};

/// The most bytes in a chunk on any back end.
const MAX_BYTES: usize = 16 * WIDEST_VECTOR;

/// More than the stack that loading, permuting or storing a chunk uses. It is wiped once for a message.
const STEP_FRAME: usize = 704;

/// For each bit of a position, a vector with ones in the words whose positions have that bit.
const fn positions_by_bit(word_size: usize) -> [[u8; 64]; 5] {
    let (mut masks, mut entry) = ([[0; 64]; 5], 0);
    while entry < 5 * 64 {
        let (bit, byte) = (entry / 64, entry % 64);
        if (byte / word_size) >> bit & 1 == 1 {
            masks[bit][byte] = 0xff;
        }
        entry += 1;
    }
    masks
}

/// A block for each word of the widest vector.
#[derive(Clone, Copy)]
pub struct SlicedBlocks<P: Size, S: Simd>([Packed<P::Lane, S::Wide>; 16]);

impl<P: Size, S: Simd> SlicedBlocks<P, S> {
    /// The size in bytes.
    const BYTES: usize = 16 * S::Wide::BYTES;
    /// How many lanes fit in 128 bits: the side of the squares that are transposed.
    const SIDE: usize = 16 / P::Lane::BYTES;

    /// Reads every `STEP`th block of `bytes`.
    #[inline(always)]
    fn load<const STEP: usize>(&mut self, bytes: &[u8]) {
        S::call_unwiped(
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
    fn store<const STEP: usize>(&self, bytes: &mut [u8]) {
        S::call_unwiped(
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

    /// Multiplies the blocks that are `chosen`, or else all of them, by a power of x. The power is at most
    /// the bits in a lane.
    #[inline(always)]
    fn multiply(&mut self, power: u32, chosen: Option<Packed<P::Lane, S::Wide>>) {
        let (lanes, bits) = (&mut self.0, P::Lane::BITS);
        let mut carry = Packed::zeroed();
        each!(j in 16 => {
            let lane = lanes[j];
            let shifted = if power == bits { carry } else { lane.shl(power) | carry };
            carry = lane.shr(bits - power);
            lanes[j] = if let Some(chosen) = chosen { chosen.select(shifted, lane) } else { shifted };
        });
        if let Some(chosen) = chosen {
            carry = carry & chosen;
        }
        each!(term in 11 => if P::TAIL >> term & 1 == 1 {
            lanes[0] = lanes[0] ^ carry.shl(term as u32);
            if term as u32 + power > bits {
                lanes[1] = lanes[1] ^ carry.shr(bits - term as u32);
            }
        });
    }

    /// Becomes `P(key ^ a ^ b) ^ key ^ c`, or the same with the inverse of P.
    #[inline(always)]
    fn permute<const INVERSE: bool>(&mut self, key: &Self, [a, b, c]: [&Self; 3]) {
        S::call_unwiped(inlined!(move || {
            align_frame();
            let mut x = array!(j => key.0[j].xor3(a.0[j], b.0[j]));
            if INVERSE {
                lanes::invert::<P, Sliced<P, S>>(&mut x);
            } else {
                lanes::permute::<P, Sliced<P, S>>(&mut x);
            }
            // Without this barrier, LLVM keeps the key from before P, and spills it to do so.
            let key = pin_reference(key);
            each!(j in 16 => self.0[j] = x[j].xor3(key.0[j], c.0[j]));
        }));
    }
}

/// A key in every position.
pub struct SlicedKey<'a, P: Size, S: Simd> {
    key: &'a SlicedBlocks<P, S>,
    /// Stands in for an absent term, because a branch around P would add register spills. The compiler
    /// drops it from OTR, which has all the terms.
    zero: &'a SlicedBlocks<P, S>,
}

impl<P: Size, S: Simd> SlicedKey<'_, P, S> {
    /// Runs `work` with this key.
    ///
    /// Its frame has up to 12 KiB, so it is a subroutine that shorter messages neither enter nor wipe.
    #[inline(always)]
    pub fn with(key: &Block<P>, work: impl FnOnce(&SlicedKey<'_, P, S>)) {
        S::call(inlined!(move || {
            work(&SlicedKey { key: &SlicedBlocks::splat(key), zero: &SlicedBlocks::zeroed() });
            wipe_below(STEP_FRAME);
        }));
    }
}

impl<P: Size, S: Simd> Cipher<SlicedBlocks<P, S>> for SlicedKey<'_, P, S> {
    #[inline(always)]
    fn apply<const INVERSE: bool>(
        &self,
        output: &mut SlicedBlocks<P, S>,
        input: &SlicedBlocks<P, S>,
        before: Option<&SlicedBlocks<P, S>>,
        after: Option<&SlicedBlocks<P, S>>,
    ) {
        output.permute::<INVERSE>(
            self.key,
            [input, before.unwrap_or(self.zero), after.unwrap_or(self.zero)],
        );
    }
}

impl<P: Size, S: Simd> Chunk<P> for SlicedBlocks<P, S> {
    const COUNT: usize = Self::BYTES / P::BYTES;

    #[inline(always)]
    fn read(&mut self, bytes: &[u8]) {
        if bytes.len() == Self::BYTES {
            self.load::<1>(bytes);
        } else {
            let mut staged = [0; MAX_BYTES];
            staged[..bytes.len()].copy_from_slice(bytes);
            self.load::<1>(&staged);
        }
    }

    #[inline(always)]
    fn transform<const N: usize>(
        blocks: &mut Blocks<'_>,
        [input, output]: &mut [[Self; N]; 2],
        step: impl FnOnce(&[Self; N], &mut [Self; N], usize),
    ) -> usize {
        let (size, whole_len) = (N * Self::BYTES, blocks.whole.len());
        let (len, mut scratch) = (size.min(blocks.len()), None::<Scratch<[u8; 2 * MAX_BYTES]>>);
        let mut io = if whole_len >= size {
            blocks.whole.take(size)
        } else {
            let staged = &mut scratch.get_or_insert_default()[..size];
            staged[..whole_len].copy_from_slice(blocks.whole.input());
            staged[whole_len..len].copy_from_slice(blocks.last);
            staged.into()
        };
        each!(n in N => input[n].load::<N>(&io.input()[n * P::BYTES..]));
        step(input, output, len / (N * P::BYTES));
        each!(n in N => output[n].store::<N>(&mut io.output()[n * P::BYTES..]));
        if let Some(staged) = &scratch {
            blocks.whole.take(whole_len).output().copy_from_slice(&staged[..whole_len]);
            core::mem::take(&mut blocks.last).copy_from_slice(&staged[whole_len..len]);
        }
        len / (N * P::BYTES)
    }

    #[inline(always)]
    fn pays_for(blocks: usize) -> bool {
        const { assert!(Self::BYTES <= MAX_BYTES) };
        blocks >= super::fewest_sliced_blocks::<S>(Self::COUNT)
    }

    #[inline(always)]
    fn splat(block: &Block<P>) -> Self {
        // With `black_box`, each lane is broadcast from memory, and not first extracted from a register.
        let (block, mut chunk) = (core::hint::black_box(block), Self::zeroed());
        for (lanes, bytes) in chunk.0.iter_mut().zip(block.chunks_exact(P::Lane::BYTES)) {
            *lanes = Packed::splat(P::Lane::read_le(bytes));
        }
        chunk
    }

    /// Block i is `first` times x^i. For each bit of i, the blocks that have it are multiplied at once.
    #[inline(always)]
    fn load_doublings(&mut self, first: &Block<P>) {
        S::call_unwiped(inlined!(move || {
            *self = Self::splat(first);
            each!(bit in 5 => if 1 << bit < Self::COUNT {
                let has_bit = S::Wide::load(&const { positions_by_bit(P::Lane::BYTES) }[bit]);
                self.multiply(1 << bit, Some(Packed::new(has_bit.hide())));
            });
        }));
    }

    #[inline(always)]
    fn advance(&mut self) {
        let power = P::Lane::BITS.min(Self::COUNT as u32);
        for _ in 0..Self::COUNT as u32 / power {
            self.multiply(power, None);
        }
    }

    #[inline(always)]
    fn block(&self, index: usize) -> Block<P> {
        let (mut block, at) = (Block::zeroed(), index % Self::COUNT * P::Lane::BYTES);
        for (lanes, lane) in self.0.iter().zip(block.chunks_exact_mut(P::Lane::BYTES)) {
            let mut bytes = [0; 64];
            lanes.write_le(&mut bytes);
            P::Lane::read_le(&bytes[at..]).write_le(lane);
        }
        block
    }

    #[inline(always)]
    fn add_first(&mut self, count: usize, other: &Self) {
        let wanted = Packed::new(S::Wide::first_bytes(count * P::Lane::BYTES));
        for j in 0..16 {
            self.0[j] = self.0[j].xor_and(other.0[j], wanted);
        }
    }

    #[inline(always)]
    fn sum(&self) -> Block<P> {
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

    #[inline(always)]
    fn accumulate(&mut self, terms: &Self) {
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

    #[inline(always)]
    fn precede(&mut self, next: &Self) {
        for j in 0..16 {
            let (next, before) = (next.0[j].0, next.0[j].0.slide_lanes(self.0[j].0, 1));
            self.0[j] = Packed::new(match P::Lane::BYTES {
                2 => before.align_bytes::<14>(next),
                _ => before.align_bytes::<12>(next),
            });
        }
    }
}

impl<P: Size, S: Simd> Zero for SlicedBlocks<P, S> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self(Zero::zeroed())
    }
}
