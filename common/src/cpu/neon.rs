//! `Vector` on a NEON register, for AArch64 and for 32-bit ARM.

use super::Cpu;
use super::instructions::*;
use crate::cpu::{Bits, Vector, Word, fallback as by};
use crate::secret::Zero;
use core::arch::asm;
use core::marker::PhantomData;
use core::ops::{BitAnd, BitOr, BitXor, Not};

/// A 128-bit register on a CPU that has the features of `C`.
#[derive(Clone, Copy)]
pub struct Q<C>(pub(super) uint8x16_t, pub(super) PhantomData<C>);

/// Calls an intrinsic that plain NEON has, viewing the registers as whatever types it takes.
macro_rules! neon {
    ($intrinsic:ident $(::<$imm:tt>)? ($($register:expr),* $(; $scalar:expr)?)) => {{
        #[allow(clippy::missing_transmute_annotations, clippy::useless_transmute)]
        // SAFETY: this module is compiled only with NEON, whose vectors accept any bits.
        let raw = unsafe {
            core::mem::transmute::<_, uint8x16_t>(
                $intrinsic $(::<$imm>)? ($(core::mem::transmute($register.0)),* $($scalar)?),
            )
        };
        Q::<C>(raw, PhantomData)
    }};
}

/// Picks the intrinsic for the size of `W`.
macro_rules! by_word {
    ($b:ident $h:ident $s:ident $d:ident $arguments:tt) => {
        match W::BITS {
            8 => neon!($b $arguments),
            16 => neon!($h $arguments),
            32 => neon!($s $arguments),
            _ => neon!($d $arguments),
        }
    };
}

/// Passes a register through assembly that does nothing.
macro_rules! hide {
    ($register:expr $(, $option:ident)?) => {
        // SAFETY: the template is a comment.
        unsafe {
            #[cfg(target_arch = "aarch64")]
            asm!("/* {0:v} */", inout(vreg) $register, options($($option,)? nomem, nostack, preserves_flags));
            #[cfg(target_arch = "arm")]
            asm!("/* {0} */", inout(qreg) $register, options($($option,)? nomem, nostack, preserves_flags));
        }
    };
}

macro_rules! operators {
    ($($operator:ident::$method:ident = $intrinsic:ident)*) => {$(
        impl<C: Cpu> $operator for Q<C> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                neon!($intrinsic(self, other))
            }
        }
    )*};
}
operators!(BitXor::bitxor = veorq_u8 BitAnd::bitand = vandq_u8 BitOr::bitor = vorrq_u8);

impl<C: Cpu> Not for Q<C> {
    type Output = Self;

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn not(self) -> Self {
        neon!(vmvnq_u8(self))
    }
}

impl<C: Cpu> Zero for Q<C> {
    #[inline]
    fn zeroed() -> Self {
        Self::splat_word(0_u8)
    }
}

impl<C: Cpu> Bits for Q<C> {
    #[cfg(target_arch = "aarch64")]
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn xor3(self, b: Self, c: Self) -> Self {
        if !C::TERNARY {
            return self ^ b ^ c;
        }
        // SAFETY: `TERNARY` means that the CPU has the SHA3 extension.
        Self(unsafe { eor3(self.0, b.0, c.0) }, PhantomData)
    }

