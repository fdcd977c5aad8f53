//! A message that arrives in pieces of any size, for a mode that takes whole blocks.

use super::{Direction, Io, Job, Mode, Tag, check_lengths};
use crate::cpu::Words;
use crate::cpu::target::PREFERS_CALLS;
use crate::inlined;
use crate::secret::{SMALL_HELPERS, Secret, wiping_stack};
use aead::array::typenum::Unsigned;
use aead::array::{Array, ArraySize};
use aead::{Error, Result};
use core::borrow::Borrow;
use core::{fmt, mem};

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

/// A mode that can take a message in pieces, or at least a ciphertext whose tag it knows.
pub trait OnePass: Mode {
    /// Its state between them.
    type Progress: Progress<Key = Self::Key>;

    /// Takes in the job's nonce and associated data, and any tag that came first. Its text is empty.
    fn start(job: &mut Job<'_, Self::Key>) -> Self::Progress;
}

/// `copy_from_slice` for a piece that is likely to be short, where a call of `memcpy` costs more than the copy.
#[inline(always)]
pub fn copy_piece(from: &[u8], to: &mut [u8]) {
    /// Copies the first and the last word, which may overlap.
    #[inline(always)]
    fn both_ends<W: Words>(from: &[u8], to: &mut [u8]) {
        let last = from.len() - size_of::<W>();
        W::read_le(from).write_le(to);
        W::read_le(&from[last..]).write_le(&mut to[last..]);
    }
    let len = from.len();
    assert!(len == to.len());
    if len == 1 {
        to[0] = from[0];
    } else if PREFERS_CALLS || len > 16 {
        to.copy_from_slice(from);
    } else if len >= 8 {
        both_ends::<u64>(from, to);
    } else if len >= 4 {
        both_ends::<u32>(from, to);
    } else if len >= 2 {
        both_ends::<u16>(from, to);
    }
}

/// Zeroes bytes that are held back, which must not stay in a buffer that the caller may send.
#[inline(always)]
fn zero_piece(piece: &mut [u8]) {
    match [0; 16].get(..piece.len()) {
        Some(zeros) if !PREFERS_CALLS => copy_piece(zeros, piece),
        _ => piece.fill(0),
    }
}

/// The held bytes and the blocks after them are copied together if they fit in this many bytes. That costs
/// less than a second call of the mode. A small CPU has no stack to spare for it.
const JOINED: usize = 128;

/// A message in progress. `K` is its key, or a reference to it.
struct Unbuffered<K, P> {
    key: K,
    progress: P,
    /// How many bytes the mode has been given.
    done: u64,
}

impl<K: Borrow<P::Key>, P: Progress> Unbuffered<K, P> {
    /// How many bytes have gone in since the last intermediate tag.
    fn since_tag(&self) -> usize {
        self.done.checked_rem(P::SEGMENT as u64).unwrap_or(0) as usize
    }

    /// Gives the mode bytes that `next` follows, and returns the tag if that is one.
    ///
    /// Out of line, this would copy `io` with a wide load, which defeats store forwarding. Each piece
    /// would then wait for the cipher to finish the one before.
    #[cfg_attr(all(optimised, wide_words, not(aeadkit_compact)), inline(always))]
    fn step(&mut self, io: Io<'_>, next: Next, direction: Direction) -> Tag {
        let (key, mut tag) = (self.key.borrow(), Tag::default());
        self.done += io.len() as u64;
        let job = &mut Job { key, nonce: &[], ad: &[], io, tag: &mut tag };
        self.progress.advance(job, next, direction);
        tag
    }

