//! AES-128 with the instructions of 32-bit ARM, which stable Rust reaches only through assembly.
//!
//! Blocks must cross to the vector registers through memory, so a routine runs the whole cipher.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "arm"), allow(unused_variables))]

use crate::cpu::{Block, Simd};

/// Encrypts, or decrypts, up to eight blocks side by side. Both take the keys of the cipher itself.
#[inline(always)]
pub fn aes128<S: Simd, K, const N: usize, const INVERSE: bool>(
    keys: &[K; 11],
    blocks: &mut [Block; N],
) {
    assert!(S::AES_ASSEMBLY && size_of::<K>() == 16 && N <= 8);
    // SAFETY: the CPU has the instructions. The routine touches only those keys and blocks, and
    // changes no register that the C ABI preserves.
    unsafe { cipher::<N, INVERSE>(keys.as_ptr().cast(), blocks) }
}

#[cfg_attr(target_arch = "arm", unsafe(naked))]
unsafe extern "C" fn cipher<const N: usize, const INVERSE: bool>(
    keys: *const Block,
    blocks: &mut [Block; N],
) {
    // The blocks are in q8 to q15, and the round key in q0. The inverse reads its keys backwards.
    crate::aes_asm!([
        "mov r2, r1",
        ".irp n, 8,9,10,11,12,13,14,15", r".if \n < 8 + {blocks}", r"vld1.8 {{q\n}}, [r2]!", ".endif", ".endr",
        ".if {inverse}", "add r0, #160", "mvn r2, #15", ".else", "mov r2, #16", ".endif",
        ".irp round, 1,2,3,4,5,6,7,8,9,10",
        "vld1.8 {{q0}}, [r0], r2",
        r".if {inverse} && \round > 1", "aesimc.8 q0, q0", ".endif",
        ".irp n, 8,9,10,11,12,13,14,15", r".if \n < 8 + {blocks}",
        ".if {inverse}", r"aesd.8 q\n, q0", r".if \round < 10", r"aesimc.8 q\n, q\n", ".endif",
        ".else",         r"aese.8 q\n, q0", r".if \round < 10", r"aesmc.8 q\n, q\n", ".endif",
        ".endif",
        ".endif", ".endr",
        ".endr",
        "vld1.8 {{q0}}, [r0]",
        ".irp n, 8,9,10,11,12,13,14,15", r".if \n < 8 + {blocks}",
        r"veor q\n, q\n, q0", r"vst1.8 {{q\n}}, [r1]!",
        ".endif", ".endr",
        "bx lr",
    ], blocks = const N, inverse = const INVERSE as u8)
}
