//! The instructions that exist at all three widths, as safe methods.

use super::{AESNI, AVX2, AVX512, Cpu, GFNI, Reg, VAES, Xmm, Ymm, Zmm};
use core::arch::x86_64::*;
use core::marker::PhantomData;

/// An argument of an intrinsic.
trait Operand {
    type Raw;
    fn raw(self) -> Self::Raw;
}

impl<R, C> Operand for Reg<R, C> {
    type Raw = R;

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn raw(self) -> R {
        self.0
    }
}

macro_rules! plain_operands {
    ($($plain:ty)*) => {$(
        impl Operand for $plain {
            type Raw = Self;

            #[cfg_attr(not(opt_level_0), inline(always))]
            fn raw(self) -> Self {
                self
            }
        }
    )*};
}
plain_operands!(i8 i16 i32 i64);

/// Whether `C` has the features in `needs`, and with an AES instruction those in `for_aes` too.
const fn has<C: Cpu>(needs: u8, for_aes: u8) -> bool {
    (if needs & AESNI == 0 { needs } else { needs | for_aes }) & !C::FEATURES == 0
}

/// Each row is a method, the features that it needs, and its intrinsic at each width.
macro_rules! instructions {
    ($($name:ident $(<$imm:ident>)? ($($arg:ident: $type:ty),*) $needs:tt
        = $xmm:ident $ymm:ident $zmm:ident;)*) => {
        pub trait Instructions<C: Cpu>: Copy {
            $(fn $name $(<const $imm: i32>)? ($($arg: $type),*) -> Self;)*
        }
        instructions!(@impl Xmm, 0, 0, $($name $(<$imm>)? ($($arg: $type),*) $needs $xmm)*);
        instructions!(@impl Ymm, AVX2, VAES, $($name $(<$imm>)? ($($arg: $type),*) $needs $ymm)*);
        instructions!(@impl Zmm, AVX512, VAES, $($name $(<$imm>)? ($($arg: $type),*) $needs $zmm)*);
    };
    (@impl $register:ident, $for_width:expr, $for_aes:expr,
        $($name:ident $(<$imm:ident>)? ($($arg:ident: $type:ty),*) [$($needs:ident)*] $intrinsic:ident)*) => {
        impl<C: Cpu> Instructions<C> for $register<C> {$(
            #[cfg_attr(opt_level_1, inline)]
            #[cfg_attr(optimised, inline(always))]
            fn $name $(<const $imm: i32>)? ($($arg: $type),*) -> Self {
                const NEEDS: u8 = $for_width $(| $needs)*;
                assert!(const { has::<C>(NEEDS, $for_aes) });
                // SAFETY: the CPU has the features of `C`, and those suffice by the assertion.
                Reg(unsafe { $intrinsic $(::<$imm>)? ($($arg.raw()),*) }, PhantomData)
            }
        )*}
    };
}

