//! The operations of a vector register.

use super::{Bits, Word};
use crate::internal::Block;
use crate::internal::secret::Zero;

/// One, two or four lanes of 16 bytes.
///
/// Words are little-endian. An operation treats each lane alone unless it says otherwise. Counts,
/// indices and lengths are public, except those of [`lookup`](Self::lookup). Pass constants: the
/// methods are inlined, and then become the one instruction that fits.
pub trait Vector: Bits + 'static {
    /// A single lane on the same CPU.
    type Lane: Vector<Lane = Self::Lane>;
    /// The number of lanes.
    const LANES: usize;
    /// The size in bytes.
    const BYTES: usize = 16 * Self::LANES;
    /// Whether a lane is only an integer.
    const EMULATED: bool = false;

    // Memory

    /// Reads the start of `bytes`, at any alignment. Panics if it is too short.
    fn load(bytes: &[u8]) -> Self;
    /// Writes the start of `bytes`, at any alignment. Panics if it is too short.
    fn store(self, bytes: &mut [u8]);
    /// Reads fewer than `BYTES` bytes and fills up with zeros.
    fn load_short(bytes: &[u8]) -> Self;
    /// Writes fewer than `BYTES` bytes.
    fn store_short(self, bytes: &mut [u8]);

    /// The `index`th vector of `bytes`, with zeros for whatever lies past the end.
    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn load_nth(bytes: &[u8], index: usize) -> Self {
        match bytes.get(index * Self::BYTES..) {
            Some(rest) if rest.len() >= Self::BYTES => Self::load(rest),
            Some(rest) if !rest.is_empty() => Self::load_short(rest),
            _ => Self::zeroed(),
        }
    }

    /// Writes the `index`th vector of `bytes`, as far as it fits.
    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn store_nth(self, bytes: &mut [u8], index: usize) {
        match bytes.get_mut(index * Self::BYTES..) {
            Some(rest) if rest.len() >= Self::BYTES => self.store(rest),
            Some(rest) if !rest.is_empty() => self.store_short(rest),
            _ => {}
        }
    }

    /// [`load_nth`](Self::load_nth) of whole lanes, which spares the code for a part of one.
    #[inline(always)]
    fn load_blocks(bytes: &[u8], index: usize) -> Self {
        match bytes.get(index * Self::BYTES..) {
            _ if const { Self::EMULATED } => Self::load_nth(bytes, index),
            Some(rest) if rest.len() >= Self::BYTES => Self::load(rest),
            Some(rest) if Self::LANES > 1 => Self::from_lanes(crate::inlined!(|lane| {
                match rest.get(16 * lane..16 * lane + 16) {
                    Some(block) if lane + 1 < Self::LANES => Self::Lane::load(block),
                    _ => Zero::zeroed(),
                }
            })),
            _ => Self::zeroed(),
        }
    }

    /// [`store_nth`](Self::store_nth) of whole lanes.
    #[inline(always)]
    fn store_blocks(self, bytes: &mut [u8], index: usize) {
        match bytes.get_mut(index * Self::BYTES..) {
            _ if const { Self::EMULATED } => self.store_nth(bytes, index),
            Some(rest) if rest.len() >= Self::BYTES => self.store(rest),
            Some(rest) => {
                crate::each!(lane in 3 => if lane + 1 < Self::LANES && rest.len() >= 16 * lane + 16 {
                    self.lane(lane).store(&mut rest[16 * lane..]);
                })
            }
            None => {}
        }
    }

    /// Ones in the first `len` bytes of the whole vector, and zeros in any others.
    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn first_bytes(len: usize) -> Self {
        const ONES_THEN_ZEROS: &[[u8; 64]; 2] = &[[0xff; 64], [0; 64]];
        Self::load(&ONES_THEN_ZEROS.as_flattened()[64 - len.min(64)..])
    }

    /// Zeroes what would lie past the end if this were the `index`th vector of `len` bytes.
    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn clip_nth(self, len: usize, index: usize) -> Self {
        let left = len.saturating_sub(index * Self::BYTES);
        if left >= Self::BYTES { self } else { self & Self::first_bytes(left) }
    }

    /// `byte` at `position` in the whole vector, and zeros elsewhere.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn byte_at(position: usize, byte: u8) -> Self {
        (Self::first_bytes(position) ^ Self::first_bytes(position + 1)) & Self::splat_word(byte)
    }

    // Lanes

    /// `lane` in every lane.
    fn splat(lane: Self::Lane) -> Self;
    /// `word` in every position.
    fn splat_word<W: Word>(word: W) -> Self;
    /// Lanes `lane(0)`, `lane(1)` and so on, evaluated in that order.
    fn from_lanes(lane: impl FnMut(usize) -> Self::Lane) -> Self;
    /// The `index`th lane.
    fn lane(self, index: usize) -> Self::Lane;
    /// The XOR of all lanes.
    fn fold(self) -> Self::Lane;
    /// Moves lanes up by `count`, at most `LANES`, and fills in the last ones of `previous`.
    fn slide_lanes(self, previous: Self, count: usize) -> Self;
    /// Exchanges lane i of `rows[j]` with lane j of `rows[i]`, for the first `LANES` rows.
    fn transpose_lanes(rows: &mut [Self]);

    /// `block` in every lane.
    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn splat_block(block: &Block) -> Self {
        Self::splat(Self::Lane::load(block))
    }

    /// The first lane's bytes.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn to_block(self) -> Block {
        let mut block = [0; 16];
        self.lane(0).store(&mut block);
        block
    }

    /// The 16 little-endian bytes of `value` in every lane.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn splat_u128(value: u128) -> Self {
        Self::splat_word(value as u64).zip_low::<u64>(Self::splat_word((value >> 64) as u64))
    }

    /// The same for a value that is not a constant. Left in sight, it may be stored in two halves
    /// and then stall a load of the whole.
    #[inline(always)]
    fn from_integer(value: u128) -> Self {
        Self::splat_u128(value).hide()
    }

    // Words

    /// Wrapping addition.
    fn add<W: Word>(self, other: Self) -> Self;
    /// Wrapping subtraction.
    fn sub<W: Word>(self, other: Self) -> Self;
    /// Shifts left by less than the word's size.
    fn shl<W: Word>(self, count: u32) -> Self;
    /// Shifts right by less than the word's size.
    fn shr<W: Word>(self, count: u32) -> Self;
    /// Rotates right by less than the word's size.
    fn rotr<W: Word>(self, count: u32) -> Self;
    /// Alternates the words in the low halves of `self` and `other`, starting with `self`'s.
    fn zip_low<W: Word>(self, other: Self) -> Self;
    /// Alternates the words in the high halves of `self` and `other`, starting with `self`'s.
    fn zip_high<W: Word>(self, other: Self) -> Self;
    /// Word i is the word `indices[i]` of the whole vector, for 32-bit words and indices.
    fn permute_u32(self, indices: Self) -> Self;

    /// Word i is the word `order[i]` of the same lane, for 32-bit words.
    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn shuffle_u32(self, order: [u8; 4]) -> Self {
        let [a, b, c, d] = order;
        let firsts =
            u128::from(a) | u128::from(b) << 32 | u128::from(c) << 64 | u128::from(d) << 96;
        self.shuffle_bytes(Self::splat_u128(firsts * 0x0404_0404 + 0x0302_0100 * EVERY_U32))
    }

    /// Rotates the 32-bit word i of each lane right by `counts[i]`, which is below 32. Slow on
    /// x86 without AVX2.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn rotr_each_u32(self, counts: [u32; 4]) -> Self {
        rotr_each_by_selection(self, counts)
    }

    /// Reverses the bytes of each word.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn swap_bytes<W: Word>(self) -> Self {
        self.shuffle_bytes(Self::splat_u128(IN_ORDER ^ (EVERY_BYTE * (W::BYTES as u128 - 1))))
    }

    /// The carry-less product of `factor` and each lane's high 64 bits, which are below 2^56.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn carryless_mul(self, factor: u8) -> Self {
        carryless_mul_by_shifts(self, factor)
    }

    // Bytes

    /// Byte i is the byte `indices[i]`, from 0 to 15, or zero for an index from 0x80 up.
    fn shuffle_bytes(self, indices: Self) -> Self;
    /// The last `16 - N` bytes of `self`, then the first `N` of `next`, for `N` from 0 to 15.
    fn align_bytes<const N: i32>(self, next: Self) -> Self;
    /// 0xff in each byte whose top bit is set, and zero in the others.
    fn spread_top_bits(self) -> Self;

    /// [`shuffle_bytes`](Self::shuffle_bytes) of the table `self`, for secret indices.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn lookup(self, indices: Self) -> Self {
        self.shuffle_bytes(indices)
    }

    /// Byte i is the byte `indices[i]` of the whole vector. Slow on several lanes without GFNI.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn permute_bytes(self, indices: Self) -> Self {
        permute_bytes_by_lanes(self, indices)
    }

    /// Applies a linear map to every byte: bit i of the input contributes `images[i]`.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn map_bits(self, images: [u8; 8]) -> Self {
        map_bits_by_nibbles(self, images)
    }

    /// The low and the high nibble of every byte, each as a value from 0 to 15.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn nibbles(self) -> (Self, Self) {
        (self & Self::splat_word(0x0f_u8), self.shr::<u8>(4))
    }

    /// Reverses the 16 bytes.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn reverse_bytes(self) -> Self {
        self.shuffle_bytes(Self::splat_u128(IN_ORDER.swap_bytes()))
    }

    /// The 16 bytes of `self || next` from `start` on, for one lane and any `start` up to 16.
    #[inline(always)]
    fn sixteen_from(self, next: Self, start: usize) -> Self {
        if const { Self::EMULATED } {
            return Self::load(&[self.to_block(), next.to_block()].as_flattened()[start..]);
        }
        const SLIDE: &[Block; 3] = &[[0x80; 16], IN_ORDER.to_le_bytes(), [0x80; 16]];
        let indices = SLIDE.as_flattened();
        self.shuffle_bytes(Self::load(&indices[16 + start..]))
            | next.shuffle_bytes(Self::load(&indices[start..]))
    }

    /// Moves bytes to higher positions by less than 16, filling in zeros.
    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn shift_bytes_up(self, count: usize) -> Self {
        self.shuffle_bytes(Self::splat_u128(!(!IN_ORDER << (8 * count))))
    }

    /// Moves bytes to lower positions by less than 16, filling in zeros.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn shift_bytes_down(self, count: usize) -> Self {
        self.shuffle_bytes(Self::splat_u128(!(!IN_ORDER >> (8 * count))))
    }
}

