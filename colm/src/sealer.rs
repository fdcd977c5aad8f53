//! Encryption in pieces.

use crate::kernel::Next;
use crate::message::{Key, Progress};
use aead::{Result, array::Array, consts::U8};
use aeadkit_common::internal::{BlockSealer, Buffered, Io};

/// A message of at most `LIMIT` bytes.
pub struct Sealer<'key, const LIMIT: u64> {
    progress: Progress<'key>,
    /// The bytes between tags, or 0 if there are no tags.
    segment_len: usize,
    since_tag: usize,
}

impl<'key, const LIMIT: u64> Sealer<'key, LIMIT> {
    pub(crate) fn start(
        key: &'key Key,
        tau: u8,
        nonce: &Array<u8, U8>,
        ad: &[u8],
    ) -> Result<Buffered<Self, 16>> {
        let progress = key.start_now(tau, nonce, ad)?;
        Ok(Buffered::new(Self { progress, segment_len: 16 * usize::from(tau), since_tag: 0 }))
    }
}

impl<const LIMIT: u64> BlockSealer<16> for Sealer<'_, LIMIT> {
    const TAIL_MAY_BE_FULL: bool = true;
    const MAX_MESSAGE: u64 = LIMIT;

    fn blocks_output_len(&self, len: usize) -> usize {
        let tags = len.saturating_add(self.since_tag).checked_div(self.segment_len).unwrap_or(0);
        len.saturating_add(16 * tags)
    }

    fn tail_output_len(&self, len: usize) -> usize {
        len + 16
    }

    fn seal_blocks(&mut self, mut input: &[u8], mut output: &mut [u8]) {
        while self.segment_len > 0 && input.len() >= self.segment_len - self.since_tag {
            let (blocks, body, tag);
            (blocks, input) = input.split_at(self.segment_len - self.since_tag);
            (body, output) = output.split_at_mut(blocks.len());
            (tag, output) = output.split_at_mut(16);
            tag.copy_from_slice(&self.progress.seal(Io::apart(blocks, body), Next::Tag));
            self.since_tag = 0;
        }
        self.progress.seal(Io::apart(input, output), Next::Blocks);
        if self.segment_len > 0 {
            self.since_tag += input.len();
        }
    }

    fn seal_tail(&mut self, tail: &[u8], output: &mut [u8]) {
        let (body, end) = output.split_at_mut(tail.len());
        end.copy_from_slice(&self.progress.seal(Io::apart(tail, body), Next::End));
    }
}
