//! A mask, and the maps φ0, φ1 and φ2 on it.
//!
//! φ0 is a step of an LFSR, which drops a word and appends one. With x for that step, φ1 is x + 1 and
//! φ2 is x² + x + 1.

use crate::block::{BLOCK, Block, Bytes};
use aeadkit_common::cpu::Words;
use aeadkit_common::masks::Lfsr1024w64;
use aeadkit_common::secret::Zero;
use aeadkit_common::{inlined, repeat};

/// A mask's 16 words, and the three that the next steps append. The empty array aligns them.
#[derive(Clone, Copy)]
pub struct Mask([u8; BLOCK + 32], [u64; 0]);

impl Mask {
    #[inline(always)]
    pub fn set<B: Block>(&mut self, mask: &B) {
        B::shared(inlined!(move || {
            mask.store(&mut self.0[..BLOCK]);
            repeat!(i in 3 => extend::<u64>(&mut self.0[8 * i..]));
        }));
    }

    /// The mask that starts a sequence of 20 words or more.
    #[inline(always)]
    pub fn from_sequence(sequence: &[u8]) -> Self {
        Self(sequence.as_chunks().0[0], [])
    }

    #[inline(always)]
    pub fn bytes(&self) -> &Bytes {
        &self.0.as_chunks().0[0]
    }

    #[inline(always)]
    pub fn phi0<B: Block>(&self) -> B {
        B::load(&self.0[8..][..BLOCK])
    }

    /// φ1 applied `beta` times, which is at most 3.
    #[inline(always)]
    pub fn phi1<B: Block>(&self, beta: usize) -> B {
        self.times([0b1, 0b11, 0b101, 0b1111][beta])
    }

    #[inline(always)]
    pub fn phi2<B: Block>(&self) -> B {
        self.times(0b111)
    }

    /// Multiplies by a polynomial whose constant term is 1.
    #[inline(always)]
    fn times<B: Block>(&self, polynomial: u8) -> B {
        B::shared(inlined!(move || {
            let mut product = B::load(self.bytes());
            repeat!(i in 3 => if polynomial >> (i + 1) & 1 == 1 {
                product ^= &B::load(&self.0[8 * (i + 1)..][..BLOCK]);
            });
            product
        }))
    }
}

impl Zero for Mask {
    #[inline(always)]
    fn zeroed() -> Self {
        Self([0; _], [])
    }
}

/// Appends `T::COUNT` words to the mask that starts `sequence`.
#[inline(always)]
pub fn extend<T: Words<Word = u64>>(sequence: &mut [u8]) {
    let words = &mut sequence[..BLOCK + 8 * T::COUNT];
    Lfsr1024w64::feedback(inlined!(|i| T::read_le(&words[8 * i..]))).write_le(&mut words[BLOCK..]);
}
