//! 32-bit ARM with NEON on nightly Rust, whose intrinsics give every kernel vectors.
#![allow(unsafe_code)]

#[path = "../neon_aes.rs"]
mod aes;
mod instructions;
#[path = "../neon.rs"]
mod vector;

use super::{Portable, Simd};
use crate::cpu::rounds::Aes;
use crate::cpu::rounds::shuffled::Shuffled;
use vector::Q;

#[cfg(any(target_os = "linux", target_os = "android"))]
mod detect;

#[cfg(not(any(target_os = "linux", target_os = "android")))]
mod detect {
    pub fn aes() -> bool {
        cfg!(target_feature = "aes")
    }
}

super::levels! {
    NeonAes "neon-aes" if detect::aes() => Neon<false>, Neon<true>;
    Neon "neon" if true => Neon<false>, Neon<false>;
}

/// A token.
pub trait Cpu: Simd {
    const AES: bool;
}

#[derive(Clone, Copy)]
pub struct Neon<const AES: bool>;

impl<const AES: bool> Cpu for Neon<AES> {
    const AES: bool = AES;
}

impl<const AES: bool> super::sealed::Token for Neon<AES> {}

impl<const AES: bool> Simd for Neon<AES> {
    type V128 = Q<Self>;
    type UpTo256 = Q<Self>;
    type Wide = Q<Self>;
    type Below = Portable;
    const REGISTERS: usize = 16;
    const NEON_ASSEMBLY: bool = true;

    #[inline(always)]
    fn call<R, Body: FnOnce() -> R>(body: Body) -> R {
        #[target_feature(enable = "neon,v8,aes")]
        #[inline(never)]
        fn with_aes<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: code runs with the token that has AES only once that was detected.
        if const { AES } { unsafe { with_aes(body) } } else { Portable::call(body) }
    }

    #[inline(always)]
    fn call_unwiped<R>(body: impl FnOnce() -> R) -> R {
        Self::call(body)
    }
}

impl Aes for Neon<false> {
    type Many = Shuffled<Self>;
    type One = Shuffled<Self>;
    const HARDWARE: bool = false;
}

impl Aes for Neon<true> {
    type Many = Q<Self>;
    type One = Q<Self>;
    const HARDWARE: bool = true;
}
