//! 32-bit ARM with NEON on stable Rust, which has no intrinsics for it.
//!
//! The vectors stay portable, and the kernels that gain most call assembly routines.
#![allow(unsafe_code)]

mod detect;

use super::{Integers, Portable, Simd};
use crate::cpu::rounds::Aes;
use crate::cpu::rounds::assembled::Assembled;

super::levels! {
    NeonAssemblyAes "neon-asm-aes" if detect::aes() => NeonAssembly<false>, NeonAssembly<true>;
    NeonAssembly "neon-asm" if detect::neon() => NeonAssembly<false>, Portable;
}

#[derive(Clone, Copy)]
pub struct NeonAssembly<const AES: bool>;

impl<const AES: bool> super::sealed::Token for NeonAssembly<AES> {}

impl<const AES: bool> Simd for NeonAssembly<AES> {
    type V128 = Integers<1>;
    type UpTo256 = Integers<1>;
    type Wide = Integers<1>;
    type Below = Portable;
    const REGISTERS: usize = 0;
    const NEON_ASSEMBLY: bool = true;
    const AES_ASSEMBLY: bool = AES;

    #[inline(always)]
    fn call<R, Body: FnOnce() -> R>(body: Body) -> R {
        Portable::call(body)
    }

    #[inline(always)]
    fn call_unwiped<R>(body: impl FnOnce() -> R) -> R {
        Self::call(body)
    }
}

impl Aes for NeonAssembly<false> {
    type Many = <Portable as Aes>::Many;
    type One = <Portable as Aes>::One;
    const HARDWARE: bool = false;
}

impl Aes for NeonAssembly<true> {
    type Many = Assembled<Self>;
    type One = Assembled<Self>;
    const HARDWARE: bool = false;
}
