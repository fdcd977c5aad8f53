//! P and its inverse on one state by rows, in the NEON assembly of 32-bit ARM.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "arm"), allow(unused))]

use aeadkit_common::internal::simd::Simd;
use aeadkit_common::{neon_columns, neon_diagonals};

/// Rounds of P, or of its inverse.
#[inline(always)]
pub fn permute<S: Simd, const INVERSE: bool>(words: &mut [u64; 16], rounds: u8) {
    assert!(S::NEON_ASSEMBLY && rounds > 0);
    // SAFETY: the CPU has NEON. Only `words` is read and written, and no vector register that the
    // C ABI preserves is changed.
    unsafe { routine::<INVERSE>(words, rounds.into()) }
}

#[cfg_attr(target_arch = "arm", unsafe(naked))]
unsafe extern "C" fn routine<const INVERSE: bool>(words: &mut [u64; 16], rounds: u32) {
    aeadkit_common::neon_asm!([
        // `(z0, z1) = (x0, x1) >>> r`
        ".macro mem_rotate r, z0, z1, x0, x1",
        r".if \r == 32",
        r"vrev64.32 \z0, \x0",         r"vrev64.32 \z1, \x1",
        ".else",
        r"vshr.u64 \z0, \x0, #\r",     r"vshr.u64 \z1, \x1, #\r",
        r"vsli.64 \z0, \x0, #64 - \r", r"vsli.64 \z1, \x1, #64 - \r",
        ".endif",
        ".endm",
        // `x += y; z = (z ^ x) >>> r`, or its inverse.
        ".macro mem_line r, x0, x1, y0, y1, z0, z1",
        ".if {inverse}",
        r"mem_rotate (64-\r), q0, q1, \z0, \z1",
        r"veor \z0, q0, \x0",          r"veor \z1, q1, \x1",
        r"vsub.i64 \x0, \x0, \y0",     r"vsub.i64 \x1, \x1, \y1",
        ".else",
        r"vadd.i64 \x0, \x0, \y0",     r"vadd.i64 \x1, \x1, \y1",
        r"veor q0, \z0, \x0",          r"veor q1, \z1, \x1",
        r"mem_rotate \r, \z0, \z1, q0, q1",
        ".endif",
        ".endm",
        ".macro mem_g a0, a1, b0, b1, c0, c1, d0, d1",
        ".if {inverse}",
        r"mem_line 63, \c0, \c1, \d0, \d1, \b0, \b1", r"mem_line 16, \a0, \a1, \b0, \b1, \d0, \d1",
        r"mem_line 24, \c0, \c1, \d0, \d1, \b0, \b1", r"mem_line 32, \a0, \a1, \b0, \b1, \d0, \d1",
        ".else",
        r"mem_line 32, \a0, \a1, \b0, \b1, \d0, \d1", r"mem_line 24, \c0, \c1, \d0, \d1, \b0, \b1",
        r"mem_line 16, \a0, \a1, \b0, \b1, \d0, \d1", r"mem_line 63, \c0, \c1, \d0, \d1, \b0, \b1",
        ".endif",
        ".endm",

        "push {{lr}}",
        "vldm r0, {{d16-d31}}",
        "2:",
        ".if {inverse}", neon_diagonals!("mem_g"), neon_columns!("mem_g"),
        ".else",         neon_columns!("mem_g"), neon_diagonals!("mem_g"),
        ".endif",
        "subs r1, r1, #1",
        "bne 2b",
        "vstm r0, {{d16-d31}}",

        ".irp name, rotate, line, g", r".purgem mem_\name", ".endr",
        "pop {{pc}}",
        ],
        inverse = const INVERSE as u8,
    )
}
