//! AArch64: its levels, their tokens and their detection.
#![allow(unsafe_code)]

#[path = "../neon_aes.rs"]
mod aes;
mod detect;
mod instructions;
#[path = "../neon.rs"]
mod vector;

use super::{Portable, Simd};
use crate::cpu::rounds::Aes;
use crate::cpu::rounds::shuffled::Shuffled;
use vector::Q;

super::levels! {
    NeonSha3Aes "neon-sha3-aes" if detect::aes() && detect::sha3() => NeonSha3Aes, NeonSha3Aes;
    NeonAes "neon-aes" if detect::aes() => Neon, NeonAes;
    Neon "neon" if true => Neon, Neon;
}

/// A token. `Simd::TERNARY` says whether it has the SHA3 extension.
pub trait Cpu: Simd {
    const AES: bool;
}

macro_rules! tokens {
    ($($token:ident above $below:ident: aes $aes:literal, sha3 $sha3:literal, $($enable:literal)+;)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $token;

        impl Cpu for $token {
            const AES: bool = $aes;
        }

        impl super::sealed::Token for $token {}

        impl Simd for $token {
            type V128 = Q<Self>;
            type UpTo256 = Q<Self>;
            type Wide = Q<Self>;
            type Below = $below;
            const REGISTERS: usize = 32;
            const TERNARY: bool = $sha3;
            const SLOW_TERNARY: bool = $sha3;

            super::subroutines!(has_avx2: false, features: $($enable)+);
        }
    )*};
}

tokens! {
    Neon above Portable: aes false, sha3 false, "neon";
    NeonAes above Neon: aes true, sha3 false, "neon" "aes";
    NeonSha3Aes above NeonAes: aes true, sha3 true, "neon" "aes" "sha3";
}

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
