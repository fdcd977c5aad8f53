//! The operations of a vector register.

use super::{Bits, Word, fallback};

/// The 16 bytes that fill one vector lane.
pub type Block = [u8; 16];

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

    /// Ones in the first `len` bytes of the whole vector, and zeros in any others.
    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn first_bytes(len: usize) -> Self {
        const ONES_THEN_ZEROS: &[[u8; 64]; 2] = &[[0xff; 64], [0; 64]];
        Self::load(&ONES_THEN_ZEROS.as_flattened()[64 - len.min(64)..])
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

    /// The carry-less product of `factor` and each lane's high 64 bits, which are below 2^56.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn carryless_mul(self, factor: u8) -> Self {
        fallback::carryless_mul_by_shifts(self, factor)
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

    /// Reverses the 16 bytes.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn reverse_bytes(self) -> Self {
        self.shuffle_bytes(Self::splat_u128(IN_ORDER.swap_bytes()))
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
pub(super) const IN_ORDER: u128 = 0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100;
pub(super) const EVERY_BYTE: u128 = u128::MAX / 0xff;
