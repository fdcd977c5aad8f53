//! A message that arrives in pieces of any size, for a mode that takes whole blocks.

use super::{Direction, Io, Job, Mode, Tag, check_lengths};
use crate::Encryptor;
use crate::internal::{Sealed, secret::Secret};
use aead::array::{Array, ArraySize, typenum::Unsigned};
use aead::{Error, Result};
use core::{fmt, ops::Deref};

/// What follows the bytes that a [`Progress`] is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    /// More of the message. The bytes are whole blocks.
    Blocks,
    /// An intermediate tag, which the step must set. The bytes are whole blocks.
    Tag,
    /// The message's tag, which the step must set. The bytes are what is left of the message.
    End,
}

/// The state of a message between two calls. It holds no key, so it can lie beside one.
pub trait Progress {
    /// The key that each step is given.
    type Key;
    /// The bytes in a block.
    type BlockSize: ArraySize;
    /// Whether the last block is treated differently even if it is whole, and so must be held back.
    const MARKS_LAST_BLOCK: bool = false;
    /// The bytes between intermediate tags, or 0 if there are none.
    const SEGMENT: usize = 0;

    /// Takes in the job's text. Its nonce and associated data are empty.
    fn advance(&mut self, job: &mut Job<'_, Self::Key>, next: Next, direction: Direction);
}

/// A mode that can take a message in pieces.
pub trait OnePass: Mode {
    /// Its state between them.
    type Progress: Progress<Key = Self::Key>;

    /// Takes in the job's nonce and associated data. Its text is empty.
    fn start(job: &mut Job<'_, Self::Key>) -> Self::Progress;
}

/// A message in progress under the key that `K` points to, and the bytes that wait for a block.
pub struct Buffered<K, P: Progress> {
    key: K,
    progress: P,
    held: Secret<Array<u8, P::BlockSize>>,
    held_len: usize,
    /// How many bytes the mode has been given.
    done: u64,
    limit: u64,
    tag_len: usize,
}

impl<K: Deref<Target = P::Key>, P: Progress> Buffered<K, P> {
    const BLOCK: usize = P::BlockSize::USIZE;

    /// Starts a message of the mode `M`.
    pub fn start<M>(key: K, nonce: &[u8], ad: &[u8], tag_len: usize) -> Result<Self>
    where
        M: OnePass<Key = P::Key, Progress = P>,
    {
        check_lengths::<M>(ad.len(), 0)?;
        let (io, tag) = (Io::apart(&[], &mut []), &mut Tag::default());
        let progress = M::start(&mut Job { key: &*key, nonce, ad, io, tag });
        Ok(Self::resume(key, progress, M::MAX_MESSAGE, tag_len))
    }

    /// Goes on from a state that has taken in the nonce and the associated data.
    pub fn resume(key: K, progress: P, limit: u64, tag_len: usize) -> Self {
        Self { key, progress, held: Secret::default(), held_len: 0, done: 0, limit, tag_len }
    }

    /// How many of the held bytes and the next `piece_len` are certain not to be the last block.
    fn ready_len(&self, piece_len: usize) -> usize {
        let len = self.held_len.saturating_add(piece_len);
        len.saturating_sub(usize::from(P::MARKS_LAST_BLOCK)) / Self::BLOCK * Self::BLOCK
    }

    /// How many bytes have gone in since the last intermediate tag.
    fn since_tag(&self) -> usize {
        self.done.checked_rem(P::SEGMENT as u64).unwrap_or(0) as usize
    }

    /// Encrypts bytes that `next` follows into the start of `output`, and returns the rest of that.
    fn step<'o>(&mut self, input: &[u8], next: Next, output: &'o mut [u8]) -> &'o mut [u8] {
        let tag_len = if next == Next::Blocks { 0 } else { self.tag_len };
        let (written, rest) = output.split_at_mut(input.len() + tag_len);
        let (io, tag) = (Io::apart(input, written), &mut Tag::default());
        let job = &mut Job { key: &*self.key, nonce: &[], ad: &[], io, tag };
        self.progress.advance(job, next, Direction::Encrypt);
        written[input.len()..].copy_from_slice(&tag[..tag_len]);
        self.done += input.len() as u64;
        rest
    }

    /// Encrypts whole blocks, with the intermediate tags that fall among them.
    fn blocks<'o>(&mut self, mut input: &[u8], mut output: &'o mut [u8]) -> &'o mut [u8] {
        while P::SEGMENT > 0 && input.len() >= P::SEGMENT - self.since_tag() {
            let segment;
            (segment, input) = input.split_at(P::SEGMENT - self.since_tag());
            output = self.step(segment, Next::Tag, output);
        }
        if input.is_empty() { output } else { self.step(input, Next::Blocks, output) }
    }
}

impl<K: Deref<Target = P::Key>, P: Progress> Encryptor for Buffered<K, P> {
    fn update_len(&self, piece_len: usize) -> usize {
        let len = self.ready_len(piece_len);
        let tags = len.saturating_add(self.since_tag()).checked_div(P::SEGMENT).unwrap_or(0);
        len.saturating_add(tags * self.tag_len)
    }

    fn finish_len(&self) -> usize {
        self.held_len + self.tag_len
    }

    fn update(&mut self, mut piece: &[u8], output: &mut [u8]) -> Result<usize> {
        let written = self.update_len(piece.len());
        let mut output = output.get_mut(..written).ok_or(Error)?;
        if piece.len() as u64 > self.limit - self.done - self.held_len as u64 {
            return Err(Error);
        }
        let mut ready = self.ready_len(piece.len());
        if ready > 0 && self.held_len > 0 {
            let (mut block, filling) = (self.held.clone(), Self::BLOCK - self.held_len);
            block[self.held_len..].copy_from_slice(&piece[..filling]);
            output = self.blocks(&block, output);
            (piece, ready, self.held_len) = (&piece[filling..], ready - Self::BLOCK, 0);
        }
        let (blocks, rest) = piece.split_at(ready);
        self.blocks(blocks, output);
        self.held[self.held_len..][..rest.len()].copy_from_slice(rest);
        self.held_len += rest.len();
        Ok(written)
    }

    fn finish(mut self, output: &mut [u8]) -> Result<usize> {
        let output = output.get_mut(..self.finish_len()).ok_or(Error)?;
        self.step(&self.held.clone()[..self.held_len], Next::End, output);
        Ok(output.len())
    }
}

impl<K, P: Progress> Sealed for Buffered<K, P> {}

impl<K, P: Progress> fmt::Debug for Buffered<K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encryptor").finish_non_exhaustive()
    }
}
