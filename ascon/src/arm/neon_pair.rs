//! The sponge's loop on two states in the NEON registers of 32-bit ARM: q8 to q12 hold x0 to x4 of both.

use crate::primitive::{CONSTANTS, Format, State};
use aeadkit_common::cpu::Simd;
use aeadkit_common::mode::Data;

/// Takes blocks off both strings while both have one, with a permutation after each.
#[inline(always)]
pub fn blocks_of_pair<S: Simd, F: Format, D: Data, const DECRYPT: bool>(
    states: &mut [State<u64>; 2],
    strings: &mut [D; 2],
) {
    assert!(S::NEON_ASSEMBLY && matches!(F::ROUNDS, 1..=12) && matches!(F::RATE, 8 | 16));
    let count = strings[0].input().len().min(strings[1].input().len()) / F::RATE;
    if count == 0 {
        return;
    }
    let pointers = strings.each_mut().map(|string| {
        let (input, output) = string.pointers();
        [input.cast_mut(), output]
    });
    // SAFETY: the CPU has NEON. Each input has `count` blocks, and so has any output. The routine
    // restores the vector registers that the C ABI preserves.
    unsafe {
        routine::<F, D, DECRYPT>(states, &pointers, const { &CONSTANTS }.as_ptr_range().end, count)
    };
    strings.iter_mut().for_each(|string| string.skip(count * F::RATE));
}

#[cfg_attr(target_arch = "arm", unsafe(naked))]
unsafe extern "C" fn routine<F: Format, D: Data, const DECRYPT: bool>(
    states: &mut [State<u64>; 2],
    inputs_and_outputs: &[[*mut u8; 2]; 2],
    end_of_constants: *const u64,
    count: usize,
) {
    aeadkit_common::neon_asm!([
        // Loads or stores both states.
        ".macro ascon_states move",
        r"\move d16, [r0]",      r"\move d18, [r0, #8]",  r"\move d20, [r0, #16]",
        r"\move d22, [r0, #24]", r"\move d24, [r0, #32]",
        r"\move d17, [r0, #40]", r"\move d19, [r0, #48]", r"\move d21, [r0, #56]",
        r"\move d23, [r0, #64]", r"\move d25, [r0, #72]",
        ".endm",
        // Takes a word of each input into x. The input goes to q0 and the output to q1.
        ".macro ascon_exchange x",
        "vld1.8 {{d0}}, [r4]!", "vld1.8 {{d1}}, [r6]!",
        ".if {big_endian}", "vrev64.8 q0, q0", ".endif",
        r"veor q1, \x, q0", r"vmov \x, q{ciphertext}",
        ".if {writable}",
        ".if {big_endian}", "vrev64.8 q1, q1", ".endif",
        "vst1.8 {{d2}}, [r5]!", "vst1.8 {{d3}}, [r7]!",
        ".endif",
        ".endm",
        // One of the four stages of `x ^= (x >>> a) ^ (x >>> b)`, by way of s and t.
        ".macro ascon_diffuse stage, x, a, b, s, t",
        r".if \stage == 0",     r"vshr.u64 \s, \x, #\a",     r"vshr.u64 \t, \x, #\b",
        r".elseif \stage == 1", r"vsli.64 \s, \x, #64 - \a", r"vsli.64 \t, \x, #64 - \b",
        r".elseif \stage == 2", r"veor \x, \x, \s",
        ".else",                r"veor \x, \x, \t",
        ".endif",
        ".endm",

        "push {{r4-r7, lr}}", "vpush {{d8-d13}}",
        "ldm r1, {{r4-r7}}",
        "ascon_states vldr",
        "2:",
        "ascon_exchange q8",
        ".if {rate} == 16", "ascon_exchange q9", ".endif",
        "sub r1, r2, #8 * {rounds}",
        "3:",
        "vld1.64 {{d0}}, [r1]!",
        // This is `small_sbox`, with e, g, u and t in q1 to q4.
        "veor q1, q11, q12",  "veor q2, q8, q12",
        "veor d20, d20, d0",  "veor d21, d21, d0",  "vbic q5, q12, q11",  "vbic q12, q9, q2",
        "vorr q4, q9, q10",   "veor q3, q9, q10",   "vorr q6, q8, q1",    "veor q12, q12, q1",
        "veor q4, q4, q2",    "veor q10, q5, q3",   "vbic q0, q11, q3",   "veor q11, q6, q3",
        "vorr q8, q9, q4",    "veor q9, q4, q0",    "veor q8, q8, q1",
        ".irp stage, 0, 1, 2, 3",
        r"ascon_diffuse \stage, q12, 7, 41, q0, q1",
        r"ascon_diffuse \stage, q10, 1, 6, q2, q3",
        r"ascon_diffuse \stage, q11, 10, 17, q4, q5",
        r"ascon_diffuse \stage, q8, 19, 28, q6, q13",
        r"ascon_diffuse \stage, q9, 61, 39, q14, q15",
        ".endr",
        "cmp r1, r2",
        "bne 3b",
        "subs r3, r3, #1",
        "bne 2b",
        "ascon_states vstr",
        "vpop {{d8-d13}}", "pop {{r4-r7, pc}}",

        ".irp name, states, exchange, diffuse", r".purgem ascon_\name", ".endr",
        ],
        rate = const F::RATE,
        rounds = const F::ROUNDS,
        big_endian = const F::BIG_ENDIAN as u8,
        writable = const D::WRITABLE as u8,
        ciphertext = const if DECRYPT { 0 } else { 1 },
    )
}
