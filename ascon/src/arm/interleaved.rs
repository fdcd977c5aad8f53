//! The interleaved permutation in ARM or Thumb-2 instructions.
//!
//! A round fits the fourteen registers only in one careful order. The compiler does not find it,
//! and spends a third of its instructions on the stack.

use crate::primitive::{Interleaved, State};
use aeadkit_common::cpu::target::ARM_ASSEMBLY;

/// Applies the last `rounds` of the twelve rounds.
#[inline(always)]
pub fn last_rounds(state: &mut State<Interleaved>, rounds: usize) {
    assert!(ARM_ASSEMBLY && matches!(rounds, 6 | 8 | 12));
    let constants = const { &Interleaved::CONSTANTS }[12 - rounds..].as_ptr_range();
    // SAFETY: the range has an even number of constants and is not empty, and any bits are a word.
    unsafe { pairs_of_rounds(state, constants.start, constants.end) }
}

/// It is generic so that it is only assembled for a target that calls it.
#[cfg_attr(target_arch = "arm", unsafe(naked))]
unsafe extern "C" fn pairs_of_rounds<T>(state: &mut State<T>, first: *const T, end: *const T) {
    aeadkit_common::arm_asm!(
        // This is `small_sbox` on one half. It leaves y1 in b, y2 in x4
        // and y4 in x2.
        ".macro ascon_sbox x0, x1, x2, x3, x4, a, b",
        r"eor \x2, \x2, \x1",
        r"bic \b, \x3, \x2",
        r"eor \a, \x3, \x4", // u, and e in a
        r"orr \x3, \x0, \a",
        r"eor \x3, \x3, \x2",
        r"eor \x0, \x0, \x4", // y3, g
        r"and \x4, \x4, \a",
        r"eor \x4, \x4, \x2", // y2
        r"orr \x2, \x2, \x1",
        r"eor \x2, \x2, \x0",
        r"eor \b, \b, \x2", // t, y1
        r"orr \x2, \x2, \x1",
        r"bic \x1, \x1, \x0",
        r"eor \x0, \x2, \a",
        r"eor \x2, \x1, \a", // y0, y4
        ".endm",
        // `(even, odd) = (base_even, base_odd) ^ ((e, o) >>> count)`, the odd half first.
        ".macro ascon_add_rotated even, odd, base_even, base_odd, e, o, count",
        r".if \count == 1",
        r"eor \odd, \base_odd, \e, ror #1",
        r"eor \even, \base_even, \o",
        r".elseif \count % 2",
        r"eor \odd, \base_odd, \e, ror #\count / 2 + 1",
        r"eor \even, \base_even, \o, ror #\count / 2",
        ".else",
        r"eor \odd, \base_odd, \o, ror #\count / 2",
        r"eor \even, \base_even, \e, ror #\count / 2",
        ".endif",
        ".endm",
        // The linear layer of `nested_round` on one word, in place.
        ".macro ascon_diffuse e, o, a, b",
        r"ascon_add_rotated r12, lr, \e, \o, \e, \o, (\b-\a)",
        r"ascon_add_rotated \e, \o, \e, \o, r12, lr, \a",
        ".endm",
        // The state is in r2 to r11. A round exchanges the registers of x2 and x4.
        ".macro ascon_round x2e, x2o, x4e, x4o",
        "ldm r1!, {{r12, lr}}",
        r"eor \x2e, \x2e, r12",
        r"eor \x2o, \x2o, lr",
        r"ascon_sbox r2, r4, \x2e, r8, \x4e, r12, lr",
        r"ascon_sbox r3, r5, \x2o, r9, \x4o, r12, r4",
        // y1 is in (lr, r4), and its linear layer, with 39 and 61, moves it back to (r4, r5).
        "ascon_add_rotated r5, r12, lr, r4, lr, r4, 22",
        "ascon_add_rotated r4, r5, lr, r4, r5, r12, 39",
        "ascon_diffuse r2, r3, 19, 28",
        r"ascon_diffuse \x4e, \x4o, 1, 6",
        "ascon_diffuse r8, r9, 10, 17",
        r"ascon_diffuse \x2e, \x2o, 7, 41",
        ".endm",
        "push {{r0, r4-r11, lr}}",
        "mov r12, r0",
        "mov r0, r2",
        "ldm r12, {{r2-r11}}",
        "2:",
        "ascon_round r6, r7, r10, r11",
        "ascon_round r10, r11, r6, r7",
        "cmp r1, r0",
        "bne 2b",
        "pop {{r0}}",
        "stm r0, {{r2-r11}}",
        "pop {{r4-r11, pc}}",
        ".irp name, sbox, add_rotated, diffuse, round",
        r".purgem ascon_\name",
        ".endr",
    )
}
