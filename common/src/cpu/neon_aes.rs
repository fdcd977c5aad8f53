//! The AES extension, for AArch64 and for 32-bit ARM.

use super::Cpu;
use super::instructions::{aesd, aese, aesimc, aesmc};
use super::vector::Q;
use crate::cpu::rounds::ByteRounds;
use core::marker::PhantomData;

macro_rules! aes {
    ($instructions:expr) => {{
        assert!(C::AES);
        // SAFETY: the CPU has the features of `C`, and the AES extension is among them.
        Q(unsafe { $instructions }, PhantomData)
    }};
}

/// AESE and AESD add their key first. Given a zero there, LLVM moves a preceding XOR into it.
impl<C: Cpu> ByteRounds for Q<C> {
    type Cpu = C;
    type Vector = Self;
    const INSTRUCTIONS: bool = true;
    const KEY_FIRST: bool = true;

    #[inline(always)]
    fn forward(state: Self, key: Self) -> Self {
        aes!(aesmc(aese(state.0))) ^ key
    }

    #[inline(always)]
    fn forward_last(state: Self, key: Self) -> Self {
        aes!(aese(state.0)) ^ key
    }

    #[inline(always)]
    fn backward(state: Self, key: Self) -> Self {
        aes!(aesimc(aesd(state.0))) ^ key
    }

    #[inline(always)]
    fn backward_last(state: Self, key: Self) -> Self {
        aes!(aesd(state.0)) ^ key
    }

    #[inline(always)]
    fn inverse_mix_columns(state: Self) -> Self {
        aes!(aesimc(state.0))
    }
}