    /// Writes `len` bytes of whole blocks and the intermediate tags that fall among them, and returns
    /// the rest of `output`. Without an `input`, the blocks are read from the end of `output`.
    #[cfg_attr(all(optimised, wide_words, not(aeadkit_compact)), inline(always))]
    fn blocks<'o>(
        &mut self,
        mut input: Option<&[u8]>,
        mut len: usize,
        mut output: &'o mut [u8],
        tag_len: usize,
        direction: Direction,
    ) -> &'o mut [u8] {
        while len > 0 {
            let (run, next) = match P::SEGMENT - self.since_tag() {
                to_tag @ 1.. if to_tag <= len => (to_tag, Next::Tag),
                _ => (len, Next::Blocks),
            };
            let start = output.len() - len;
            let io = match input {
                Some(input) => Io::apart(&input[..run], output),
                None => Io::within(output, start..start + run, 0),
            };
            let tag = self.step(io, next, direction);
            (input, output, len) =
                (input.map(|input| &input[run..]), &mut output[run..], len - run);
            if next == Next::Tag {
                output[..tag_len].copy_from_slice(&tag[..tag_len]);
                output = &mut output[tag_len..];
            }
        }
        output
    }
}

/// A message in progress, and the bytes that wait for a block. `K` is its key, or a reference to it.
pub struct Buffered<K, P: Progress> {
    message: Unbuffered<K, P>,
    held: Secret<Array<u8, P::BlockSize>>,
    held_len: usize,
    limit: u64,
    pub(crate) tag_len: usize,
}

impl<K: Borrow<P::Key>, P: Progress> Buffered<K, P> {
    pub(crate) const BLOCK: usize = P::BlockSize::USIZE;
    const MOST_HELD: usize = Self::BLOCK - !P::MARKS_LAST_BLOCK as usize;

    /// Starts a message of the mode `M`. Its `tag` is zeros unless it is known already.
    pub fn start<M>(key: K, nonce: &[u8], ad: &[u8], tag: &[u8]) -> Result<Self>
    where
        M: OnePass<Key = P::Key, Progress = P>,
    {
        check_lengths::<M>(ad.len(), 0)?;
        let (io, mut known) = (Io::apart(&[], &mut []), Tag::default());
        known[..tag.len()].copy_from_slice(tag);
        let progress = M::start(&mut Job { key: key.borrow(), nonce, ad, io, tag: &mut known });
        Ok(Self::resume(key, progress, M::MAX_MESSAGE, tag.len()))
    }

    /// Goes on from a state that has taken in the nonce and the associated data.
    pub fn resume(key: K, progress: P, limit: u64, tag_len: usize) -> Self {
        let message = Unbuffered { key, progress, done: 0 };
        Self { message, held: Secret::default(), held_len: 0, limit, tag_len }
    }

    /// How many of the held bytes and the next `piece_len` are certain not to be the last block.
    fn ready_len(&self, piece_len: usize) -> usize {
        let len = self.held_len.saturating_add(piece_len);
        len.saturating_sub(usize::from(P::MARKS_LAST_BLOCK)) / Self::BLOCK * Self::BLOCK
    }

    /// Fails if `piece_len` more bytes would outgrow the mode's limit.
    pub(crate) fn check_limit(&self, piece_len: usize) -> Result<()> {
        let room = self.limit - self.message.done - self.held_len as u64;
        if piece_len as u64 <= room { Ok(()) } else { Err(Error) }
    }

    #[inline]
    fn hold(&mut self, bytes: &[u8]) {
        copy_piece(bytes, &mut self.held[self.held_len..][..bytes.len()]);
        self.held_len += bytes.len();
    }

    /// How many bytes a piece of `piece_len` bytes would now give, with any intermediate tags.
    pub(crate) fn output_len(&self, piece_len: usize) -> usize {
        let len = self.ready_len(piece_len);
        let tags =
            len.saturating_add(self.message.since_tag()).checked_div(P::SEGMENT).unwrap_or(0);
        len.saturating_add(tags * self.tag_len)
    }

    /// `Encryptor::update`, in either direction.
    #[inline]
    pub(crate) fn take(
        &mut self,
        piece: &[u8],
        output: &mut [u8],
        direction: Direction,
    ) -> Result<usize> {
        self.check_limit(piece.len())?;
        if piece.len() <= Self::MOST_HELD - self.held_len {
            self.hold(piece);
            return Ok(0);
        }
        self.take_blocks(piece, output, direction)
    }

