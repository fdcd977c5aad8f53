//! x86-64: its levels, their tokens and their detection.
#![allow(unsafe_code)]

mod aes;
mod instructions;
mod lanes;
mod vector;

use super::{Portable, Simd};
use core::arch::x86_64::{__m128i, __m256i, __m512i};
use core::marker::PhantomData;

// Each list has every feature that a token enables, and those that the compiler infers from them.
cpufeatures::new!(ssse3, "sse3", "ssse3");
cpufeatures::new!(avx2, "ssse3", "sse4.1", "sse4.2", "avx", "avx2", "bmi1", "bmi2");
cpufeatures::new!(avx512, "fma", "f16c", "avx512f", "avx512bw", "avx512dq", "avx512vl");
cpufeatures::new!(gfni, "avx512vbmi", "avx512vbmi2", "gfni");
cpufeatures::new!(aesni, "aes", "pclmulqdq");
cpufeatures::new!(vaes, "aes", "pclmulqdq", "vaes", "vpclmulqdq");

super::levels! {
    Avx512Vaes "avx512-vaes" if vaes::get() && gfni::get() && avx512::get() && avx2::get()
        => Avx512Vaes, Avx512Vaes;
    Avx2Vaes "avx2-vaes" if vaes::get() && avx2::get() => Avx2, Avx2Vaes;
    Avx512AesNi "avx512-aesni" if aesni::get() && avx512::get() && avx2::get()
        => Avx512AesNi, Avx512AesNi;
    Avx2AesNi "avx2-aesni" if aesni::get() && avx2::get() => Avx2, Avx2AesNi;
    Ssse3AesNi "ssse3-aesni" if aesni::get() && ssse3::get() => Ssse3, Ssse3AesNi;
    Avx2 "avx2" if avx2::get() => Avx2, Avx2;
    Ssse3 "ssse3" if ssse3::get() => Ssse3, Ssse3;
}

const AVX2: u8 = 1;
/// The F, BW, DQ and VL parts.
const AVX512: u8 = 2;
/// With VBMI and VBMI2.
const GFNI: u8 = 4;
/// With PCLMULQDQ.
const AESNI: u8 = 8;
/// With VPCLMULQDQ.
const VAES: u8 = 16;

/// A token, and what it has beyond SSSE3.
pub trait Cpu: Simd {
    const FEATURES: u8;
    const HAS_GFNI: bool = Self::FEATURES & GFNI != 0;
}

/// The register `R` on a CPU that has the features of `C`.
#[derive(Clone, Copy)]
pub struct Reg<R, C>(R, PhantomData<C>);

type Xmm<C> = Reg<__m128i, C>;
type Ymm<C> = Reg<__m256i, C>;
type Zmm<C> = Reg<__m512i, C>;

macro_rules! tokens {
    ($($token:ident above $below:ident: $up_to_256:ident, $wide:ident, $features:expr, $($enable:literal)+;)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $token;

        impl Cpu for $token {
            const FEATURES: u8 = $features;
        }

        impl super::sealed::Token for $token {}

        impl Simd for $token {
            type V128 = Xmm<Self>;
            type UpTo256 = $up_to_256<Self>;
            type Wide = $wide<Self>;
            type Below = $below;
            const REGISTERS: usize = if Self::TERNARY { 32 } else { 16 };
            const TERNARY: bool = Self::FEATURES & AVX512 != 0;
            const SLOW_CHAINS: bool = Self::HAS_GFNI;
            const BETTER_INTEGERS: bool = Self::FEATURES & (AVX2 | AVX512) == AVX2;

            super::subroutines!(has_avx2: ($features) & AVX2 != 0, features: $($enable)+);
        }
    )*};
}

tokens! {
    Ssse3 above Portable: Xmm, Xmm, 0, "ssse3";
    Ssse3AesNi above Ssse3: Xmm, Xmm, AESNI, "ssse3" "aes" "pclmulqdq";
    Avx2 above Ssse3: Ymm, Ymm, AVX2, "avx2" "bmi1" "bmi2";
    Avx2AesNi above Avx2: Ymm, Ymm, AVX2 | AESNI, "avx2" "bmi1" "bmi2" "aes" "pclmulqdq";
    Avx2Vaes above Avx2: Ymm, Ymm, AVX2 | AESNI | VAES, "avx2" "bmi1" "bmi2" "aes" "pclmulqdq" "vaes" "vpclmulqdq";
    Avx512AesNi above Avx2: Ymm, Zmm, AVX2 | AVX512 | AESNI,
        "avx2" "bmi1" "bmi2" "avx512f" "avx512bw" "avx512dq" "avx512vl" "aes" "pclmulqdq";
    Avx512Vaes above Avx2: Ymm, Zmm, AVX2 | AVX512 | GFNI | AESNI | VAES,
        "avx2" "bmi1" "bmi2" "avx512f" "avx512bw" "avx512dq" "avx512vl" "avx512vbmi" "avx512vbmi2" "gfni" "aes" "pclmulqdq" "vaes" "vpclmulqdq";
}
