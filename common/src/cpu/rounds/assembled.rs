//! Single rounds with the AES instructions of 32-bit ARM, which stable Rust reaches only through assembly.
//!
//! Each round passes its block through memory, so only the key schedule uses them.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "arm"), allow(unused_variables))]

use super::ByteRounds;
use crate::cpu::{Block, Integers, Simd, Vector};
use core::marker::PhantomData;

pub struct Assembled<S>(PhantomData<S>);

#[cfg_attr(target_arch = "arm", unsafe(naked))]
unsafe extern "C" fn steps<const INVERSE: bool, const SUBSTITUTES: bool, const MIXES: bool>(
    block: &mut Block,
) {
    crate::aes_asm!([
        "vld1.8 {{q0}}, [r0]", "vmov.i8 q1, #0",
        ".if {substitutes}", ".if {inverse}", "aesd.8 q0, q1", ".else", "aese.8 q0, q1", ".endif", ".endif",
        ".if {mixes}", ".if {inverse}", "aesimc.8 q0, q0", ".else", "aesmc.8 q0, q0", ".endif", ".endif",
        "vst1.8 {{q0}}, [r0]", "bx lr",
    ], inverse = const INVERSE as u8, substitutes = const SUBSTITUTES as u8, mixes = const MIXES as u8)
}

impl<S: Simd> Assembled<S> {
    #[inline(always)]
    fn take<const INVERSE: bool, const SUBSTITUTES: bool, const MIXES: bool>(
        state: Integers<1>,
    ) -> Integers<1> {
        assert!(S::AES_ASSEMBLY);
        let mut block = state.to_block();
        // SAFETY: the CPU has the instructions, and the routine changes only the block, q0 and q1.
        unsafe { steps::<INVERSE, SUBSTITUTES, MIXES>(&mut block) };
        Vector::splat_block(&block)
    }
}

impl<S: Simd> ByteRounds for Assembled<S> {
    type Cpu = S;
    type Vector = Integers<1>;
    const INSTRUCTIONS: bool = false;

    fn forward(state: Integers<1>, key: Integers<1>) -> Integers<1> {
        Self::take::<false, true, true>(state) ^ key
    }

    fn forward_last(state: Integers<1>, key: Integers<1>) -> Integers<1> {
        Self::take::<false, true, false>(state) ^ key
    }

    fn backward(state: Integers<1>, key: Integers<1>) -> Integers<1> {
        Self::take::<true, true, true>(state) ^ key
    }

    fn backward_last(state: Integers<1>, key: Integers<1>) -> Integers<1> {
        Self::take::<true, true, false>(state) ^ key
    }

    fn inverse_mix_columns(state: Integers<1>) -> Integers<1> {
        Self::take::<true, false, true>(state)
    }
}
