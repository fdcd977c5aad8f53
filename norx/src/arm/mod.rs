//! One state by rows, in the NEON assembly of 32-bit ARM. On other CPUs `NEON_ASSEMBLY` is false, so
//! nothing calls this.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "arm"), allow(unused, clippy::extra_unused_type_parameters))]

use crate::primitive::{Domain, State, Width};
use aeadkit_common::cpu::Simd;
use aeadkit_common::mode::{Data, Direction};
use aeadkit_common::{neon_columns, neon_diagonals};
use core::ptr::{null, null_mut};

// What follows each step.
const NOTHING: u8 = 0;
const ABSORB: u8 = 1;
const ENCRYPT: u8 = 2;
const DECRYPT: u8 = 3;

/// `s15 ^= v; S = F^l(S)`.
#[inline(always)]
pub fn step<S: Simd, W: Width>(state: &mut State<W>, v: Domain, rounds: u8) {
    assert!(S::NEON_ASSEMBLY && rounds > 0);
    // SAFETY: the CPU has NEON, and no data is touched.
    unsafe { steps::<W, NOTHING>(state, null(), null_mut(), 1, v as u32, rounds.into()) }
}

/// Takes in the first `count` blocks of `data`, with a step before each.
#[inline(always)]
pub fn blocks<S: Simd, W: Width, D: Data>(
    state: &mut State<W>,
    v: Domain,
    rounds: u8,
    data: &mut D,
    count: usize,
    direction: Direction,
) {
    assert!(S::NEON_ASSEMBLY && rounds > 0 && count > 0 && count <= data.input().len() / W::BLOCK);
    let steps = match (const { D::WRITABLE }, direction) {
        (false, _) => steps::<W, ABSORB>,
        (true, Direction::Encrypt) => steps::<W, ENCRYPT>,
        (true, Direction::Decrypt) => steps::<W, DECRYPT>,
    };
    let (input, output) = data.pointers();
    // SAFETY: the CPU has NEON. The input has `count` blocks, and so has any output.
    unsafe { steps(state, input, output, count, v as u32, rounds.into()) }
}

