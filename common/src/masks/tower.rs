//! Word-based powering-up, after Chakraborty and Sarkar.

use super::{Mask, reduction};
use crate::cpu::Word;
use crate::secret::Secret;
use aead::array::Array;
use aead::consts::U16;

/// Multiplies by z modulo z^N + z^`tap` + z + a, where `x` has N words and a doubles one modulo `rho`.
#[inline(always)]
fn times_z<W: Word>(x: u128, rho: W, tap: u32) -> u128 {
    let widen = |word: W| u128::from(Into::<u64>::into(word));
    let top = W::truncate((x >> (128 - W::BITS)) as u64);
    let (times_a, top) = (widen(top.shl(1) ^ reduction(top, rho)), widen(top));
    x << W::BITS ^ top << (tap * W::BITS) ^ top << W::BITS ^ times_a
}

macro_rules! towers {
    ($($(#[$doc:meta])* $name:ident: $word:ty, rho $rho:literal, tap $tap:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// A mask is a polynomial in z, as little-endian words with the constant term first. A step
        /// multiplies it by z, and has period 2^128 - 1. No other software is known to share this
        /// layout.
        #[derive(Clone)]
        pub struct $name(Secret<u128>);

        impl $name {
            /// Starts at `base`.
            #[inline]
            pub fn new(base: &Array<u8, U16>) -> Self {
                Self(Secret(u128::from_le_bytes(base.0)))
            }
        }

        impl Mask for $name {
            type Size = U16;

            #[inline]
            fn step(&mut self) {
                *self.0 = times_z::<$word>(*self.0, $rho, $tap);
            }

            #[inline]
            fn xor_into(&self, block: &mut Array<u8, U16>) {
                block.0 = (u128::from_le_bytes(block.0) ^ *self.0).to_le_bytes();
            }
        }

        crate::impl_named!($name);
    )*};
}

towers! {
    /// Powering-up modulo z^16 + z^7 + z + a, over bytes modulo a^8 + a^7 + a^3 + a^2 + 1.
    Tower128w8: u8, rho 0x8d, tap 7;
    /// Powering-up modulo z^8 + z^3 + z + a, over words modulo a^16 + a^10 + a^9 + a^6 + 1.
    Tower128w16: u16, rho 0x641, tap 3;
    /// Powering-up modulo z^4 + z^3 + z + a, over words modulo a^32 + a^27 + a^25 + a^5 + 1.
    Tower128w32: u32, rho 0x0a00_0021, tap 3;
}
