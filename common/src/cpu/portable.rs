//! Vectors made of integers, for any CPU and either byte order.

use super::fallback::{load_short_by_lanes, store_short_by_lanes};
#[cfg(any(aeadkit_compact, not(wide_words)))]
use super::lane_io::{read_lane, write_lane};
use super::{Bits, Simd, Vector, Word};
use crate::array;
use crate::secret::Zero;
use core::ops::{BitAnd, BitOr, BitXor, Not};

/// The token of the back end that is always there.
#[derive(Clone, Copy)]
pub struct Portable;

impl super::sealed::Token for Portable {}

#[allow(unsafe_code)]
impl Simd for Portable {
    type V128 = Integers<1>;
    type UpTo256 = Integers<1>;
    type Wide = Integers<1>;
    type Below = Portable;
    const REGISTERS: usize = 0;
    const IS_PORTABLE: bool = true;

    super::subroutines!(has_avx2: false);
}

impl Portable {
    /// Runs `body` as a subroutine if `SHARED`, and else in line.
    #[cfg_attr(not(opt_level_0), inline(always))]
    pub fn call_if<const SHARED: bool, R>(body: impl FnOnce() -> R) -> R {
        if const { SHARED } { Self::call(body) } else { body() }
    }
}

/// `N` lanes, each a little-endian integer.
#[derive(Clone, Copy)]
pub struct Integers<const N: usize>(pub(crate) [u128; N]);

/// `word` in every position of a lane.
#[cfg_attr(not(opt_level_0), inline(always))]
fn repeat<W: Word>(word: u64) -> u128 {
    let ones = u64::MAX >> (64 - W::BITS);
    let half = u128::from((word & ones) * (u64::MAX / ones));
    half | half << 64
}

/// The sum of two lanes, where no carry leaves either half.
///
/// LLVM miscompiles the addition of a constant to a `u128` on AVR: it inverts the carry out of the
/// low 16 bits, so that 2 + 1 gives 0x10003.
#[cfg_attr(not(opt_level_0), inline(always))]
fn add_halves(a: u128, b: u128) -> u128 {
    let half = |shift: u32| u128::from((a >> shift) as u64 + (b >> shift) as u64) << shift;
    half(0) | half(64)
}

/// Gives each word of `half` a zero word above it.
#[cfg_attr(not(opt_level_0), inline(always))]
fn spread<W: Word>(half: u64) -> u128 {
    let mut spread = u128::from(half);
    for bits in [32, 16, 8] {
        if W::BITS <= bits {
            spread = (spread | spread << bits) & (u128::MAX / (1 << bits | 1));
        }
    }
    spread
}

macro_rules! operators {
    ($($operator:ident::$method:ident)*) => {$(
        impl<const N: usize> $operator for Integers<N> {
            type Output = Self;

            #[cfg_attr(not(opt_level_0), inline(always))]
            fn $method(self, other: Self) -> Self {
                Self(array!(i => self.0[i].$method(other.0[i])))
            }
        }
    )*};
}
operators!(BitXor::bitxor BitAnd::bitand BitOr::bitor);

impl<const N: usize> Not for Integers<N> {
    type Output = Self;

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn not(self) -> Self {
        Self(array!(i => !self.0[i]))
    }
}

