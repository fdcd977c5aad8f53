//! 32-bit ARM with NEON on stable Rust, which has no intrinsics for it.
//!
//! The vectors stay portable, and the kernels that gain most call assembly routines.
#![allow(unsafe_code)]

use super::{Integers, Portable, Simd};
use crate::internal::aes::Aes;
use core::ffi::c_ulong;

super::levels! {
    NeonAssembly "neon-asm" if has_neon() => NeonAssembly, Portable;
}

#[inline]
fn has_neon() -> bool {
    const AT_HWCAP: c_ulong = 16;
    const HWCAP_NEON: c_ulong = 1 << 12;
    // SAFETY: every C library of Linux and Android has this function, and it only reads a table.
    unsafe extern "C" {
        safe fn getauxval(kind: c_ulong) -> c_ulong;
    }
    getauxval(AT_HWCAP) & HWCAP_NEON != 0
}

#[derive(Clone, Copy)]
pub struct NeonAssembly;

impl super::sealed::Token for NeonAssembly {}

impl Simd for NeonAssembly {
    type V128 = Integers<1>;
    type UpTo256 = Integers<1>;
    type Wide = Integers<1>;
    type Below = Portable;
    const REGISTERS: usize = 0;
    const NEON_ASSEMBLY: bool = true;

    #[inline(always)]
    fn call<R>(body: impl FnOnce() -> R) -> R {
        Portable::call(body)
    }
}

impl Aes for NeonAssembly {
    type Many = <Portable as Aes>::Many;
    type One = <Portable as Aes>::One;
    const HARDWARE: bool = false;
}
