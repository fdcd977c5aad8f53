//! Sequences of masks for tweakable block ciphers of the form `E(X ^ mask) ^ mask`.
//!
//! Each type turns one secret base into a mask for every block, in constant time.
//!
//! | Method | Types | One step |
//! |---|---|---|
//! | Powering-up | [`Double64`] to [`Double1024`] | shifts the whole mask |
//! | Word-based powering-up | [`Tower128w8`], [`Tower128w16`], [`Tower128w32`] | moves the words and changes three |
//! | Gray code | [`Gray`] | XORs in an entry of a table |
//! | Word LFSRs | [`Lfsr128w8`] to [`Lfsr1600w64`] | computes one word |
//!
//! ```
//! use aeadkit_common::masks::{Lfsr128w32, Mask};
//!
//! # let base = [7; 16].into();
//! let mut mask = Lfsr128w32::new(&base);
//! let mut blocks = [[0; 16].into(); 3];
//! for block in &mut blocks {
//!     mask.xor_into(block);
//!     mask.step();
//! }
//!
//! let mut third = Lfsr128w32::new(&base);
//! third.jump(2);
//! assert_eq!(third.to_bytes(), blocks[2]);
//! ```
//!
//! # Security
//!
//! Masks are linear in their base, so any one of them reveals the rest, and a base of zeros stays
//! zero. Take the base from a block cipher or a keyed permutation, and guard every mask like a key.
//! The types wipe themselves when dropped; what [`Mask::to_bytes`] returns is yours to wipe.
//!
//! Around a public permutation, always mask both sides. Never use one mask both on one side and on
//! two: that broke OCB2.

mod doubling;
mod gray;
mod lfsr;
mod tower;

pub use doubling::{Double64, Double128, Double256, Double512, Double1024};
pub use gray::Gray;
pub use lfsr::{
    Lfsr128w8, Lfsr128w32, Lfsr128w64, Lfsr256w64, Lfsr512w32, Lfsr512w64, Lfsr800w32, Lfsr1024w64,
    Lfsr1600w32, Lfsr1600w64,
};
pub use tower::{Tower128w8, Tower128w16, Tower128w32};

use crate::cpu::Word;
use aead::array::{Array, ArraySize};

/// A position in a sequence of secret masks.
pub trait Mask: Clone {
    /// The size of a mask in bytes.
    type Size: ArraySize;

    /// Moves to the next mask.
    fn step(&mut self);

    /// XORs the current mask into `block`.
    fn xor_into(&self, block: &mut Array<u8, Self::Size>);

    /// The current mask.
    #[inline]
    fn to_bytes(&self) -> Array<u8, Self::Size> {
        let mut bytes = Array::default();
        self.xor_into(&mut bytes);
        bytes
    }
}

#[inline(always)]
fn read_words<W: Word, const N: usize>(bytes: &[u8]) -> [W; N] {
    core::array::from_fn(|i| W::read_le(&bytes[i * W::BYTES..]))
}

#[inline(always)]
fn xor_words_into<W: Word>(words: &[W], bytes: &mut [u8]) {
    for (&word, bytes) in words.iter().zip(bytes.chunks_exact_mut(W::BYTES)) {
        (word ^ W::read_le(bytes)).write_le(bytes);
    }
}

/// `tail` if the top bit of `word` is set, else zero.
#[inline(always)]
fn reduction<W: Word>(word: W, tail: W) -> W {
    // Unhidden, the optimiser sees a choice of two values, and may branch on it.
    W::zeroed().sub(word.shr(W::BITS - 1)).hide() & tail
}
