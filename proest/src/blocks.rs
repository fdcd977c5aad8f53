//! The blocks of a padded message.

use crate::batch::MAX_BYTES;
use aeadkit_common::internal::{Io, Secret};

/// Room for a last batch that is not full. OTR takes two batches at a time.
pub type Scratch = Option<Secret<[u8; 2 * MAX_BYTES]>>;

/// The blocks still to be transformed.
///
/// The one with the padding lies apart, because a detached call has no room for it in the buffer.
pub struct Blocks<'a> {
    /// The blocks without padding.
    pub whole: Io<'a>,
    /// The last block, transformed in place, or nothing once that is done.
    pub last: &'a mut [u8],
}

impl Blocks<'_> {
    /// The number of bytes left.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.whole.len() + self.last.len()
    }

    /// The input of the `index`th block of `size` bytes.
    #[cfg_attr(not(aeadkit_compact), inline(always))]
    #[cfg_attr(aeadkit_compact, inline(never))]
    pub fn input(&self, index: usize, size: usize) -> &[u8] {
        &self.whole.input().get(index * size..(index + 1) * size).unwrap_or(self.last)[..size]
    }

    /// The output of the `index`th block of `size` bytes.
    #[inline(always)]
    pub fn output(&mut self, index: usize, size: usize) -> &mut [u8] {
        let whole = self.whole.output().get_mut(index * size..(index + 1) * size);
        &mut whole.unwrap_or(self.last)[..size]
    }

    /// Writes the output of the first block, and moves on.
    #[cfg_attr(not(aeadkit_compact), inline(always))]
    #[cfg_attr(aeadkit_compact, inline(never))]
    pub fn put(&mut self, block: &[u8]) {
        if self.whole.is_empty() {
            core::mem::take(&mut self.last).copy_from_slice(block);
        } else {
            self.whole.take(block.len()).output().copy_from_slice(block);
        }
    }

    /// Lets `body` transform the next `size` bytes, and tells it and the caller how many are real.
    #[inline(always)]
    pub fn transform(
        &mut self,
        size: usize,
        scratch: &mut Scratch,
        body: impl FnOnce(Io<'_>, usize),
    ) -> usize {
        let (len, whole_len) = (size.min(self.len()), self.whole.len());
        let io = if whole_len >= size {
            self.whole.take(size)
        } else {
            let staged = &mut scratch.get_or_insert_default()[..size];
            staged[..whole_len].copy_from_slice(self.whole.input());
            staged[whole_len..len].copy_from_slice(self.last);
            staged.into()
        };
        body(io, len);
        if let Some(staged) = scratch {
            self.whole.take(whole_len).output().copy_from_slice(&staged[..whole_len]);
            core::mem::take(&mut self.last).copy_from_slice(&staged[whole_len..len]);
        }
        len
    }
}
