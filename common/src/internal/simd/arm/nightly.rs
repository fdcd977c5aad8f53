//! 32-bit ARM with NEON on nightly Rust, whose intrinsics give every kernel vectors.
#![allow(unsafe_code)]

mod instructions;
#[path = "../neon.rs"]
mod vector;

use super::{Portable, Simd};
use crate::internal::aes::{Aes, Shuffled};
use vector::Q;

super::levels! {
    Neon "neon" if true => Neon, Neon;
}

/// A token.
pub trait Cpu: Simd {}

#[derive(Clone, Copy)]
pub struct Neon;

impl Cpu for Neon {}

impl super::sealed::Token for Neon {}

impl Simd for Neon {
    type V128 = Q<Self>;
    type UpTo256 = Q<Self>;
    type Wide = Q<Self>;
    type Below = Portable;
    const REGISTERS: usize = 16;
    const NEON_ASSEMBLY: bool = true;

    #[inline(always)]
    fn call<R>(body: impl FnOnce() -> R) -> R {
        Portable::call(body)
    }
}

impl Aes for Neon {
    type Many = Shuffled<Self>;
    type One = Shuffled<Self>;
    const HARDWARE: bool = false;
}