    #[cfg(target_arch = "aarch64")]
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn xor_and_not(self, b: Self, c: Self) -> Self {
        if !C::TERNARY {
            return self ^ (b & !c);
        }
        // SAFETY: `TERNARY` means that the CPU has the SHA3 extension.
        Self(unsafe { bcax(self.0, b.0, c.0) }, PhantomData)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn select(self, yes: Self, no: Self) -> Self {
        neon!(vbslq_u8(self, yes, no))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn hide(mut self) -> Self {
        hide!(self.0, pure);
        self
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn pin(mut self) -> Self {
        hide!(self.0);
        self
    }
}

impl<C: Cpu> Q<C> {
    /// Shifts left, or right by a negative count.
    #[inline]
    fn shift<W: Word>(self, count: i64) -> Self {
        let counts = Self::splat_word(W::truncate(count as u64));
        by_word!(vshlq_u8 vshlq_u16 vshlq_u32 vshlq_u64 (self, counts))
    }

    /// A shift and a shift-and-insert. The second takes its count only as a constant.
    ///
    /// The compiler inlines it once it knows the count. With `inline(always)` it would first copy every match
    /// arm into every caller, and take several times as long to build a cipher.
    #[inline]
    fn rotr_by_insertion<W: Word>(self, count: u32) -> Self {
        let high = self.shl::<W>(W::BITS - count);
        macro_rules! insert {
            ($intrinsic:ident: $($n:tt)*) => {
                match count {
                    $($n => neon!($intrinsic::<$n>(high, self)),)*
                    _ => high | self.shr::<W>(count),
                }
            };
        }
        match W::BITS {
            8 => insert!(vsriq_n_u8: 1 2 3 4 5 6 7),
            16 => insert!(vsriq_n_u16: 1 2 3 4 5 6 7 9 10 11 12 13 14 15),
            32 => insert!(vsriq_n_u32: 1 2 3 4 5 6 7 9 10 11 12 13 14 15 17 18 19 20 21 22 23 25 26
                27 28 29 30 31),
            _ => insert!(vsriq_n_u64: 1 2 3 4 5 6 7 9 10 11 12 13 14 15 17 18 19 20 21 22 23 25 26
                27 28 29 30 31 33 34 35 36 37 38 39 41 42 43 44 45 46 47 49 50 51 52 53 54 55 57 58
                59 60 61 62 63),
        }
    }
}

impl<C: Cpu> Vector for Q<C> {
    type Lane = Self;
    const LANES: usize = 1;

    #[inline]
    fn load(bytes: &[u8]) -> Self {
        let source = bytes[..16].as_ptr();
        // SAFETY: the slice has 16 bytes, and any bytes are a valid vector.
        Self(unsafe { source.cast::<uint8x16_t>().read_unaligned() }, PhantomData)
    }

    #[inline]
    fn store(self, bytes: &mut [u8]) {
        let target = bytes[..16].as_mut_ptr();
        // SAFETY: the slice has 16 bytes.
        unsafe { target.cast::<uint8x16_t>().write_unaligned(self.0) }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn load_short(bytes: &[u8]) -> Self {
        by::load_short_by_lanes(bytes)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn store_short(self, bytes: &mut [u8]) {
        by::store_short_by_lanes(self, bytes);
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn splat(lane: Self) -> Self {
        lane
    }

    #[inline]
    fn splat_word<W: Word>(word: W) -> Self {
        let word: u64 = word.into();
        by_word!(vdupq_n_u8 vdupq_n_u16 vdupq_n_u32 vdupq_n_u64 (; word as _))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn from_lanes(mut lane: impl FnMut(usize) -> Self) -> Self {
        lane(0)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn lane(self, _: usize) -> Self {
        self
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn fold(self) -> Self {
        self
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn slide_lanes(self, previous: Self, count: usize) -> Self {
        if count == 0 { self } else { previous }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn transpose_lanes(_: &mut [Self]) {}

    #[inline]
    fn add<W: Word>(self, other: Self) -> Self {
        by_word!(vaddq_u8 vaddq_u16 vaddq_u32 vaddq_u64 (self, other))
    }

    #[inline]
    fn sub<W: Word>(self, other: Self) -> Self {
        by_word!(vsubq_u8 vsubq_u16 vsubq_u32 vsubq_u64 (self, other))
    }

    #[inline]
    fn shl<W: Word>(self, count: u32) -> Self {
        self.shift::<W>(count.into())
    }

    #[inline]
    fn shr<W: Word>(self, count: u32) -> Self {
        self.shift::<W>(-i64::from(count))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn rotr<W: Word>(self, count: u32) -> Self {
        match (W::BITS, count) {
            (_, 0) => self,
            // LLVM merges this form, and an XOR before it, into XAR.
            (64, _) if C::TERNARY => self.shr::<W>(count) | self.shl::<W>(64 - count),
            (16, 8) => neon!(vrev16q_u8(self)),
            (32, 16) => neon!(vrev32q_u16(self)),
            (64, 32) => neon!(vrev64q_u32(self)),
            // On 32-bit ARM a shuffle takes two instructions as well, and a register too.
            _ if count.is_multiple_of(8) && cfg!(target_arch = "aarch64") => {
                self.shuffle_bytes(Self::splat_u128(by::byte_rotation::<W>(count / 8)).hide())
            }
            _ => self.rotr_by_insertion::<W>(count),
        }
    }

    #[inline]
    fn zip_low<W: Word>(self, other: Self) -> Self {
        by_word!(vzip1q_u8 vzip1q_u16 vzip1q_u32 vzip1q_u64 (self, other))
    }

    #[inline]
    fn zip_high<W: Word>(self, other: Self) -> Self {
        by_word!(vzip2q_u8 vzip2q_u16 vzip2q_u32 vzip2q_u64 (self, other))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn permute_u32(self, indices: Self) -> Self {
        by::permute_u32_by_bytes(self, indices)
    }

    #[cfg(target_arch = "aarch64")]
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn carryless_mul(self, factor: u8) -> Self {
        if !C::AES {
            return by::carryless_mul_by_shifts(self, factor);
        }
        let factor = Self::splat_word(u64::from(factor));
        // SAFETY: the AES extension includes PMULL.
        Self(unsafe { pmull2(self.0, factor.0) }, PhantomData)
    }

    #[inline]
    fn shuffle_bytes(self, indices: Self) -> Self {
        neon!(vqtbl1q_u8(self, indices))
    }

    #[inline]
    fn align_bytes<const N: i32>(self, next: Self) -> Self {
        neon!(vextq_u8::<N>(self, next))
    }

    #[inline]
    fn spread_top_bits(self) -> Self {
        neon!(vcltzq_s8(self))
    }
}
