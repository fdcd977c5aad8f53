//! AES-NI and VAES.

use super::vector::Register;
use super::*;
use crate::cpu::Vector;
use crate::cpu::rounds::shuffled::Shuffled;
use crate::cpu::rounds::{Aes, ByteRounds};
use crate::secret::Zero;
use core::arch::x86_64::_mm_aesimc_si128;
use instructions::Instructions;

macro_rules! aes_levels {
    ($($token:ident: $register:ident;)*) => {$(
        impl Aes for $token {
            type Many = $register<Self>;
            type One = Xmm<Self>;
            const HARDWARE: bool = true;
            // Only VAES has an encoding for registers 16 to 31.
            const ROUND_REGISTERS: usize = if Self::FEATURES & VAES == 0 { 16 } else { Self::REGISTERS };
        }
    )*};
}

aes_levels! {
    Ssse3AesNi: Xmm;
    Avx2AesNi: Xmm;
    Avx512AesNi: Xmm;
    Avx2Vaes: Ymm;
    Avx512Vaes: Zmm;
}

impl Aes for Ssse3 {
    type Many = Shuffled<Self>;
    type One = Shuffled<Self>;
    const HARDWARE: bool = false;
}

impl Aes for Avx2 {
    type Many = Shuffled<Self, Ymm<Self>>;
    type One = Shuffled<Self>;
    const HARDWARE: bool = false;
}

impl<R: Copy + 'static, C: Cpu> ByteRounds for Reg<R, C>
where
    Self: Register<C>,
{
    type Cpu = C;
    type Vector = Self;
    const INSTRUCTIONS: bool = true;

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn forward(state: Self, key: Self) -> Self {
        Self::aesenc(state, key)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn forward_last(state: Self, key: Self) -> Self {
        Self::aesenclast(state, key)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn backward(state: Self, key: Self) -> Self {
        Self::aesdec(state, key)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn backward_last(state: Self, key: Self) -> Self {
        Self::aesdeclast(state, key)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn inverse_mix_columns(state: Self) -> Self {
        if Self::LANES > 1 {
            // There is no wide `aesimc`. These two rounds undo each other, except for InvMixColumns.
            return Self::aesdec(Self::aesenclast(state, Self::zeroed()), Self::zeroed());
        }
        assert!(C::FEATURES & AESNI != 0);
        // SAFETY: the CPU has the features of `C`, and AES-NI is among them.
        Self::splat(Reg(unsafe { _mm_aesimc_si128(state.lane(0).0) }, PhantomData))
    }
}