instructions! {
    set8(x: i8) [] = _mm_set1_epi8 _mm256_set1_epi8 _mm512_set1_epi8;
    set16(x: i16) [] = _mm_set1_epi16 _mm256_set1_epi16 _mm512_set1_epi16;
    set32(x: i32) [] = _mm_set1_epi32 _mm256_set1_epi32 _mm512_set1_epi32;
    set64(x: i64) [] = _mm_set1_epi64x _mm256_set1_epi64x _mm512_set1_epi64;

    pxor(a: Self, b: Self) [] = _mm_xor_si128 _mm256_xor_si256 _mm512_xor_si512;
    pand(a: Self, b: Self) [] = _mm_and_si128 _mm256_and_si256 _mm512_and_si512;
    por(a: Self, b: Self) [] = _mm_or_si128 _mm256_or_si256 _mm512_or_si512;
    pandn(a: Self, b: Self) [] = _mm_andnot_si128 _mm256_andnot_si256 _mm512_andnot_si512;
    pternlog<TABLE>(a: Self, b: Self, c: Self) [AVX512]
        = _mm_ternarylogic_epi64 _mm256_ternarylogic_epi64 _mm512_ternarylogic_epi64;

    paddb(a: Self, b: Self) [] = _mm_add_epi8 _mm256_add_epi8 _mm512_add_epi8;
    paddw(a: Self, b: Self) [] = _mm_add_epi16 _mm256_add_epi16 _mm512_add_epi16;
    paddd(a: Self, b: Self) [] = _mm_add_epi32 _mm256_add_epi32 _mm512_add_epi32;
    paddq(a: Self, b: Self) [] = _mm_add_epi64 _mm256_add_epi64 _mm512_add_epi64;
    psubb(a: Self, b: Self) [] = _mm_sub_epi8 _mm256_sub_epi8 _mm512_sub_epi8;
    psubw(a: Self, b: Self) [] = _mm_sub_epi16 _mm256_sub_epi16 _mm512_sub_epi16;
    psubd(a: Self, b: Self) [] = _mm_sub_epi32 _mm256_sub_epi32 _mm512_sub_epi32;
    psubq(a: Self, b: Self) [] = _mm_sub_epi64 _mm256_sub_epi64 _mm512_sub_epi64;

    psllw(a: Self, count: Xmm<C>) [] = _mm_sll_epi16 _mm256_sll_epi16 _mm512_sll_epi16;
    pslld(a: Self, count: Xmm<C>) [] = _mm_sll_epi32 _mm256_sll_epi32 _mm512_sll_epi32;
    psllq(a: Self, count: Xmm<C>) [] = _mm_sll_epi64 _mm256_sll_epi64 _mm512_sll_epi64;
    psrlw(a: Self, count: Xmm<C>) [] = _mm_srl_epi16 _mm256_srl_epi16 _mm512_srl_epi16;
    psrld(a: Self, count: Xmm<C>) [] = _mm_srl_epi32 _mm256_srl_epi32 _mm512_srl_epi32;
    psrlq(a: Self, count: Xmm<C>) [] = _mm_srl_epi64 _mm256_srl_epi64 _mm512_srl_epi64;
    pshrdvw(a: Self, b: Self, counts: Self) [GFNI]
        = _mm_shrdv_epi16 _mm256_shrdv_epi16 _mm512_shrdv_epi16;
    prorvd(a: Self, counts: Self) [AVX512] = _mm_rorv_epi32 _mm256_rorv_epi32 _mm512_rorv_epi32;
    prorvq(a: Self, counts: Self) [AVX512] = _mm_rorv_epi64 _mm256_rorv_epi64 _mm512_rorv_epi64;

    punpcklbw(a: Self, b: Self) [] = _mm_unpacklo_epi8 _mm256_unpacklo_epi8 _mm512_unpacklo_epi8;
    punpcklwd(a: Self, b: Self) [] = _mm_unpacklo_epi16 _mm256_unpacklo_epi16 _mm512_unpacklo_epi16;
    punpckldq(a: Self, b: Self) [] = _mm_unpacklo_epi32 _mm256_unpacklo_epi32 _mm512_unpacklo_epi32;
    punpcklqdq(a: Self, b: Self) [] = _mm_unpacklo_epi64 _mm256_unpacklo_epi64 _mm512_unpacklo_epi64;
    punpckhbw(a: Self, b: Self) [] = _mm_unpackhi_epi8 _mm256_unpackhi_epi8 _mm512_unpackhi_epi8;
    punpckhwd(a: Self, b: Self) [] = _mm_unpackhi_epi16 _mm256_unpackhi_epi16 _mm512_unpackhi_epi16;
    punpckhdq(a: Self, b: Self) [] = _mm_unpackhi_epi32 _mm256_unpackhi_epi32 _mm512_unpackhi_epi32;
    punpckhqdq(a: Self, b: Self) [] = _mm_unpackhi_epi64 _mm256_unpackhi_epi64 _mm512_unpackhi_epi64;

    pshufb(a: Self, indices: Self) [] = _mm_shuffle_epi8 _mm256_shuffle_epi8 _mm512_shuffle_epi8;
    palignr<BYTES>(high: Self, low: Self) [] = _mm_alignr_epi8 _mm256_alignr_epi8 _mm512_alignr_epi8;
    gf2p8affine<ADD>(a: Self, matrix: Self) [GFNI]
        = _mm_gf2p8affine_epi64_epi8 _mm256_gf2p8affine_epi64_epi8 _mm512_gf2p8affine_epi64_epi8;

    pclmul<HALVES>(a: Self, b: Self) [AESNI]
        = _mm_clmulepi64_si128 _mm256_clmulepi64_epi128 _mm512_clmulepi64_epi128;
    aesenc(a: Self, key: Self) [AESNI] = _mm_aesenc_si128 _mm256_aesenc_epi128 _mm512_aesenc_epi128;
    aesdec(a: Self, key: Self) [AESNI] = _mm_aesdec_si128 _mm256_aesdec_epi128 _mm512_aesdec_epi128;
    aesenclast(a: Self, key: Self) [AESNI]
        = _mm_aesenclast_si128 _mm256_aesenclast_epi128 _mm512_aesenclast_epi128;
    aesdeclast(a: Self, key: Self) [AESNI]
        = _mm_aesdeclast_si128 _mm256_aesdeclast_epi128 _mm512_aesdeclast_epi128;
}
