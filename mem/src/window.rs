//! The masks of a run of blocks, as a window that slides over one sequence of words.
//!
//! A step of the LFSR drops a word and appends one, so mask i is the words i to i + 15 of a single
//! sequence W. Word j of the masks of a whole set of blocks is then one unaligned load from W[i + j],
//! and one vector feedback extends W by a set's worth.

use crate::block::{BLOCK, Block, Bytes};
use crate::mask::{Mask, extend};
use crate::permutation::Many;
use aeadkit_common::cpu::target::{Align64, PREFERS_CALLS, WIDEST_VECTOR};
use aeadkit_common::inlined;
use aeadkit_common::secret::Secret;

/// How many words are ready: a mask, and eight more. Those were stored a set before they are
/// needed, because a load stalls if it straddles two recent stores.
const READY: usize = 24;
/// How far the window slides before its words are copied back to the front.
/// A shorter way is less to wipe, which x86 notices; ARM notices the copies more.
const TRAVEL: usize = if WIDEST_VECTOR > 16 { 32 } else { 64 };

/// A position in a sequence of masks.
#[repr(C)]
pub struct Window {
    sequence: Secret<[u8; 8 * (TRAVEL + READY + 8)]>,
    position: usize,
    alignment: Align64,
}

impl Window {
    /// A window to [`start`](Self::start). It is too large to return filled.
    #[inline(always)]
    pub fn new() -> Self {
        Self { sequence: Secret::default(), position: 0, alignment: Align64 }
    }

    #[inline(always)]
    pub fn start<B: Block>(&mut self, first: &Mask) {
        B::shared(inlined!(move || {
            self.sequence[..BLOCK].copy_from_slice(first.bytes());
            for i in 0..READY - 16 {
                extend::<u64>(&mut self.sequence[8 * i..]);
            }
        }));
    }

    /// The masks of the next set, of which `count` will be used. If it is the last, the mask that
    /// follows goes to `after`: stored so early, it is in the cache when the mode reads across its words.
    #[inline(always)]
    pub fn next_set<T: Many>(&mut self, count: usize, after: Option<&mut Mask>) -> Masks<'_> {
        if self.position > TRAVEL {
            self.sequence.copy_within(8 * self.position..8 * (self.position + READY), 0);
            self.position = 0;
        }
        let position = self.position;
        extend::<T>(&mut self.sequence[8 * (position + READY - 16)..]);
        self.position += count;
        if let Some(mask) = after {
            *mask = Mask::from_sequence(&self.sequence[8 * self.position..]);
        }
        Masks(&self.sequence[8 * position..].as_chunks().0[0])
    }
}

/// The masks of one set.
pub struct Masks<'a>(&'a [u8; 8 * READY]);

impl Masks<'_> {
    /// The mask of the set's first block.
    #[inline(always)]
    pub fn first(&self) -> &Bytes {
        &self.0.as_chunks().0[0]
    }

    /// Masks a set that is held by words.
    #[inline(always)]
    pub fn apply<T: Many>(&self, words: [T; 16]) -> [T; 16] {
        // Otherwise the masks would be kept from before P, at the cost of spilling them. A small CPU
        // would lose more, since it reads by bytes what it does not know to be aligned.
        let is_small = T::COUNT == 1 && PREFERS_CALLS;
        let sequence = if is_small { self.0 } else { core::hint::black_box(self.0) };
        T::from_fn(inlined!(|j| words[j] ^ T::read_le(&sequence[8 * j..])))
    }
}
