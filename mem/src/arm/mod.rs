//! P and the masked cipher on one state by rows, in the NEON assembly of 32-bit ARM.
//!
//! The state takes half of the registers and G a quarter, so a mask and a sum pass through the rest.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "arm"), allow(unused))]

use crate::primitive::block::{BLOCK, Bytes};
use aeadkit_common::cpu::Simd;
use aeadkit_common::mode::{Data, Io};
use aeadkit_common::{neon_columns, neon_diagonals};
use core::ptr::{null, null_mut};

// What surrounds P.
const NOTHING: u8 = 0;
const MASKS_AND_CHECKSUM: u8 = 1;
const MASKS_AND_ADDEND: u8 = 2;

/// Rounds of P, or of its inverse.
#[inline(always)]
pub fn permute<S: Simd, const INVERSE: bool>(words: &mut [u64; 16], rounds: u8) {
    assert!(S::NEON_ASSEMBLY && rounds > 0);
    let words = words.as_mut_ptr().cast();
    // SAFETY: the CPU has NEON, and `words` is a block.
    unsafe { routine::<INVERSE, NOTHING>(words, words, null(), null_mut(), rounds.into()) }
}

/// Encrypts or decrypts a block under `mask`, and XORs the plaintext into `checksum`.
#[inline(always)]
pub fn crypt<S: Simd, const INVERSE: bool>(
    mask: &Bytes,
    checksum: &mut Bytes,
    mut block: Io<'_>,
    rounds: u8,
) {
    assert!(S::NEON_ASSEMBLY && rounds > 0 && block.len() == BLOCK);
    let (input, output) = block.pointers();
    // SAFETY: the CPU has NEON, and each pointer has a block.
    unsafe {
        routine::<INVERSE, MASKS_AND_CHECKSUM>(
            input,
            output,
            mask,
            checksum.as_mut_ptr(),
            rounds.into(),
        )
    }
}

/// XORs the encryption of `block` under `mask` into `sum`.
#[inline(always)]
pub fn add_encrypted<S: Simd>(mask: &Bytes, block: &Bytes, mut sum: Io<'_>, rounds: u8) {
    assert!(S::NEON_ASSEMBLY && rounds > 0 && sum.len() == BLOCK);
    let (addend, output) = sum.pointers();
    // SAFETY: the CPU has NEON, and each pointer has a block. The addend is only read.
    unsafe {
        routine::<false, MASKS_AND_ADDEND>(
            block.as_ptr(),
            output,
            mask,
            addend.cast_mut(),
            rounds.into(),
        )
    }
}

/// It reads all that it needs before it writes the output, and changes no vector register that the
/// C ABI preserves.
#[cfg_attr(target_arch = "arm", unsafe(naked))]
unsafe extern "C" fn routine<const INVERSE: bool, const AROUND: u8>(
    input: *const u8,
    output: *mut u8,
    mask: *const Bytes,
    checksum_or_addend: *mut u8,
    rounds: u32,
) {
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
        // Half of the state, in the registers a to d, meets the next 64 bytes at `from`.
        ".macro mem_add_half from, a, b, c, d",
        r"vld1.8 {{q0, q1}}, [\from]!", r"vld1.8 {{q2, q3}}, [\from]!",
        r"veor \a, \a, q0", r"veor \b, \b, q1", r"veor \c, \c, q2", r"veor \d, \d, q3",
        ".endm",
        ".macro mem_add from",
        r"mem_add_half \from, q8, q9, q10, q11", r"mem_add_half \from, q12, q13, q14, q15",
        ".endm",
        ".macro mem_checksum_half a, b, c, d",
        "vld1.8 {{q0, q1}}, [r3]!", "vld1.8 {{q2, q3}}, [r3]!",
        r"veor q0, q0, \a", r"veor q1, q1, \b", r"veor q2, q2, \c", r"veor q3, q3, \d",
        "vst1.8 {{q0, q1}}, [r12]!", "vst1.8 {{q2, q3}}, [r12]!",
        ".endm",
        ".macro mem_checksum",
        "mov r12, r3", "mem_checksum_half q8, q9, q10, q11", "mem_checksum_half q12, q13, q14, q15",
        ".endm",

        "push {{lr}}", "ldr lr, [sp, #4]",
        "vld1.8 {{q8, q9}}, [r0]!",   "vld1.8 {{q10, q11}}, [r0]!",
        "vld1.8 {{q12, q13}}, [r0]!", "vld1.8 {{q14, q15}}, [r0]",
        ".if {checksum} && !{inverse}", "mem_checksum", ".endif",
        ".if {masks}", "mov r0, r2", "mem_add r0", ".endif",
        "2:",
        ".if {inverse}", neon_diagonals!("mem_g"), neon_columns!("mem_g"),
        ".else",         neon_columns!("mem_g"), neon_diagonals!("mem_g"),
        ".endif",
        "subs lr, lr, #1",
        "bne 2b",
        ".if {masks}", "mem_add r2", ".endif",
        ".if {addend}", "mem_add r3", ".endif",
        ".if {checksum} && {inverse}", "mem_checksum", ".endif",
        "vst1.8 {{q8, q9}}, [r1]!",   "vst1.8 {{q10, q11}}, [r1]!",
        "vst1.8 {{q12, q13}}, [r1]!", "vst1.8 {{q14, q15}}, [r1]",

        ".irp name, rotate, line, g, add_half, add, checksum_half, checksum", r".purgem mem_\name", ".endr",
        "pop {{pc}}",
        ],
        inverse = const INVERSE as u8,
        masks = const (AROUND != NOTHING) as u8,
        checksum = const (AROUND == MASKS_AND_CHECKSUM) as u8,
        addend = const (AROUND == MASKS_AND_ADDEND) as u8,
    )
}
