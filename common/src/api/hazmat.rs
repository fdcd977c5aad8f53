//! Decryption in pieces, which **hands out plaintext before its tag is checked**.
//!
//! It is for a device that must take one ordinary message, such as a firmware image, that does not
//! fit in its memory. If the format is yours to choose, use `aeadkit-stream`, which has no such danger.
//!
//! Go over the stored ciphertext twice:
//!
//! 1. Give it to a [`Verifier`](crate::Verifier), and stop unless that accepts it.
//! 2. Give it to a [`Decryptor`]. Do not act on the output until that accepts it too.
//!
//! **The storage must not change between the passes.** Whoever can write to it, or can pose as an
//! external chip, makes the second pass put out bytes of their choice, and only its `finish` tells.
//! Destroy the output then. Someone who sees it can decrypt other ciphertext under that key, and with
//! some ciphers can forge messages.

use super::{Piecewise, PiecewiseDecrypt};
use crate::mode::Direction::Decrypt;
use crate::mode::{Buffered, Mode, OnePass};
use crate::secret::{Verdict, building, release};
use aead::{Error, Nonce, Result, Tag};
use core::fmt;

type Key<A> = <<A as PiecewiseDecrypt>::Mode as Mode>::Key;
pub(crate) type Unfinished<'key, A> =
    Buffered<&'key Key<A>, <<A as PiecewiseDecrypt>::Mode as OnePass>::Progress>;

/// One message being decrypted. **Its output may be forged until [`finish`](Self::finish) accepts
/// it**: see [the module](self).
///
/// The pieces are the ciphertext without its tag. However that is split, the outputs, joined, are the
/// same. Up to a block is held back between calls, so an output may be shorter or longer than its piece.
#[must_use = "the output may be forged until `finish` accepts it"]
pub struct Decryptor<'key, A: PiecewiseDecrypt> {
    pub(crate) message: Unfinished<'key, A>,
    first_tag: Option<Tag<A>>,
}

impl<'key, A: PiecewiseDecrypt> Decryptor<'key, A> {
    /// Starts a message whose tag need not be known until its end. Deoxys-II cannot do that.
    ///
    /// # Errors
    /// If the associated data is too long for the cipher.
    pub fn new(cipher: &'key A, nonce: &Nonce<A>, associated_data: &[u8]) -> Result<Self>
    where
        A: Piecewise,
    {
        building(|| Self::start(cipher, nonce, associated_data, None))
    }

    /// Starts a message of any cipher. [`finish`](Self::finish) must be given the same tag.
    ///
    /// # Errors
    /// If the associated data is too long for the cipher.
    pub fn with_tag(
        cipher: &'key A,
        nonce: &Nonce<A>,
        associated_data: &[u8],
        tag: &Tag<A>,
    ) -> Result<Self> {
        building(|| Self::start(cipher, nonce, associated_data, Some(tag)))
    }

    pub(crate) fn start(
        cipher: &'key A,
        nonce: &[u8],
        ad: &[u8],
        tag: Option<&Tag<A>>,
    ) -> Result<Self> {
        let unknown = &Tag::<A>::default();
        let message =
            Buffered::start::<A::Mode>(A::mode_key(cipher), nonce, ad, tag.unwrap_or(unknown))?;
        Ok(Self { message, first_tag: tag.cloned() })
    }

    /// How many bytes `update` would now write for a piece of `piece_len` bytes.
    pub fn update_len(&self, piece_len: usize) -> usize {
        self.message.output_len(piece_len)
    }

    /// How many bytes `finish` would now write.
    pub fn finish_len(&self) -> usize {
        self.message.held_len()
    }

    /// Decrypts the next piece into the start of `output`, and returns the length written.
    ///
    /// # Errors
    /// If `output` is shorter than [`update_len`](Self::update_len), or the message would outgrow
    /// the cipher's limit. Nothing has changed then.
    pub fn update(&mut self, piece: &[u8], output: &mut [u8]) -> Result<usize> {
        self.message.take(piece, output, Decrypt)
    }

    /// The same for the piece `buffer[..piece_len]`, with the output at the start of `buffer`.
    ///
    /// # Errors
    /// As for [`update`](Self::update), or if `buffer` is shorter than `piece_len`.
    pub fn update_in_place(&mut self, buffer: &mut [u8], piece_len: usize) -> Result<usize> {
        self.message.take_in_place(buffer, piece_len, Decrypt)
    }

    /// Checks the tag, writes the rest of the plaintext, and returns its length.
    ///
    /// # Errors
    /// If the message is not authentic, which leaves zeros in place of the rest, or if `output` is
    /// shorter than [`finish_len`](Self::finish_len). **Destroy all earlier output then.**
    pub fn finish(mut self, tag: &Tag<A>, output: &mut [u8]) -> Result<usize> {
        self.end(tag, output)
    }

    /// `finish` by reference, which spares a verifier a second copy of the state on a small stack.
    pub(crate) fn end(&mut self, tag: &Tag<A>, output: &mut [u8]) -> Result<usize> {
        let output = output.get_mut(..self.finish_len()).ok_or(Error)?;
        // Deoxys-II's keystream came from the first tag, so that one must be right too.
        let first = self.first_tag.as_ref().unwrap_or(tag);
        self.message.end(output, Decrypt, |right, output| {
            let right = &right[..tag.len()];
            release(Verdict::compare(right, tag) & Verdict::compare(right, first), output)
        })?;
        Ok(output.len())
    }
}

impl<A: PiecewiseDecrypt> fmt::Debug for Decryptor<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decryptor").finish_non_exhaustive()
    }
}
