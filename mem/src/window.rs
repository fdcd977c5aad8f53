//! Masks as a window that slides over one sequence of words.
//!
//! A step of the LFSR drops a word and appends one, so mask i is the words i to i + 15 of a single
//! sequence W. Word j of the masks of a whole batch is then one unaligned load from W[i + j], and
//! one vector feedback extends W by a batch's worth.

use crate::permutation::{BLOCK, Many, One};
use aeadkit_common::internal::{Secret, Words};
use aeadkit_common::masks::Lfsr1024w64;

/// How many words are ready: a mask, and eight more. Those were stored a batch before they are
/// needed, because a load stalls if it straddles two recent stores.
const READY: usize = 24;
/// How far the window slides before its words are copied back to the front.
const TRAVEL: usize = 64;

/// Multipliers of a mask, as polynomials in one step: bit i stands for the mask i steps on.
pub mod factor {
    /// The mask itself.
    pub const ONE: u8 = 0b1;
    /// x + 1.
    pub const PHI1: u8 = 0b11;
    /// (x + 1)^2.
    pub const PHI1_TWICE: u8 = 0b101;
    /// (x + 1)^3.
    pub const PHI1_THRICE: u8 = 0b1111;
    /// x^2 + x + 1.
    pub const PHI2: u8 = 0b111;
}

/// A position in a sequence of masks.
#[repr(C)]
#[cfg_attr(not(target_arch = "avr"), repr(align(64)))]
pub struct Window {
    sequence: Secret<[u8; 8 * (TRAVEL + READY + 8)]>,
    position: usize,
}

impl Window {
    /// A window to [`start`](Self::start). It is too large to return filled.
    #[inline(always)]
    pub fn new() -> Self {
        Self { sequence: Secret::default(), position: 0 }
    }

    /// Starts a new sequence.
    #[inline(always)]
    pub fn start<O: One>(&mut self, mask: O) {
        self.position = 0;
        mask.store(&mut self.sequence[..BLOCK]);
        for i in 0..READY - 16 {
            self.extend::<u64>(i);
        }
    }

    /// Computes the next `COUNT` words after the mask at `position`.
    #[inline(always)]
    fn extend<T: Words<Word = u64>>(&mut self, position: usize) {
        let words = &mut self.sequence[8 * position..][..BLOCK + 8 * T::COUNT];
        let next = Lfsr1024w64::feedback(
            #[inline(always)]
            |i| T::read_le(&words[8 * i..]),
        );
        next.write_le(&mut words[BLOCK..]);
    }

    /// The current mask times one of the [`factor`]s.
    #[inline(always)]
    pub fn mask<O: One>(&self, factor: u8) -> O {
        let words = &self.sequence[8 * self.position..][..8 * READY];
        let mut mask = O::load(&words[..BLOCK]);
        for i in 1..4 {
            if factor >> i & 1 == 1 {
                mask = mask ^ O::load(&words[8 * i..][..BLOCK]);
            }
        }
        mask
    }

    /// The masks of the next batch, of which `count` will be used.
    #[inline(always)]
    pub fn next_batch<T: Many>(&mut self, count: usize) -> Masks<'_> {
        if self.position > TRAVEL {
            self.sequence.copy_within(8 * self.position..8 * (self.position + READY), 0);
            self.position = 0;
        }
        let position = self.position;
        self.extend::<T>(position + READY - 16);
        self.position += count;
        Masks(&self.sequence[8 * position..].as_chunks().0[0])
    }

    /// The mask of the next block.
    #[inline(always)]
    pub fn next<O: One>(&mut self) -> O {
        O::load(&self.next_batch::<u64>(1).0[..BLOCK])
    }
}

/// The masks of one batch.
pub struct Masks<'a>(&'a [u8; 8 * READY]);

impl Masks<'_> {
    /// Masks a batch that is held by words.
    #[inline(always)]
    pub fn apply<T: Many>(&self, words: [T; 16]) -> [T; 16] {
        // Otherwise the masks would be kept from before P, at the cost of spilling them.
        let sequence = core::hint::black_box(self.0);
        T::from_fn(
            #[inline(always)]
            |j| words[j] ^ T::read_le(&sequence[8 * j..]),
        )
    }
}
