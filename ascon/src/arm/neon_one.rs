//! The sponge's loop in the NEON registers of 32-bit ARM, which hold a 64-bit word each.

use crate::primitive::{CONSTANTS, Format, State};
use aeadkit_common::cpu::Simd;
use aeadkit_common::mode::Data;

/// Takes in the whole blocks of `data`, with a permutation after each.
#[inline(always)]
pub fn blocks<S: Simd, F: Format, D: Data, const DECRYPT: bool>(x: &mut State<u64>, mut data: D) {
    assert!(S::NEON_ASSEMBLY && F::ROUNDS.is_multiple_of(2) && matches!(F::RATE, 8 | 16));
    let count = data.input().len() / F::RATE;
    if count == 0 {
        return;
    }
    let (input, output) = data.pointers();
    // Words that end a step alike share a q register: q0 is (x0, x3), q1 is (x4, x2), d4 is x1.
    // SAFETY: the CPU has NEON. The loop reads `count` blocks of the input, and writes as many only
    // if there is an output. It changes no vector register that the C ABI preserves.
    unsafe {
        routine::<F, D, DECRYPT>(x, input, output, count, const { &CONSTANTS }.as_ptr_range().end)
    };
}

#[cfg_attr(target_arch = "arm", unsafe(naked))]
unsafe extern "C" fn routine<F: Format, D: Data, const DECRYPT: bool>(
    x: &mut State<u64>,
    input: *const u8,
    output: *mut u8,
    count: usize,
    end_of_constants: *const u64,
) {
    aeadkit_common::neon_asm!([
        "push {{r4, r5, lr}}", "ldr r5, [sp, #12]",
        "vldr d0, [r0]", "vldr d4, [r0, #8]", "vldr d3, [r0, #16]",
        "vldr d1, [r0, #24]", "vldr d2, [r0, #32]",
        // The counts that rotate x4 by 41 and x2 by 6. A negative one shifts to the right.
        "vmov.i8 d28, #256 - 41", "vmov.i8 d29, #256 - 6", "vmov.i8 d30, #23", "vmov.i8 d31, #58",
        "2:",
        // The input goes to q8 and the output to q9.
        ".if {rate} == 8",  "vld1.8 {{d16}}, [r1]!",
        ".else",            "vld1.8 {{d16, d17}}, [r1]!",
        ".endif",
        ".if {big_endian}", "vrev64.8 q8, q8", ".endif",
        "veor d18, d0, d16",
        "vmov d0, d{ciphertext}",
        ".if {rate} == 16", "veor d19, d4, d17", "vmov d4, d{ciphertext_high}", ".endif",
        ".if {writable}",
        ".if {big_endian}", "vrev64.8 q9, q9", ".endif",
        ".if {rate} == 8",  "vst1.8 {{d18}}, [r2]!",
        ".else",            "vst1.8 {{d18, d19}}, [r2]!",
        ".endif",
        ".endif",

        "sub r4, r5, #8 * {rounds}",
        "3:",
        "vld1.64 {{d6, d7}}, [r4]!",
        ".irp constant, d6, d7",
        // This is `small_sbox`, with (e, u) in q8, g in d18 and t in d19.
        "veor d3, d3, \\constant", "veor d18, d0, d2",  "veor d16, d1, d2",  "vbic d23, d2, d1",
        "vorr d19, d4, d3",        "veor d17, d4, d3",  "vorr d21, d0, d16", "vbic d22, d4, d18",
        "veor d19, d19, d18",      "vbic d5, d1, d17",  "vorr d20, d4, d19",
        "veor q1, q8, q11",        "veor q0, q8, q10",  "veor d4, d19, d5",
        // The linear layer. Shifts of q registers take small cores twice as long, so there are only
        // the two that relieve the single shifter of a Cortex-A57.
        "vshr.u64 d18, d2, #7",  "vshr.u64 d19, d3, #1",  "vshr.u64 d16, d0, #19",
        "vshr.u64 d17, d1, #10", "vshr.u64 d5, d4, #61",
        "vsli.64 d18, d2, #57",  "vsli.64 d19, d3, #63",  "vsli.64 d16, d0, #45",
        "vsli.64 d17, d1, #54",  "vsli.64 d5, d4, #3",
        "vshl.u64 q11, q1, q14", "vshl.u64 q13, q1, q15",
        "vshr.u64 d20, d0, #28", "vshr.u64 d21, d1, #17", "vshr.u64 d24, d4, #39",
        "vsli.64 d20, d0, #36",  "vsli.64 d21, d1, #47",  "vsli.64 d24, d4, #25",
        "veor q11, q11, q13",
        "veor q1, q1, q9",       "veor q0, q0, q8",       "veor d4, d4, d5",
        "veor q1, q1, q11",      "veor q0, q0, q10",      "veor d4, d4, d24",
        ".endr",
        "cmp r4, r5",
        "bne 3b",

        "subs r3, r3, #1",
        "bne 2b",
        "vstr d0, [r0]", "vstr d4, [r0, #8]", "vstr d3, [r0, #16]",
        "vstr d1, [r0, #24]", "vstr d2, [r0, #32]",
        "pop {{r4, r5, pc}}",
        ],
        rate = const F::RATE,
        rounds = const F::ROUNDS,
        big_endian = const F::BIG_ENDIAN as u8,
        writable = const D::WRITABLE as u8,
        ciphertext = const if DECRYPT { 16 } else { 18 },
        ciphertext_high = const if DECRYPT { 17 } else { 19 },
    )
}
