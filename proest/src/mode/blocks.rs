//! The blocks of a padded message.

use aeadkit_common::mode::Io;

/// The blocks still to be transformed.
///
/// The block with the padding has a buffer of its own, because a detached call has no room for it in the caller's.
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
}
