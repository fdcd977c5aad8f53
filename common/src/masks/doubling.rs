//! Powering-up: multiplication by x in GF(2^b).

use super::{Mask, read_words, reduction, xor_words_into};
use crate::cpu::Bits;
use crate::cpu::target::{FREE_ROTATE, WIDE_WORDS};
use crate::secret::Secret;
use aead::array::Array;
use aead::consts::{U8, U16, U32, U64, U128};

/// Doubles an element whose least significant limb comes first. `tail` is x^b, reduced.
#[inline(always)]
fn double<const N: usize>(limbs: [u64; N], tail: u64) -> [u64; N] {
    crate::array!(i => match i {
        0 => limbs[0] << 1 ^ reduction(limbs[N - 1], tail),
        // Left in sight, the carry makes a double shift, which is slow on AMD's CPUs.
        _ if N > 8 && WIDE_WORDS && !FREE_ROTATE => (limbs[i] << 1).wrapping_add((limbs[i - 1] >> 63).hide()),
        _ => limbs[i] << 1 | limbs[i - 1] >> 63,
    })
}

/// Between the limbs and the little-endian words of a big-endian string, either way.
#[inline(always)]
fn reverse_bytes<const N: usize>(words: [u64; N]) -> [u64; N] {
    crate::array!(i => words[N - 1 - i].swap_bytes())
}

macro_rules! doublings {
    ($($(#[$doc:meta])* $name:ident: $size:ty, $limbs:literal limbs, tail $tail:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// A mask is a big-endian integer whose bit i is the coefficient of x^i, and a step
        /// doubles it. The polynomial is primitive.
        #[derive(Clone)]
        pub struct $name(Secret<[u64; $limbs]>);

        impl $name {
            /// The polynomial without its leading term.
            #[doc(hidden)]
            pub const TAIL: u64 = $tail;

            /// Starts at `base`.
            #[inline]
            pub fn new(base: &Array<u8, $size>) -> Self {
                Self(Secret(reverse_bytes(read_words(base))))
            }

            /// Multiplies by 3, which is x + 1.
            #[inline]
            pub fn times_3(&mut self) {
                let twice = double(*self.0, Self::TAIL);
                *self.0 = crate::array!(i => twice[i] ^ self.0[i]);
            }

            /// Multiplies by 7, which is x^2 + x + 1.
            #[inline]
            pub fn times_7(&mut self) {
                let once = *self.0;
                self.times_3();
                self.step();
                *self.0 = crate::array!(i => once[i] ^ self.0[i]);
            }

            /// One step, for a cipher whose masks are little-endian.
            #[doc(hidden)]
            #[inline(always)]
            pub fn double_le(bytes: &[u8; 8 * $limbs]) -> [u8; 8 * $limbs] {
                let mut doubled = [0; 8 * $limbs];
                xor_words_into(&double::<$limbs>(read_words(bytes), Self::TAIL), &mut doubled);
                doubled
            }
        }

        impl Mask for $name {
            type Size = $size;

            #[inline]
            fn step(&mut self) {
                *self.0 = double(*self.0, Self::TAIL);
            }

            #[inline]
            fn xor_into(&self, block: &mut Array<u8, $size>) {
                xor_words_into(&reverse_bytes(*self.0), block);
            }
        }

        crate::impl_named!($name);
    )*};
}

doublings! {
    /// Doubling modulo x^64 + x^4 + x^3 + x + 1.
    Double64: U8, 1 limbs, tail 0x1b;
    /// Doubling modulo x^128 + x^7 + x^2 + x + 1, as in OCB, CMAC and COLM. GCM and XTS order their
    /// bits differently.
    Double128: U16, 2 limbs, tail 0x87;
    /// Doubling modulo x^256 + x^10 + x^5 + x^2 + 1.
    Double256: U32, 4 limbs, tail 0x425;
    /// Doubling modulo x^512 + x^8 + x^5 + x^2 + 1.
    Double512: U64, 8 limbs, tail 0x125;
    /// Doubling modulo x^1024 + x^23 + x^22 + x^9 + 1.
    Double1024: U128, 16 limbs, tail 0xc0_0201;
}
