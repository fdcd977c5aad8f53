//! The masks and the mix in the NEON registers of 32-bit ARM. In general registers they would take
//! four times as many instructions as AES does.
//!
//! A routine returns by popping, since for some targets the assembler starts as ARMv4, which has no `bx`.
#![allow(unsafe_code, unused_variables)]

use aeadkit_common::cpu::{Block, Simd, Vector};
use aeadkit_common::mode::{Data, Io};
use aeadkit_common::neon_asm;
use aeadkit_common::secret::Secret;

/// What each byte gains, in a doubling, if the next byte's top bit was set.
const CARRIES: &Block = &[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0x87];

/// Doubles q0 into `$result`, with [`CARRIES`] in q3.
#[allow(unused_macros, reason = "only 32-bit ARM assembles the routines")]
macro_rules! double {
    ($result:literal) => {
        concat!(
            "vext.8 q10, q0, q0, #1\n vshr.s8 q10, q10, #7\n vand q10, q10, q3\n",
            "vadd.i8 q11, q0, q0\n veor ",
            $result,
            ", q10, q11"
        )
    };
}

/// Adds the masks that follow `mask`, which becomes the last of them. Returns the sums of the inputs and
/// of the outputs.
#[inline(always)]
pub fn add_masks<S: Simd>(mask: &mut S::V128, mut io: Io<'_>) -> [S::V128; 2] {
    assert!(S::NEON_ASSEMBLY && io.len() >= 16);
    let (mut state, count) = (Secret([mask.to_block(), [0; 16], [0; 16], *CARRIES]), io.len() / 16);
    let (input, output) = Data::pointers(&mut io);
    // SAFETY: the CPU has NEON, and both strings have `count` blocks, which is not zero. The routine
    // changes no register that the C ABI preserves.
    unsafe { masking::<S>(&mut state, input, output, count) };
    *mask = Vector::splat_block(&state[0]);
    [Vector::splat_block(&state[1]), Vector::splat_block(&state[2])]
}

#[cfg_attr(target_arch = "arm", unsafe(naked))]
#[allow(
    clippy::extra_unused_type_parameters,
    reason = "only a generic routine is left out where it is not called"
)]
unsafe extern "C" fn masking<S>(
    state: &mut [Block; 4],
    input: *const u8,
    output: *mut u8,
    count: usize,
) {
    neon_asm!([
        "push {{lr}}",
        "add r12, r0, #32",
        "vld1.8 {{q0, q1}}, [r0]",
        "vld1.8 {{q2, q3}}, [r12]",
        "2:",
        "vld1.8 {{q8}}, [r1]!",
        double!("q0"),
        "veor q1, q1, q8",
        "veor q8, q8, q0",
        "veor q2, q2, q8",
        "vst1.8 {{q8}}, [r2]!",
        "subs r3, #1",
        "bne 2b",
        "vst1.8 {{q0, q1}}, [r0]",
        "vst1.8 {{q2}}, [r12]",
        "pop {{pc}}",
    ])
}

/// ρ, or its inverse, on whole blocks in place.
#[inline(always)]
pub fn mix<S: Simd, const INVERSE: bool>(w: &mut S::V128, blocks: &mut [u8]) {
    assert!(S::NEON_ASSEMBLY && blocks.len() >= 16);
    let mut state = Secret(w.to_block());
    // SAFETY: as above.
    unsafe { mixing::<INVERSE>(&mut state, blocks.as_mut_ptr(), blocks.len() / 16, CARRIES) };
    *w = Vector::splat_block(&state);
}

#[cfg_attr(target_arch = "arm", unsafe(naked))]
unsafe extern "C" fn mixing<const INVERSE: bool>(
    w: &mut Block,
    blocks: *mut u8,
    count: usize,
    carries: &Block,
) {
    // W is in q0, and 2·W in q1. Either way, the next W takes one of them and the output the other.
    neon_asm!([
        "push {{lr}}", "vld1.8 {{q0}}, [r0]", "vld1.8 {{q3}}, [r3]",
        "2:", "vld1.8 {{q8}}, [r1]", double!("q1"),
        ".if {inverse}", "veor q0, q0, q8", "veor q9, q0, q1",
        ".else",         "veor q9, q8, q0", "veor q0, q8, q1", "veor q9, q9, q1",
        ".endif",
        "vst1.8 {{q9}}, [r1]!", "subs r2, #1", "bne 2b",
        "vst1.8 {{q0}}, [r0]", "pop {{pc}}",
    ], inverse = const INVERSE as u8)
}
