//! Where the intermediate tags lie.

use crate::forms::steps::check_len;
use aead::{Error, Result};
use aeadkit_common::cpu::Block;
use aeadkit_common::mode::Next;

/// How a message is cut into segments, each of which is followed by 16 bytes.
pub struct Layout {
    /// The length of the plaintext.
    pub len: usize,
    segment_len: usize,
    /// One less than the number of segments.
    pub inner_tags: usize,
}

impl Layout {
    #[inline]
    pub fn of_message(tau: usize, ad: &[u8], len: usize) -> Result<Self> {
        check_len(ad.len() as u64).and(check_len(len as u64))?;
        let segment_len = 16 * tau;
        Ok(Self { len, segment_len, inner_tags: len.saturating_sub(1) / segment_len })
    }

    #[inline]
    pub fn of_wire(tau: usize, ad: &[u8], wire_len: usize) -> Result<Self> {
        let segments = wire_len.div_ceil(16 * tau + 16).max(1);
        let layout = Self::of_message(tau, ad, wire_len.checked_sub(16 * segments).ok_or(Error)?)?;
        // No message ends in an empty segment, unless that is its only one.
        if layout.inner_tags + 1 == segments { Ok(layout) } else { Err(Error) }
    }

    /// Yields each segment from number `first` on, as its start in the message, its start on the wire, its
    /// length, and what follows it.
    #[inline]
    pub fn segments(
        &self,
        first: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, usize, usize, Next)> {
        (first..self.inner_tags + 1).map(|index| {
            let start = index * self.segment_len;
            let next = if index < self.inner_tags { Next::Tag } else { Next::End };
            (start, start + 16 * index, self.segment_len.min(self.len - start), next)
        })
    }

    /// Moves the segments, which lie together at the start of `wire`, apart to leave room for a tag after
    /// each. Then writes `tags[i]` after segment `i`. The caller writes any tags that `tags` lacks.
    ///
    /// If this were generic or inlined, a user's debug build would compile it unoptimised.
    #[inline(never)]
    pub fn spread(&self, wire: &mut [u8], tags: &[Block]) {
        for (start, on_wire, len, _) in self.segments(1).rev() {
            wire.copy_within(start..start + len, on_wire);
        }
        for (tag, (_, on_wire, len, _)) in tags.iter().zip(self.segments(0)) {
            wire[on_wire + len..][..16].copy_from_slice(tag);
        }
    }
}
