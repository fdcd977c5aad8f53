//! The intrinsics of AArch64.
//!
//! Those beyond NEON insist on a caller that enables their feature. The generic code cannot, so it
//! calls these, which are inlined once that code has been inlined into a token's function.

pub use core::arch::aarch64::*;

macro_rules! instructions {
    ($($feature:literal $name:ident($($register:ident),*) = $body:expr;)*) => {$(
        #[target_feature(enable = $feature)]
        #[inline]
        pub fn $name($($register: uint8x16_t),*) -> uint8x16_t {
            $body
        }
    )*};
}

instructions! {
    "aes" aese(state) = vaeseq_u8(state, vdupq_n_u8(0));
    "aes" aesd(state) = vaesdq_u8(state, vdupq_n_u8(0));
    "aes" aesmc(state) = vaesmcq_u8(state);
    "aes" aesimc(state) = vaesimcq_u8(state);
    "aes" pmull2(a, b) =
        vreinterpretq_u8_p128(vmull_high_p64(vreinterpretq_p64_u8(a), vreinterpretq_p64_u8(b)));
    "sha3" eor3(a, b, c) = veor3q_u8(a, b, c);
    "sha3" bcax(a, b, c) = vbcaxq_u8(a, b, c);
}