    /// [`take`](Self::take) for a piece that is too long to hold.
    fn take_blocks(
        &mut self,
        piece: &[u8],
        output: &mut [u8],
        direction: Direction,
    ) -> Result<usize> {
        let (ready, written) = (self.ready_len(piece.len()), self.output_len(piece.len()));
        let (mut output, tag_len) = (output.get_mut(..written).ok_or(Error)?, self.tag_len);
        let held_len = mem::take(&mut self.held_len);
        let (mut now, later) = piece.split_at(ready - held_len);
        if const { !PREFERS_CALLS && 2 * Self::BLOCK <= JOINED }
            && held_len > 0
            && Self::BLOCK < ready
            && ready <= JOINED
        {
            let joined = &mut Secret::<[u8; JOINED]>::default();
            joined[..Self::BLOCK].copy_from_slice(&self.held);
            joined[held_len..ready].copy_from_slice(now);
            self.message.blocks(Some(&**joined), ready, output, tag_len, direction);
        } else {
            if held_len > 0 {
                let filling;
                (filling, now) = now.split_at(Self::BLOCK - held_len);
                copy_piece(filling, &mut self.held[held_len..]);
                output =
                    self.message.blocks(Some(&self.held), Self::BLOCK, output, tag_len, direction);
            }
            self.message.blocks(Some(now), now.len(), output, tag_len, direction);
        }
        self.hold(later);
        Ok(written)
    }

    /// `Encryptor::update_in_place`, in either direction.
    #[inline]
    pub(crate) fn take_in_place(
        &mut self,
        buffer: &mut [u8],
        piece_len: usize,
        direction: Direction,
    ) -> Result<usize> {
        self.check_limit(piece_len)?;
        if piece_len <= Self::MOST_HELD - self.held_len {
            let piece = buffer.get_mut(..piece_len).ok_or(Error)?;
            self.hold(piece);
            zero_piece(piece);
            return Ok(0);
        }
        self.take_blocks_in_place(buffer, piece_len, direction)
    }

    /// [`take_in_place`](Self::take_in_place) for a piece that is too long to hold.
    fn take_blocks_in_place(
        &mut self,
        buffer: &mut [u8],
        piece_len: usize,
        direction: Direction,
    ) -> Result<usize> {
        let (ready, written) = (self.ready_len(piece_len), self.output_len(piece_len));
        let buffer = buffer.get_mut(..piece_len.max(written)).ok_or(Error)?;
        let (earlier, earlier_len) = (self.held.clone(), mem::take(&mut self.held_len));
        let taken = ready - earlier_len;
        self.hold(&buffer[taken..piece_len]);
        // Move the blocks to the end of the output, so that no intermediate tag overwrites input that is
        // still unread.
        if written > taken {
            buffer.copy_within(..taken, written - taken);
            copy_piece(&earlier[..earlier_len], &mut buffer[written - ready..][..earlier_len]);
        }
        let (output, rest) = buffer.split_at_mut(written);
        self.message.blocks(None, ready, output, self.tag_len, direction);
        zero_piece(rest);
        Ok(written)
    }

    /// How many bytes of text [`end`](Self::end) would now write.
    pub(crate) fn held_len(&self) -> usize {
        self.held_len
    }

    /// Writes the rest of the text at the start of `output`, which must have room, and gives `conclude`
    /// the right tag and that buffer. Nothing of the tag stays on the stack.
    pub(crate) fn end<R>(
        &mut self,
        output: &mut [u8],
        direction: Direction,
        conclude: impl FnOnce(&Tag, &mut [u8]) -> R,
    ) -> R {
        // `step` and the mode's `advance` may have frames of their own.
        wiping_stack(
            6 * SMALL_HELPERS,
            inlined!(|| {
                let rest = Io::apart(&self.held[..self.held_len], output);
                let tag = self.message.step(rest, Next::End, direction);
                conclude(&tag, output)
            }),
        )
    }
}

impl<K, P: Progress> fmt::Debug for Buffered<K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encryptor").finish_non_exhaustive()
    }
}