// Shuffle indices are built as integers, which fold to constants at every optimisation level.
const IN_ORDER: u128 = 0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100;
const EVERY_BYTE: u128 = u128::MAX / 0xff;
const EVERY_U32: u128 = u128::MAX / 0xffff_ffff;

/// The shuffle that rotates each word right by a whole number of `bytes`.
#[cfg_attr(not(opt_level_0), inline(always))]
#[allow(dead_code, reason = "only some architectures shuffle bytes")]
pub(super) fn byte_rotation<W: Word>(bytes: u32) -> u128 {
    let within_word = EVERY_BYTE * (W::BYTES as u128 - 1);
    (IN_ORDER & !within_word) | ((IN_ORDER + EVERY_BYTE * u128::from(bytes)) & within_word)
}

/// `permute_u32` for a single lane.
#[cfg_attr(not(opt_level_0), inline(always))]
#[allow(dead_code, reason = "only some architectures shuffle bytes")]
pub(super) fn permute_u32_by_bytes<V: Vector>(v: V, indices: V) -> V {
    let firsts = indices.shl::<u32>(2).shuffle_bytes(V::splat_u128(IN_ORDER & !(3 * EVERY_BYTE)));
    v.shuffle_bytes(firsts | V::splat_word(0x0302_0100_u32))
}

