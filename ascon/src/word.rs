//! The ways in which a CPU can hold a 64-bit word of the state.

use crate::interleaved::Interleaved;
use crate::permutation::{CONSTANTS, State, permute};
use aeadkit_common::each;
use aeadkit_common::internal::{Bits, Kernel, Packed, Simd, Vector, Words};

/// A word of one state, or the same word of several.
pub trait StateWord: Bits {
    /// Whether this is a vector, and so may have three-input logic.
    const IS_VECTOR: bool = false;
    /// Whether one copy of the rounds serves every caller, at the cost of storing the state.
    const SHARES_ROUNDS: bool = cfg!(aeadkit_compact);

    /// `word`, in every state.
    fn new(word: u64) -> Self;
    /// The word of the first state.
    fn get(self) -> u64;
    /// `self ^ (self >>> a) ^ (self >>> b)`
    fn diffuse(self, a: u32, b: u32) -> Self;

    /// What a round adds to x2.
    #[inline(always)]
    fn constant(round: usize) -> Self {
        Self::new(CONSTANTS[round])
    }

    /// The permutation as a subroutine. Unless it is shared, there are always twelve rounds.
    #[inline(always)]
    fn permute_stored<S: Simd>(state: &mut State<Self>, rounds: usize) {
        permute_stored::<S, Self>(state, rounds);
    }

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
        if cfg!(target_arch = "aarch64") {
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

/// Whether the CPU rotates 32 bits in one instruction, but not 64.
pub const HAS_SHORT_REGISTERS: bool =
    cfg!(any(target_arch = "arm", target_arch = "x86", target_arch = "powerpc"));

/// Work on one state, in whichever kind of word suits the CPU.
pub trait Serial {
    type Output;

    fn run<S: Simd, T: StateWord>(self) -> Self::Output;
}

/// The kernel that picks the word for a [`Serial`].
pub struct InBestWords<J>(pub J);

impl<J: Serial> Kernel for InBestWords<J> {
    type Output = J::Output;
    const HAS_ASSEMBLY: bool = true;
    const IS_SCALAR: bool = cfg!(target_arch = "aarch64");

    #[inline(always)]
    fn run<S: Simd>(self) -> J::Output {
        // With AVX-512 a round is 24 instructions instead of 36. The CPUs that also have GFNI gain
        // nothing from that: they have more scalar units, and on Zen 5 slower vector ones.
        if const { S::Wide::LANES == 4 && !S::GFNI } {
            self.0.run::<S, Packed<u64, S::V128>>()
        } else if const { HAS_SHORT_REGISTERS && !S::NEON_ASSEMBLY } {
            self.0.run::<S, Interleaved>()
        } else {
            self.0.run::<S, u64>()
        }
    }
}

#[inline(always)]
pub fn permute_stored<S: Simd, T: StateWord>(state: &mut State<T>, rounds: usize) {
    S::call(
        #[inline(always)]
        move || {
            let mut x = *state;
            permute(&mut x, if T::SHARES_ROUNDS { rounds } else { 12 });
            // Hidden, or the optimiser works back from the stores and vectorises the last round.
            each!(i in 5 => state[i] = x[i].opaque());
        },
    );
}