impl<const N: usize> Zero for Integers<N> {
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn zeroed() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Bits for Integers<N> {}

impl<const N: usize> Vector for Integers<N> {
    type Lane = Integers<1>;
    const LANES: usize = N;
    const EMULATED: bool = true;

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn load(bytes: &[u8]) -> Self {
        if cfg!(aeadkit_compact) {
            return Self::load_nth(&bytes[..Self::BYTES], 0);
        }
        let blocks = bytes[..Self::BYTES].as_chunks().0;
        Self(array!(i => u128::from_le_bytes(blocks[i])))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn store(self, bytes: &mut [u8]) {
        if cfg!(aeadkit_compact) {
            return self.store_nth(&mut bytes[..Self::BYTES], 0);
        }
        let blocks = bytes[..Self::BYTES].as_chunks_mut().0;
        crate::each!(i in N => blocks[i] = self.0[i].to_le_bytes());
    }

    #[inline]
    fn load_short(bytes: &[u8]) -> Self {
        load_short_by_lanes(bytes)
    }

    #[inline]
    fn store_short(self, bytes: &mut [u8]) {
        store_short_by_lanes(self, bytes);
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    #[cfg(any(aeadkit_compact, not(wide_words)))]
    fn load_nth(bytes: &[u8], index: usize) -> Self {
        Self(array!(i => read_lane(bytes.get(16 * (N * index + i)..).unwrap_or_default())))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    #[cfg(any(aeadkit_compact, not(wide_words)))]
    fn store_nth(self, bytes: &mut [u8], index: usize) {
        crate::each!(i in N => {
            write_lane(bytes.get_mut(16 * (N * index + i)..).unwrap_or_default(), &self.lane(i));
        });
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    #[cfg(any(aeadkit_compact, not(wide_words)))]
    fn first_bytes(len: usize) -> Self {
        const ONES: &[u8; 16] = &[0xff; 16];
        Self(array!(i => read_lane(&ONES[..len.saturating_sub(16 * i).min(16)])))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn splat(lane: Integers<1>) -> Self {
        Self([lane.0[0]; N])
    }

    /// This is always inlined, so that a constant block stays a constant.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn splat_block(block: &[u8; 16]) -> Self {
        Self([u128::from_le_bytes(*block); N])
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn to_block(self) -> [u8; 16] {
        self.0[0].to_le_bytes()
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn splat_word<W: Word>(word: W) -> Self {
        Self([repeat::<W>(word.into()); N])
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn splat_u128(value: u128) -> Self {
        Self([value; N])
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn from_lanes(mut lane: impl FnMut(usize) -> Integers<1>) -> Self {
        Self(array!(i => lane(i).0[0]))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn lane(self, index: usize) -> Integers<1> {
        Integers([self.0[index]])
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn fold(self) -> Integers<1> {
        Integers([self.0.iter().fold(0, |sum, lane| sum ^ lane)])
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn slide_lanes(self, previous: Self, count: usize) -> Self {
        Self(array!(i => if i < count { previous.0[N + i - count] } else { self.0[i - count] }))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn transpose_lanes(rows: &mut [Self]) {
        let columns: [Self; N] = array!(i => Self(array!(j => rows[j].0[i])));
        rows[..N].copy_from_slice(&columns);
    }

    /// The top bits are added separately, so that no carry leaves its word.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn add<W: Word>(self, other: Self) -> Self {
        let (a, b, top) = (self.0, other.0, repeat::<W>(1 << (W::BITS - 1)));
        Self(array!(i => add_halves(a[i] & !top, b[i] & !top) ^ ((a[i] ^ b[i]) & top)))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn sub<W: Word>(self, other: Self) -> Self {
        !(!self).add::<W>(other)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn shl<W: Word>(self, count: u32) -> Self {
        Self(array!(i => (self.0[i] << count) & repeat::<W>(u64::MAX << count)))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn shr<W: Word>(self, count: u32) -> Self {
        Self(array!(i => (self.0[i] & repeat::<W>(u64::MAX << count)) >> count))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn rotr<W: Word>(self, count: u32) -> Self {
        self.shr::<W>(count) | self.shl::<W>((W::BITS - count) % W::BITS)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn zip_low<W: Word>(self, other: Self) -> Self {
        Self(array!(i => spread::<W>(self.0[i] as u64) | spread::<W>(other.0[i] as u64) << W::BITS))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn zip_high<W: Word>(self, other: Self) -> Self {
        self.shift_bytes_down(8).zip_low::<W>(other.shift_bytes_down(8))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn permute_u32(self, indices: Self) -> Self {
        let word = |vector: Self, at: usize| (vector.0[at / 4] >> (at % 4 * 32)) as u32;
        Self(array!(i => (0..4).fold(0, |lane, j| {
            lane | u128::from(word(self, word(indices, 4 * i + j) as usize)) << (32 * j)
        })))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn shuffle_bytes(self, indices: Self) -> Self {
        Self(array!(i => {
            let (bytes, indices) = (self.0[i].to_le_bytes(), indices.0[i].to_le_bytes());
            u128::from_le_bytes(array!(j => bytes.get(usize::from(indices[j])).copied().unwrap_or(0)))
        }))
    }

    /// Reads every entry, and keeps it in the bytes whose index matches.
    #[inline]
    fn lookup(self, indices: Self) -> Self {
        let mut result = Self::zeroed();
        for entry in 0..16_u8 {
            let differences = indices ^ Self::splat_word(entry);
            let misses = differences | differences.add::<u8>(Self::splat_word(0x7f_u8));
            let value = self.shuffle_bytes(Self::splat_word(entry));
            result = result | value.and_not(misses.spread_top_bits());
        }
        result
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn align_bytes<const BYTES: i32>(self, next: Self) -> Self {
        let bits = 8 * BYTES as u32;
        Self(array!(i => self.0[i] >> bits | next.0[i].unbounded_shl(128 - bits)))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn spread_top_bits(self) -> Self {
        Self(array!(i => {
            let top = self.0[i] & repeat::<u8>(0x80);
            top | top.wrapping_sub(top >> 7)
        }))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn reverse_bytes(self) -> Self {
        Self(array!(i => self.0[i].swap_bytes()))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn shift_bytes_up(self, count: usize) -> Self {
        Self(array!(i => self.0[i] << (8 * count)))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn shift_bytes_down(self, count: usize) -> Self {
        Self(array!(i => self.0[i] >> (8 * count)))
    }
}
