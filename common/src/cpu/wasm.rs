//! WebAssembly with `simd128`. A module cannot detect that feature, so the build must enable it.
#![allow(unsafe_code)]

use super::rounds::Aes;
use super::rounds::shuffled::Shuffled;
use super::{Bits, Block, Portable, Simd, Vector, Word, fallback as by};
use crate::secret::Zero;
use core::arch::wasm32::*;
use core::ops::{BitAnd, BitOr, BitXor, Not};

super::levels! {
    Simd128 "simd128" if true => Simd128, Simd128;
}

#[derive(Clone, Copy)]
pub struct Simd128;

impl super::sealed::Token for Simd128 {}

impl Simd for Simd128 {
    type V128 = Register;
    type UpTo256 = Register;
    type Wide = Register;
    type Below = Portable;
    /// As many as an engine on x86-64 has.
    const REGISTERS: usize = 16;

    super::subroutines!(has_avx2: false);
}

impl Aes for Simd128 {
    type Many = Shuffled<Self>;
    type One = Shuffled<Self>;
    const HARDWARE: bool = false;
}

#[derive(Clone, Copy)]
pub struct Register(v128);

/// Picks the intrinsic for the size of `W`.
macro_rules! by_word {
    ($u8:ident $u16:ident $u32:ident $u64:ident $arguments:tt) => {
        Register(match W::BITS {
            8 => $u8 $arguments,
            16 => $u16 $arguments,
            32 => $u32 $arguments,
            _ => $u64 $arguments,
        })
    };
}

macro_rules! operators {
    ($($operator:ident::$method:ident($($other:ident)?) = $intrinsic:ident)*) => {$(
        impl $operator for Register {
            type Output = Self;

            #[inline]
            fn $method(self $(, $other: Self)?) -> Self {
                Self($intrinsic(self.0 $(, $other.0)?))
            }
        }
    )*};
}
operators!(BitXor::bitxor(b) = v128_xor BitAnd::bitand(b) = v128_and BitOr::bitor(b) = v128_or Not::not() = v128_not);

impl Zero for Register {
    #[inline]
    fn zeroed() -> Self {
        Self(u8x16_splat(0))
    }
}

impl Bits for Register {}

impl Vector for Register {
    type Lane = Self;
    const LANES: usize = 1;

    #[inline]
    fn load(bytes: &[u8]) -> Self {
        // SAFETY: the slice has 16 bytes, and the load needs no alignment.
        Self(unsafe { v128_load(bytes[..16].as_ptr().cast()) })
    }

    #[inline]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: the slice has 16 bytes, and the store needs no alignment.
        unsafe { v128_store(bytes[..16].as_mut_ptr().cast(), self.0) }
    }

    #[inline]
    fn load_short(bytes: &[u8]) -> Self {
        by::load_short_by_lanes(bytes)
    }

    #[inline]
    fn store_short(self, bytes: &mut [u8]) {
        by::store_short_by_lanes(self, bytes);
    }

    /// A volatile load, so that a table stays in memory. V8 builds a vector constant from two integers at
    /// each use, which takes far longer than loading it.
    #[inline]
    fn splat_block(block: &Block) -> Self {
        #[repr(C, packed)]
        struct Unaligned(v128);
        // SAFETY: both types are 16 bytes with no alignment, and any bytes are a valid vector.
        Self(unsafe { block.as_ptr().cast::<Unaligned>().read_volatile() }.0)
    }

    #[inline]
    fn splat_word<W: Word>(word: W) -> Self {
        let word: u64 = word.into();
        by_word!(u8x16_splat u16x8_splat u32x4_splat u64x2_splat (word as _))
    }

    #[inline]
    fn splat(lane: Self) -> Self {
        lane
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn from_lanes(mut lane: impl FnMut(usize) -> Self) -> Self {
        lane(0)
    }

    #[inline]
    fn lane(self, _: usize) -> Self {
        self
    }

    #[inline]
    fn fold(self) -> Self {
        self
    }

    #[inline]
    fn slide_lanes(self, previous: Self, count: usize) -> Self {
        if count == 0 { self } else { previous }
    }

    #[inline]
    fn transpose_lanes(_: &mut [Self]) {}

    #[inline]
    fn add<W: Word>(self, other: Self) -> Self {
        by_word!(u8x16_add u16x8_add u32x4_add u64x2_add (self.0, other.0))
    }

    #[inline]
    fn sub<W: Word>(self, other: Self) -> Self {
        by_word!(u8x16_sub u16x8_sub u32x4_sub u64x2_sub (self.0, other.0))
    }

    #[inline]
    fn shl<W: Word>(self, count: u32) -> Self {
        by_word!(u8x16_shl u16x8_shl u32x4_shl u64x2_shl (self.0, count))
    }

    #[inline]
    fn shr<W: Word>(self, count: u32) -> Self {
        by_word!(u8x16_shr u16x8_shr u32x4_shr u64x2_shr (self.0, count))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn rotr<W: Word>(self, count: u32) -> Self {
        match count {
            0 => self,
            _ if count.is_multiple_of(8) => {
                self.shuffle_bytes(Self::splat_u128(by::byte_rotation::<W>(count / 8)))
            }
            _ => self.shr::<W>(count) | self.shl::<W>(W::BITS - count),
        }
    }

    #[inline]
    fn zip_low<W: Word>(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self(match W::BITS {
            8 => u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b),
            16 => u16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(a, b),
            32 => u32x4_shuffle::<0, 4, 1, 5>(a, b),
            _ => u64x2_shuffle::<0, 2>(a, b),
        })
    }

    #[inline]
    fn zip_high<W: Word>(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self(match W::BITS {
            8 => {
                u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b)
            }
            16 => u16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(a, b),
            32 => u32x4_shuffle::<2, 6, 3, 7>(a, b),
            _ => u64x2_shuffle::<1, 3>(a, b),
        })
    }

    #[inline]
    fn permute_u32(self, indices: Self) -> Self {
        by::permute_u32_by_bytes(self, indices)
    }

    #[inline]
    fn shuffle_bytes(self, indices: Self) -> Self {
        Self(u8x16_swizzle(self.0, indices.0))
    }

    #[inline]
    fn align_bytes<const N: i32>(self, next: Self) -> Self {
        super::sixteen_from(self, next, N as usize)
    }

    #[inline]
    fn spread_top_bits(self) -> Self {
        Self(i8x16_lt(self.0, i8x16_splat(0)))
    }
}
