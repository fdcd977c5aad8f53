//! The ways in which a CPU can hold a 64-bit word of the state.

use aeadkit_common::internal::{Bits, Kernel, Packed, Simd, Vector, Words};

/// A word of one state, or the same word of several.
pub trait StateWord: Bits {
    /// Whether this is a vector, and so may have three-input logic.
    const IS_VECTOR: bool = false;

    /// `word`, in every state.
    fn new(word: u64) -> Self;
    /// The word of the first state.
    fn get(self) -> u64;
    /// `self ^ (self >>> a) ^ (self >>> b)`
    fn diffuse(self, a: u32, b: u32) -> Self;

    /// XORs `word` into a stored state.
    ///
    /// The optimiser would join neighbouring updates into a wide load, which stalls behind the
    /// narrow stores of the permutation before it.
    #[inline(always)]
    fn add_word(&mut self, word: u64) {
        *self = (*self ^ Self::new(word)).opaque();
    }
}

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
        self ^ self.rotate_right(a) ^ self.rotate_right(b)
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

/// Work on one state, in whichever kind of word suits the CPU.
pub trait Serial {
    type Output;

    fn run<S: Simd, T: StateWord>(self) -> Self::Output;
}

/// The kernel that picks the word for a [`Serial`].
pub struct InBestWords<J>(pub J);

impl<J: Serial> Kernel for InBestWords<J> {
    type Output = J::Output;

    #[inline(always)]
    fn run<S: Simd>(self) -> J::Output {
        // With AVX-512 a round is 24 instructions instead of 36. The CPUs that also have GFNI gain
        // nothing from that: they have more scalar units, and on Zen 5 slower vector ones.
        if const { S::Wide::LANES == 4 && !S::GFNI } {
            self.0.run::<S, Packed<u64, S::V128>>()
        } else {
            self.0.run::<S, u64>()
        }
    }
}
