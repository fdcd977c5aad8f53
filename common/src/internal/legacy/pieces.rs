use crate::Encryptor;
use crate::internal::{Sealed, Secret};
use aead::{Error, Result};
use core::fmt;

/// A mode that encrypts blocks of `BLOCK` bytes and then a tail. [`Buffered`] cuts them for it.
pub trait BlockSealer<const BLOCK: usize> {
    /// Whether a full last block is the tail. Otherwise the tail is short, and may be empty.
    const TAIL_MAY_BE_FULL: bool = false;
    /// The longest message, in bytes.
    const MAX_MESSAGE: u64 = u64::MAX;

    /// The length of the output for the next `len` bytes, which are whole blocks.
    #[inline]
    fn blocks_output_len(&self, len: usize) -> usize {
        len
    }

    /// The length of the output for a tail of `len` bytes, with the tag.
    fn tail_output_len(&self, len: usize) -> usize;

    /// Encrypts whole blocks into an output of exactly the right length.
    fn seal_blocks(&mut self, input: &[u8], output: &mut [u8]);

    /// Encrypts the tail, and writes it and the tag to an output of exactly the right length.
    fn seal_tail(&mut self, tail: &[u8], output: &mut [u8]);
}

/// The [`Encryptor`] of a [`BlockSealer`].
pub struct Buffered<S, const BLOCK: usize> {
    sealer: S,
    held: Secret<[u8; BLOCK]>,
    held_len: usize,
    total_len: u64,
}

impl<S: BlockSealer<BLOCK>, const BLOCK: usize> Buffered<S, BLOCK> {
    /// Wraps a sealer that has taken in the nonce and the associated data.
    pub fn new(sealer: S) -> Self {
        Self { sealer, held: Secret::default(), held_len: 0, total_len: 0 }
    }

    /// How many of the held bytes and the next `piece_len` are certain not to be the tail.
    fn ready_len(&self, piece_len: usize) -> usize {
        let len = self.held_len.saturating_add(piece_len);
        len.saturating_sub(usize::from(S::TAIL_MAY_BE_FULL)) / BLOCK * BLOCK
    }
}

impl<S: BlockSealer<BLOCK>, const BLOCK: usize> Encryptor for Buffered<S, BLOCK> {
    fn update_len(&self, piece_len: usize) -> usize {
        self.sealer.blocks_output_len(self.ready_len(piece_len))
    }

    fn finish_len(&self) -> usize {
        self.sealer.tail_output_len(self.held_len)
    }

    fn update(&mut self, mut piece: &[u8], output: &mut [u8]) -> Result<usize> {
        let written = self.update_len(piece.len());
        let mut output = output.get_mut(..written).ok_or(Error)?;
        let total_len = self.total_len.checked_add(piece.len() as u64);
        self.total_len = total_len.filter(|&len| len <= S::MAX_MESSAGE).ok_or(Error)?;

        let mut ready = self.ready_len(piece.len());
        if ready > 0 && self.held_len > 0 {
            let (filling, first_output);
            (filling, piece) = piece.split_at(BLOCK - self.held_len);
            (first_output, output) = output.split_at_mut(self.sealer.blocks_output_len(BLOCK));
            self.held[self.held_len..].copy_from_slice(filling);
            self.sealer.seal_blocks(&*self.held, first_output);
            self.held_len = 0;
            ready -= BLOCK;
        }
        let (blocks, rest) = piece.split_at(ready);
        if !blocks.is_empty() {
            self.sealer.seal_blocks(blocks, output);
        }
        self.held[self.held_len..][..rest.len()].copy_from_slice(rest);
        self.held_len += rest.len();
        Ok(written)
    }

    fn finish(mut self, output: &mut [u8]) -> Result<usize> {
        let output = output.get_mut(..self.finish_len()).ok_or(Error)?;
        self.sealer.seal_tail(&self.held[..self.held_len], output);
        Ok(output.len())
    }
}

impl<S, const BLOCK: usize> Sealed for Buffered<S, BLOCK> {}

impl<S, const BLOCK: usize> fmt::Debug for Buffered<S, BLOCK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encryptor").finish_non_exhaustive()
    }
}