/// `count` times: takes a step, and does `THEN` with the next block. It changes no vector register
/// that the C ABI preserves.
#[cfg_attr(target_arch = "arm", unsafe(naked))]
unsafe extern "C" fn steps<W: Width, const THEN: u8>(
    state: &mut State<W>,
    input: *const u8,
    output: *mut u8,
    count: usize,
    v: u32,
    rounds: u32,
) {
    aeadkit_common::neon_asm!([
        "push {{r4, r5, lr}}", "ldr r4, [sp, #12]", "ldr r5, [sp, #16]",
        // With 32-bit words a row is one register, and G is one chain of dependent instructions. To
        // shorten it, z takes the carries without waiting for x, and the halves of a rotation overlap.
        ".macro norx_mix x, y, z",
        r"vand q0, \x, \y", r"veor \x, \x, \y", "vadd.i32 q0, q0, q0", r"veor q1, \z, \x",
        "veor q1, q1, q0",  r"veor \x, \x, q0",
        ".endm",
        ".macro norx_line r, x, y, z",
        r"norx_mix \x, \y, \z",
        r".if \r == 16", r"vrev32.16 \z, q1",
        ".else", r"vshr.u32 \z, q1, #\r", r"vshl.i32 q1, q1, #32 - \r", r"veor \z, \z, q1",
        ".endif",
        ".endm",
        // G, after which row a turns by `a` bytes and row c the other way. They do so while b rotates.
        ".macro norx_g a",
        "norx_line {rotation0}, q8, q9, q11", "norx_line {rotation1}, q10, q11, q9",
        "norx_line {rotation2}, q8, q9, q11", "norx_mix q10, q11, q9",
        r"vext.8 q8, q8, q8, #\a",
        "vshr.u32 q9, q1, #{rotation3}", "vshl.i32 q1, q1, #32 - {rotation3}",
        "vext.8 q11, q11, q11, #8", "veor q9, q9, q1", r"vext.8 q10, q10, q10, #16 - \a",
        ".endm",

        // With 64-bit words a row is two registers, which take turns.
        ".macro norx_wide_line r, x0, x1, y0, y1, z0, z1",
        r"vand q0, \x0, \y0",         r"vand q1, \x1, \y1",
        r"veor \x0, \x0, \y0",        r"veor \x1, \x1, \y1",
        "vshl.i64 q0, q0, #1",        "vshl.i64 q1, q1, #1",
        r"veor \x0, \x0, q0",         r"veor \x1, \x1, q1",
        r"veor q0, \z0, \x0",         r"veor q1, \z1, \x1",
        r"vshr.u64 \z0, q0, #\r",     r"vshr.u64 \z1, q1, #\r",
        r"vsli.64 \z0, q0, #64 - \r", r"vsli.64 \z1, q1, #64 - \r",
        ".endm",
        ".macro norx_wide_g a0, a1, b0, b1, c0, c1, d0, d1",
        r"norx_wide_line {rotation0}, \a0, \a1, \b0, \b1, \d0, \d1",
        r"norx_wide_line {rotation1}, \c0, \c1, \d0, \d1, \b0, \b1",
        r"norx_wide_line {rotation2}, \a0, \a1, \b0, \b1, \d0, \d1",
        r"norx_wide_line {rotation3}, \c0, \c1, \d0, \d1, \b0, \b1",
        ".endm",

        // Takes 16 bytes of the block into a register of the rate.
        ".macro norx_exchange rate",
        "vld1.8 {{q0}}, [r1]!",
        ".if {then} == {DECRYPT}",
        r"veor q1, \rate, q0", r"vmov \rate, q0", "vst1.8 {{q1}}, [r2]!",
        ".else",
        r"veor \rate, \rate, q0",
        ".if {then} == {ENCRYPT}", r"vst1.8 {{\rate}}, [r2]!", ".endif",
        ".endif",
        ".endm",

        "mov r12, r0",
        "vld1.8 {{q8, q9}}, [r12]!", "vld1.8 {{q10, q11}}, [r12]!",
        ".if {bits} == 64", "vld1.8 {{q12, q13}}, [r12]!", "vld1.8 {{q14, q15}}, [r12]", ".endif",
        "2:",
        "mov r12, #0",
        ".if {bits} == 64", "vmov d0, r4, r12", "veor d31, d31, d0",
        ".else",            "vmov d0, r12, r4", "veor d23, d23, d0",
        ".endif",
        "mov r12, r5",
        "3:",
        ".if {bits} == 64",
        neon_columns!("norx_wide_g"),
        neon_diagonals!("norx_wide_g"),
        ".else",
        "norx_g 12", "norx_g 4",
        ".endif",
        "subs r12, r12, #1",
        "bne 3b",
        ".if {then} != {NOTHING}",
        "norx_exchange q8", "norx_exchange q9", "norx_exchange q10",
        ".if {bits} == 64", "norx_exchange q11", "norx_exchange q12", "norx_exchange q13", ".endif",
        ".endif",
        "subs r3, r3, #1",
        "bne 2b",
        "vst1.8 {{q8, q9}}, [r0]!", "vst1.8 {{q10, q11}}, [r0]!",
        ".if {bits} == 64", "vst1.8 {{q12, q13}}, [r0]!", "vst1.8 {{q14, q15}}, [r0]", ".endif",

        ".irp name, mix, line, g, wide_line, wide_g, exchange", r".purgem norx_\name", ".endr",
        "pop {{r4, r5, pc}}",
        ],
        bits = const W::BITS,
        rotation0 = const W::ROTATIONS[0],
        rotation1 = const W::ROTATIONS[1],
        rotation2 = const W::ROTATIONS[2],
        rotation3 = const W::ROTATIONS[3],
        then = const THEN,
        NOTHING = const NOTHING,
        ENCRYPT = const ENCRYPT,
        DECRYPT = const DECRYPT,
    )
}
