//! A word of the state in one register, and the choice among the ways to hold it.

use crate::permutation::StateWord;
use aeadkit_common::internal::simd::{Bits, Packed, Simd, Vector, Words};
use aeadkit_common::internal::target::{FREE_ROTATE, WIDE_WORDS};

impl StateWord for u64 {
    #[inline(always)]
    fn new(word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn get(self) -> u64 {
        self
    }

    #[inline(always)]
    fn diffuse(self, a: u32, b: u32) -> Self {
        if FREE_ROTATE && WIDE_WORDS {
            // Two instructions, as each XOR rotates its operand.
            self ^ (self ^ self.rotate_right((64 + b - a) % 64)).rotate_right(a)
        } else {
            self ^ self.rotate_right(a) ^ self.rotate_right(b)
        }
    }
}

impl<V: Vector> StateWord for Packed<u64, V> {
    const IS_VECTOR: bool = true;

    #[inline(always)]
    fn new(word: u64) -> Self {
        Self::splat(word)
    }

    #[inline(always)]
    fn get(self) -> u64 {
        u64::read_le(&self.0.to_block())
    }

    #[inline(always)]
    fn diffuse(self, a: u32, b: u32) -> Self {
        self.xor3(self.rotr(a), self.rotr(b))
    }
}

/// Whether one state is faster in vectors. With AVX-512 a round is 24 instructions instead of 36.
pub const fn suits_vectors<S: Simd>() -> bool {
    S::TERNARY && !S::SLOW_CHAINS
}

/// Whether one state runs any differently at this level than at the one below.
pub const fn helps_one_state<S: Simd>() -> bool {
    suits_vectors::<S>() || S::BETTER_INTEGERS || S::NEON_ASSEMBLY
}

/// Calls `function::<S, T, ..>`, where `T` is the word in which the level `S` holds one state best.
macro_rules! in_best_words {
    ($function:ident::<$S:ident $(, $more:ty)*>$arguments:tt) => {{
        use aeadkit_common::internal::{simd::Packed, target::SHORT_ROTATE};
        if const { $crate::word::suits_vectors::<$S>() } {
            $function::<$S, Packed<u64, $S::V128> $(, $more)*>$arguments
        } else if const { SHORT_ROTATE && !$S::NEON_ASSEMBLY } {
            $function::<$S, $crate::interleaved::Interleaved $(, $more)*>$arguments
        } else {
            $function::<$S, u64 $(, $more)*>$arguments
        }
    }};
}
pub(crate) use in_best_words;
