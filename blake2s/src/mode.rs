//! BLAKE2s over its compression function F: RFC 7693, section 3.3. The plain model is
//! `tests/suite/src/models/blake2s.rs`.
//!
//! ```text
//! h = IV ^ parameters                              a key, filled up with zeros, is the first block
//! for each block d[i] but the last:     h = F(h, d[i], 64 (i + 1), false)
//! for the last, filled up with zeros:   h = F(h, d[n], the number of bytes, true)
//! the digest is the first bytes of h
//! ```

use crate::primitive::{BLOCK, Chain, copy_input, write_digest};
use aeadkit_common::secret::Secret;
use core::slice;

/// A way to compute F.
pub trait Compress: Copy {
    /// Applies F to each block in turn. `counter` is the number of bytes of input up to the end of the
    /// first block, and grows by 64 for each further one.
    fn compress(self, chain: &mut Chain, blocks: &[[u8; BLOCK]], counter: u64, is_last: bool);
}

/// A hash in progress.
///
/// The last block is compressed differently, so a full buffer waits until more input comes.
#[derive(Clone)]
pub struct Hasher<C> {
    chain: Secret<Chain>,
    /// The input that has not been compressed, followed by zeros.
    buffer: Secret<[u8; BLOCK]>,
    buffered: u32,
    /// How many bytes have been compressed.
    counter: u64,
    backend: C,
}

impl<C: Compress> Hasher<C> {
    /// Carries on from `chain`, which has taken in `counter` bytes.
    #[inline]
    pub fn new(chain: &Chain, counter: u64, backend: C) -> Self {
        Self { chain: Secret(*chain), buffer: Secret::default(), buffered: 0, counter, backend }
    }

    /// `new` in place, which leaves no copy of `chain` on the stack.
    #[inline]
    pub fn restart(&mut self, chain: &Chain, counter: u64) {
        (*self.chain, *self.buffer) = (*chain, [0; BLOCK]);
        (self.buffered, self.counter) = (0, counter);
    }

    pub fn backend(&self) -> C {
        self.backend
    }

    /// Whether there has been no input since `new`.
    #[inline]
    pub fn is_fresh(&self) -> bool {
        self.buffered == 0
    }

    /// The number of bytes taken in, the chain, and the block that waits, filled up with zeros.
    pub fn parts(&self) -> (u64, &Chain, &[u8; BLOCK]) {
        (self.counter.wrapping_add(self.buffered.into()), &self.chain, &self.buffer)
    }

    /// Undoes [`parts`](Self::parts), unless the block has more than zeros after the input's end.
    pub fn from_parts(len: u64, chain: &Chain, block: &[u8], backend: C) -> Option<Self> {
        let counter = len.saturating_sub(1) / BLOCK as u64 * BLOCK as u64;
        let (waiting, unused) = block.split_at((len - counter) as usize);
        let mut hasher = Self::new(chain, counter, backend);
        hasher.update(waiting);
        unused.iter().all(|&byte| byte == 0).then_some(hasher)
    }

    #[inline]
    pub fn update(&mut self, mut data: &[u8]) {
        if data.len() > BLOCK - self.buffered as usize {
            data = self.compress_all_but_last(data);
        }
        copy_input(data, &mut self.buffer[self.buffered as usize..][..data.len()]);
        self.buffered += data.len() as u32;
    }

    /// Compresses the buffer and `data`, which must not fit in it, except for the last 1 to 64 bytes.
    /// Returns those.
    fn compress_all_but_last<'a>(&mut self, mut data: &'a [u8]) -> &'a [u8] {
        if self.buffered > 0 {
            let filling;
            (filling, data) = data.split_at(BLOCK - self.buffered as usize);
            if !filling.is_empty() {
                self.buffer[self.buffered as usize..].copy_from_slice(filling);
            }
            self.counter = self.counter.wrapping_add(BLOCK as u64);
            let block = slice::from_ref(&*self.buffer);
            self.backend.compress(&mut self.chain, block, self.counter, false);
            (*self.buffer, self.buffered) = ([0; BLOCK], 0);
        }
        let (blocks, last) = data.split_at((data.len() - 1) / BLOCK * BLOCK);
        if !blocks.is_empty() {
            let first = self.counter.wrapping_add(BLOCK as u64);
            self.backend.compress(&mut self.chain, blocks.as_chunks().0, first, false);
            self.counter = self.counter.wrapping_add(blocks.len() as u64);
        }
        last
    }

    /// Writes at most 32 bytes. The hasher is of no use afterwards.
    #[inline]
    pub fn finish(&mut self, output: &mut [u8]) {
        let counter = self.counter.wrapping_add(self.buffered.into());
        self.backend.compress(&mut self.chain, slice::from_ref(&self.buffer), counter, true);
        write_digest(&self.chain, output);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use aeadkit_common::Backend;

    /// No test can hash 4 GiB, so these start next to a carry.
    #[test]
    fn the_counter_carries() {
        let hash = |counter, piece_len, backend| {
            let (mut hasher, mut output) = (Hasher::new(&[7; 32], counter, backend), [0; 32]);
            [1; 300].chunks(piece_len).for_each(|piece| hasher.update(piece));
            hasher.finish(&mut output);
            output
        };
        for backend in Backend::available() {
            for piece_len in [1, 300] {
                assert_eq!(
                    hash((1 << 32) - 128, piece_len, backend),
                    ACROSS_THE_CARRY,
                    "{backend}"
                );
            }
        }
    }

    /// From a direct transcription of RFC 7693 in Python, which agrees with `hashlib`.
    const ACROSS_THE_CARRY: [u8; 32] = [
        0x26, 0x8a, 0x1b, 0xdf, 0x1a, 0x99, 0x57, 0x04, 0x7a, 0x63, 0xde, 0x9e, 0xc3, 0x30, 0x01,
        0x2a, 0x30, 0xf9, 0xfd, 0x07, 0xe3, 0x61, 0x74, 0x36, 0x17, 0x30, 0x69, 0x1a, 0xee, 0xf4,
        0x07, 0xf5,
    ];
}