/// `words` in every lane.
#[cfg_attr(not(opt_level_0), inline(always))]
#[allow(dead_code, reason = "only some architectures shift each word by its own count")]
pub(super) fn splat_u32s<V: Vector>(words: [u32; 4]) -> V {
    let [a, b, c, d]: [u128; 4] = crate::array!(i => words[i].into());
    V::splat_u128(a | b << 32 | c << 64 | d << 96)
}

#[cfg_attr(not(opt_level_0), inline(always))]
pub(super) fn rotr_each_by_selection<V: Vector>(v: V, counts: [u32; 4]) -> V {
    let mut result = V::zeroed();
    crate::each!(i in 4 => {
        result = result.xor_and(v.rotr::<u32>(counts[i]), V::splat_u128(0xffff_ffff << (32 * i)));
    });
    result
}

#[cfg_attr(not(opt_level_0), inline(always))]
pub(super) fn carryless_mul_by_shifts<V: Vector>(v: V, factor: u8) -> V {
    let (v, mut product) = (v.shift_bytes_down(8), V::zeroed());
    crate::each!(bit in 8 => if factor >> bit & 1 == 1 {
        product = product ^ v.shl::<u64>(bit as u32);
    });
    product
}

#[cfg_attr(not(opt_level_0), inline(always))]
pub(super) fn permute_bytes_by_lanes<V: Vector>(v: V, indices: V) -> V {
    if V::LANES == 1 {
        return v.shuffle_bytes(indices);
    }
    let mut result = V::zeroed();
    for lane in 0..V::LANES {
        // The sum reaches 0x80, which selects zero, unless the index lies in this lane.
        let here = (indices ^ V::splat_word(16 * lane as u8)).add::<u8>(V::splat_word(0x70_u8));
        let here = here & V::splat_word(0x8f_u8);
        result = result | V::splat(v.lane(lane)).shuffle_bytes(here);
    }
    result
}

