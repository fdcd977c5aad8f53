//! The AES extension.

use super::instructions::{aesd, aese, aesimc, aesmc};
use super::{Cpu, Neon, NeonAes, NeonSha3Aes, vector::Q};
use crate::internal::aes::{Aes, ByteRounds, Shuffled};
use core::marker::PhantomData;

impl Aes for NeonSha3Aes {
    type Many = Q<Self>;
    type One = Q<Self>;
    const HARDWARE: bool = true;
}

impl Aes for NeonAes {
    type Many = Q<Self>;
    type One = Q<Self>;
    const HARDWARE: bool = true;
}

impl Aes for Neon {
    type Many = Shuffled<Self>;
    type One = Shuffled<Self>;
    const HARDWARE: bool = false;
}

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
