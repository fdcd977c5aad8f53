//! Deoxys-BC with the AES instructions of 32-bit ARM.
#![allow(unsafe_code, unused_variables)]

use crate::primitive::bc::Schedule;
use crate::primitive::bc::tables::H_POWERS;
use aeadkit_common::cpu::{Block, Simd, Vector};

/// Encrypts, or decrypts, one block.
#[inline(always)]
pub fn crypt_one<S: Simd, V: Vector, const INVERSE: bool>(key: &Schedule, tweak: V, block: V) -> V {
    let mut blocks = [block];
    crypt::<S, V, 1, INVERSE>(key, tweak, &mut blocks);
    blocks[0]
}

/// Encrypts, or decrypts, 1, 2, 4 or 8 blocks. Block n has the tweak `first ^ n`.
#[inline(always)]
pub fn crypt<S: Simd, V: Vector, const N: usize, const INVERSE: bool>(
    key: &Schedule,
    first: V,
    blocks: &mut [V; N],
) {
    assert!(S::AES_ASSEMBLY && size_of::<V>() == 16 && N <= 8);
    let (rounds, keys) = (key.rounds(), key.keys().as_ptr());
    let start = if INVERSE { rounds } else { 0 };
    // SAFETY: the CPU has the instructions, any bytes are a valid vector, and both tables have rows
    // from 0 to `rounds`. The routine changes no register that the C ABI preserves.
    unsafe {
        let (key, h) = (keys.add(start), H_POWERS.as_ptr().add(start));
        routine::<N, INVERSE>(key, h, blocks.as_mut_ptr().cast(), rounds, &first.to_block());
    }
}

#[cfg_attr(target_arch = "arm", unsafe(naked))]
unsafe extern "C" fn routine<const N: usize, const INVERSE: bool>(
    key: *const Block,
    h: *const Block,
    blocks: *mut Block,
    rounds: usize,
    tweak: &Block,
) {
    // The blocks are in q8 to q15, and the tweak in q0. In each round q1 is the subtweakey, and q2
    // has a 1 where h has put the tweak's last byte. In Gray code's order, each block's subtweakey is
    // one XOR from the one before. The inverse takes InvMixColumns of the state and of the key.
    aeadkit_common::aes_asm!([
        "ldr r12, [sp]", "vld1.8 {{q0}}, [r12]", "mov r12, r2",
        ".irp n, 8,9,10,11,12,13,14,15", r".if \n < 8 + {blocks}", r"vld1.8 {{q\n}}, [r12]!", ".endif", ".endr",
        "2:", "vld1.8 {{q2}}, [r1]!", "vld1.8 {{q1}}, [r0]!",
        ".if {inverse}", "sub r0, #32", "sub r1, #32", ".endif",
        "vtbl.8 d6, {{d0, d1}}, d4", "vtbl.8 d7, {{d0, d1}}, d5", "veor q1, q1, q3",
        ".if {blocks} > 1", "vmov.i8 q3, #14", "vqsub.u8 q2, q2, q3", ".endif",
        "subs r3, #1", "bmi 3f",
        ".if {inverse}", "aesimc.8 q1, q1", "aesimc.8 q2, q2", ".endif",
        ".irp last, 0,1",
        ".irp n, 8,9,11,10,14,15,13,12", r".if \n < 8 + {blocks}",
        r".if \n == 11 || \n == 13", "vshl.i8 q3, q2, #1", "veor q1, q1, q3",
        r".elseif \n == 14", "vshl.i8 q3, q2, #2", "veor q1, q1, q3",
        r".elseif \n != 8", "veor q1, q1, q2",
        ".endif",
        r".if \last", r"veor q\n, q\n, q1",
        ".elseif {inverse}", r"aesimc.8 q\n, q\n", r"aesd.8 q\n, q1",
        ".else", r"aese.8 q\n, q1", r"aesmc.8 q\n, q\n",
        ".endif",
        ".endif", ".endr",
        r".if !\last", "b 2b", "3:", ".endif",
        ".endr",
        ".irp n, 8,9,10,11,12,13,14,15", r".if \n < 8 + {blocks}", r"vst1.8 {{q\n}}, [r2]!", ".endif", ".endr",
        "bx lr",
    ], blocks = const N, inverse = const INVERSE as u8)
}
