//! The NEON intrinsics of 32-bit ARM, and under AArch64's names those that it lacks.

pub use core::arch::arm::*;

macro_rules! instructions {
    ($features:literal: $($name:ident($($register:ident: $type:ty),*) -> $output:ty = $body:expr;)*) => {$(
        #[target_feature(enable = $features)]
        #[inline]
        pub fn $name($($register: $type),*) -> $output {
            $body
        }
    )*};
}

macro_rules! zips {
    ($($low:ident $high:ident: $type:ty = $both:ident;)*) => {instructions! {"neon,v7": $(
        $low(a: $type, b: $type) -> $type = $both(a, b).0;
        $high(a: $type, b: $type) -> $type = $both(a, b).1;
    )*}};
}

zips! {
    vzip1q_u8 vzip2q_u8: uint8x16_t = vzipq_u8;
    vzip1q_u16 vzip2q_u16: uint16x8_t = vzipq_u16;
    vzip1q_u32 vzip2q_u32: uint32x4_t = vzipq_u32;
}

instructions! {
    "neon,v8,aes":
    aese(state: uint8x16_t) -> uint8x16_t = vaeseq_u8(state, vdupq_n_u8(0));
    aesd(state: uint8x16_t) -> uint8x16_t = vaesdq_u8(state, vdupq_n_u8(0));
    aesmc(state: uint8x16_t) -> uint8x16_t = vaesmcq_u8(state);
    aesimc(state: uint8x16_t) -> uint8x16_t = vaesimcq_u8(state);
}

instructions! {
    "neon,v7":
    vzip1q_u64(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t =
        vcombine_u64(vget_low_u64(a), vget_low_u64(b));
    vzip2q_u64(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t =
        vcombine_u64(vget_high_u64(a), vget_high_u64(b));
    vcltzq_s8(a: int8x16_t) -> int8x16_t = vshrq_n_s8::<7>(a);
    vqtbl1q_u8(table: uint8x16_t, indices: uint8x16_t) -> uint8x16_t = {
        let table = uint8x8x2_t(vget_low_u8(table), vget_high_u8(table));
        vcombine_u8(vtbl2_u8(table, vget_low_u8(indices)), vtbl2_u8(table, vget_high_u8(indices)))
    };
}