#[cfg_attr(not(opt_level_0), inline(always))]
pub(super) fn map_bits_by_nibbles<V: Vector>(v: V, images: [u8; 8]) -> V {
    let mut tables = [0; 2];
    crate::each!(bit in 8 => {
        let entries_with_bit = (IN_ORDER >> (bit % 4)) & EVERY_BYTE;
        tables[bit / 4] ^= entries_with_bit * u128::from(images[bit]);
    });
    let (low, high) = v.nibbles();
    V::splat_u128(tables[0]).lookup(low) ^ V::splat_u128(tables[1]).lookup(high)
}

/// `load_short` from general registers: a copy through memory would stall the load after it.
#[cfg_attr(not(opt_level_0), inline(always))]
pub(super) fn load_short_by_lanes<V: Vector>(bytes: &[u8]) -> V {
    V::from_lanes(
        #[inline(always)]
        |lane| match bytes.get(16 * lane..) {
            Some(rest) if V::LANES > 1 && rest.len() >= 16 => V::Lane::load(rest),
            Some(rest) if !rest.is_empty() => V::Lane::splat_u128(read_short(rest)),
            _ => V::Lane::zeroed(),
        },
    )
}

#[cfg_attr(not(opt_level_0), inline(always))]
pub(super) fn store_short_by_lanes<V: Vector>(v: V, bytes: &mut [u8]) {
    for lane in 0..V::LANES {
        match bytes.get_mut(16 * lane..) {
            Some(rest) if V::LANES > 1 && rest.len() >= 16 => v.lane(lane).store(rest),
            Some(rest) if !rest.is_empty() => {
                write_short(u128::from_le_bytes(v.lane(lane).to_block()), rest);
            }
            _ => {}
        }
    }
}

/// Reads 1 to 15 bytes as two words that overlap.
#[inline]
fn read_short(bytes: &[u8]) -> u128 {
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn ends<W: Word>(bytes: &[u8]) -> u128 {
        let last = bytes.len() - W::BYTES;
        u128::from(W::read_le(bytes).into())
            | u128::from(W::read_le(&bytes[last..]).into()) << (8 * last)
    }
    match bytes.len() {
        8.. => ends::<u64>(bytes),
        4.. => ends::<u32>(bytes),
        2.. => ends::<u16>(bytes),
        _ => ends::<u8>(bytes),
    }
}

/// Writes 1 to 15 bytes as two words that overlap.
#[inline]
fn write_short(value: u128, bytes: &mut [u8]) {
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn ends<W: Word>(value: u128, bytes: &mut [u8]) {
        let last = bytes.len() - W::BYTES;
        W::truncate((value >> (8 * last)) as u64).write_le(&mut bytes[last..]);
        W::truncate(value as u64).write_le(bytes);
    }
    match bytes.len() {
        8.. => ends::<u64>(value, bytes),
        4.. => ends::<u32>(value, bytes),
        2.. => ends::<u16>(value, bytes),
        _ => ends::<u8>(value, bytes),
    }
}
