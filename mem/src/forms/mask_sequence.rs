//! The masks of consecutive blocks, which overlap in one sequence of words.
//!
//! A step of the LFSR drops a word and appends one, so mask i is the words i to i + 15 of a single
//! sequence W. Word j of the masks of a whole set of blocks is then one unaligned load from W[i + j],
//! and one vector feedback extends W by a set's worth.

use crate::primitive::block::{BLOCK, Block, Bytes};
use crate::primitive::set::SetWord;
use aeadkit_common::cpu::Words;
use aeadkit_common::cpu::target::{Align64, PREFERS_CALLS, WIDEST_VECTOR};
use aeadkit_common::inlined;
use aeadkit_common::masks::Lfsr1024w64;
use aeadkit_common::secret::Scratch;

/// How many words are ready: a mask, and eight more. Those were stored a set before they are
/// needed, because a load stalls if it straddles two recent stores.
const READY: usize = 24;
/// How many words the position advances before the live words are copied back to the front. A short
/// buffer is less to wipe, which matters more on x86. A long one needs fewer copies, which matters more on ARM.
const TRAVEL: usize = if WIDEST_VECTOR > 16 { 32 } else { 64 };

/// A position in a sequence of masks. It must be a local of a subroutine whose frame is wiped.
#[repr(C)]
pub struct MaskSequence {
    sequence: Scratch<[u8; 8 * (TRAVEL + READY + 8)]>,
    position: usize,
    alignment: Align64,
}

impl MaskSequence {
    /// A sequence to [`start`](Self::start). It is too large to return filled.
    #[inline(always)]
    pub fn new() -> Self {
        Self { sequence: Scratch::default(), position: 0, alignment: Align64 }
    }

    #[inline(always)]
    pub fn start<B: Block>(&mut self, first: &B) {
        B::shared(inlined!(move || {
            first.store(&mut self.sequence[..BLOCK]);
            for i in 0..READY - 16 {
                extend::<u64>(&mut self.sequence[8 * i..]);
            }
        }));
    }

    /// The masks of the next set, of which `count` will be used. If it is the last, the mask that
    /// follows goes to `after`.
    #[inline(always)]
    pub fn next_set<T: SetWord, B: Block>(
        &mut self,
        count: usize,
        after: Option<&mut B>,
    ) -> Masks<'_> {
        if self.position > TRAVEL {
            self.sequence.copy_within(8 * self.position..8 * (self.position + READY), 0);
            self.position = 0;
        }
        let position = self.position;
        extend::<T>(&mut self.sequence[8 * (position + READY - 16)..]);
        self.position += count;
        if let Some(mask) = after {
            *mask = B::load(&self.sequence[8 * self.position..][..BLOCK]);
        }
        Masks(&self.sequence[8 * position..].as_chunks().0[0])
    }
}

/// Appends `T::COUNT` words to the mask that starts `sequence`.
#[inline(always)]
fn extend<T: Words<Word = u64>>(sequence: &mut [u8]) {
    let words = &mut sequence[..BLOCK + 8 * T::COUNT];
    Lfsr1024w64::feedback(inlined!(|i| T::read_le(&words[8 * i..]))).write_le(&mut words[BLOCK..]);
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
    pub fn apply<T: SetWord>(&self, words: [T; 16]) -> [T; 16] {
        // Without `black_box`, LLVM keeps the masks from before P, and spills them to do so. With it, a small
        // CPU would lose more, because it reads a byte at a time what it does not know to be aligned.
        let is_small = T::COUNT == 1 && PREFERS_CALLS;
        let sequence = if is_small { self.0 } else { core::hint::black_box(self.0) };
        T::from_fn(inlined!(|j| words[j] ^ T::read_le(&sequence[8 * j..])))
    }
}
