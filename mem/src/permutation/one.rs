//! One state at a time.

use super::{BLOCK, G, InverseG, each_round};
use aeadkit_common::internal::square::{self, Row};
use aeadkit_common::internal::{Simd, Vector, Words, Zero};
use aeadkit_common::{array, each};
use core::{marker::PhantomData, ops::BitXor};

/// A state, or any other block.
pub trait One: Copy + BitXor<Output = Self> {
    /// Reads whole rows of 32 bytes, and fills up with zeros.
    fn load(bytes: &[u8]) -> Self;
    /// Writes as many whole rows as fit.
    fn store(self, bytes: &mut [u8]);
    /// Reads any length up to a block, and fills up with zeros.
    fn load_tail(bytes: &[u8]) -> Self;
    /// Writes any length up to a block.
    fn store_tail(self, bytes: &mut [u8]);
    /// The block with these words.
    fn from_words(words: [u64; 16]) -> Self;
    /// P.
    fn permute(self, rounds: u8) -> Self;
    /// The inverse of P.
    fn invert(self, rounds: u8) -> Self;

    /// P of two independent states.
    #[inline(always)]
    fn permute_both([a, b]: [Self; 2], rounds: u8) -> [Self; 2] {
        [a.permute(rounds), b.permute(rounds)]
    }

    /// Less than a block, then a one and zeros.
    #[inline(always)]
    fn padded(tail: &[u8]) -> Self {
        static ONE_IN_THE_MIDDLE: [u8; 2 * BLOCK] = {
            let mut bytes = [0; 2 * BLOCK];
            bytes[BLOCK] = 1;
            bytes
        };
        Self::load_tail(tail) ^ Self::load(&ONE_IN_THE_MIDDLE[BLOCK - tail.len()..][..BLOCK])
    }

    /// The first `N` bytes.
    #[inline(always)]
    fn first<const N: usize>(self) -> [u8; N] {
        let mut bytes = [0; N];
        self.store(&mut bytes);
        bytes
    }
}

/// A state in general registers. On a 32-bit CPU it is in memory, and each operation a subroutine.
#[derive(Clone, Copy)]
pub struct Scalar<S>([u64; 16], PhantomData<S>);

impl<S: Simd> Scalar<S> {
    /// With 16 registers or fewer, overlapping calls of G would only spill more.
    const TOGETHER: usize = if cfg!(target_arch = "aarch64") { 4 } else { 1 };

    #[cfg(target_arch = "arm")]
    #[inline(always)]
    pub fn into_words(self) -> [u64; 16] {
        self.0
    }
}

impl<S: Simd> One for Scalar<S> {
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn load(bytes: &[u8]) -> Self {
        let mut words = [0; 16];
        for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        Self::from_words(words)
    }

    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn store(self, bytes: &mut [u8]) {
        for (word, bytes) in self.0.iter().zip(bytes.as_chunks_mut().0) {
            *bytes = word.to_le_bytes();
        }
    }

    fn load_tail(bytes: &[u8]) -> Self {
        let mut block = [0; BLOCK];
        block[..bytes.len()].copy_from_slice(bytes);
        Self::load(&block)
    }

    fn store_tail(self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.first::<BLOCK>()[..bytes.len()]);
    }

    #[inline(always)]
    fn from_words(words: [u64; 16]) -> Self {
        Self(words, PhantomData)
    }

    #[inline(always)]
    fn permute(mut self, rounds: u8) -> Self {
        let words = &mut self.0;
        #[cfg(target_arch = "arm")]
        if const { S::NEON_ASSEMBLY } {
            super::neon::permute::<S, false>(words, rounds);
            return self;
        }
        S::call(
            #[inline(always)]
            move || {
                let mut state = *words;
                for _ in each_round(rounds) {
                    square::round(&mut state, &G, Self::TOGETHER);
                }
                *words = state;
            },
        );
        self
    }

    #[inline(always)]
    fn invert(mut self, rounds: u8) -> Self {
        let words = &mut self.0;
        #[cfg(target_arch = "arm")]
        if const { S::NEON_ASSEMBLY } {
            super::neon::permute::<S, true>(words, rounds);
            return self;
        }
        S::call(
            #[inline(always)]
            move || {
                let mut state = *words;
                for _ in each_round(rounds) {
                    square::inverse_round(&mut state, &InverseG, Self::TOGETHER);
                }
                *words = state;
            },
        );
        self
    }
}

impl<S: Simd> BitXor for Scalar<S> {
    type Output = Self;

    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn bitxor(self, other: Self) -> Self {
        Self::from_words(core::array::from_fn(|i| self.0[i] ^ other.0[i]))
    }
}

/// A state with a row in each of four 256-bit vectors.
#[derive(Clone, Copy)]
pub struct Rows<S: Simd>([Row<u64, S::UpTo256>; 4]);

impl<S: Simd> One for Rows<S> {
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        let mut rows = [Row::zeroed(); 4];
        for (row, bytes) in rows.iter_mut().zip(bytes.as_chunks::<32>().0) {
            *row = Row::read_le(bytes);
        }
        Self(rows)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        for (row, bytes) in self.0.iter().zip(bytes.as_chunks_mut::<32>().0) {
            row.write_le(bytes);
        }
    }

    #[inline(always)]
    fn load_tail(bytes: &[u8]) -> Self {
        S::call(
            #[inline(always)]
            move || {
                Self(array!(i => Row::from_vectors(
                    #[inline(always)]
                    |_| Vector::load_nth(bytes, i)
                )))
            },
        )
    }

    #[inline(always)]
    fn store_tail(self, bytes: &mut [u8]) {
        let rows = &self.0;
        S::call(
            #[inline(always)]
            move || each!(i in 4 => rows[i].vector(0).store_nth(bytes, i)),
        );
    }

    #[inline(always)]
    fn from_words(words: [u64; 16]) -> Self {
        Self(array!(i => Row::from_words(words.as_chunks().0[i])))
    }

    #[inline(always)]
    fn permute(mut self, rounds: u8) -> Self {
        for _ in each_round(rounds) {
            square::round_of_rows(&mut self.0, &G);
        }
        self
    }

    #[inline(always)]
    fn invert(mut self, rounds: u8) -> Self {
        for _ in each_round(rounds) {
            square::inverse_round_of_rows(&mut self.0, &InverseG);
        }
        self
    }

    /// One state leaves most of the vector units idle, so the second is nearly free.
    #[inline(always)]
    fn permute_both(mut states: [Self; 2], rounds: u8) -> [Self; 2] {
        for _ in each_round(rounds) {
            each!(i in 2 => square::round_of_rows(&mut states[i].0, &G));
        }
        states
    }
}

impl<S: Simd> BitXor for Rows<S> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        for i in 0..4 {
            self.0[i] = self.0[i] ^ other.0[i];
        }
        self
    }
}
