//! The traits for a message that arrives in pieces.

use super::Sealed;
use crate::mode::{Buffered, Direction, Mode, OnePass, Progress};
use aead::{AeadCore, Error, Nonce, Result};
use core::borrow::Borrow;
use core::fmt;

/// A one-pass AEAD, which can encrypt a message in pieces and in constant memory.
///
/// Only the aeadkit ciphers can implement it.
pub trait Piecewise: AeadCore + Sealed {
    /// The state of one message. It is not `Clone`: a copy would reuse the nonce.
    ///
    /// Name it as `<A as Piecewise>::Encryptor<'_>`. The type behind that may change.
    type Encryptor<'key>: Encryptor
    where
        Self: 'key;

    /// The same with its key inside, so that it borrows nothing. The type behind this may change too.
    type OwnedEncryptor: Encryptor;

    /// Starts a message.
    ///
    /// # Errors
    /// If the associated data is too long for the cipher.
    fn encryptor(&self, nonce: &Nonce<Self>, associated_data: &[u8])
    -> Result<Self::Encryptor<'_>>;

    /// Starts a message that owns the key, to keep in a struct or to send to a thread.
    ///
    /// # Errors
    /// If the associated data is too long for the cipher.
    fn into_encryptor(
        self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
    ) -> Result<Self::OwnedEncryptor>;
}

/// An AEAD whose ciphertext can be checked in pieces by a [`Verifier`](crate::Verifier), and
/// decrypted in pieces by a [`hazmat::Decryptor`](crate::hazmat::Decryptor).
///
/// Only the aeadkit ciphers can implement it.
pub trait PiecewiseDecrypt: AeadCore + Sealed {
    #[doc(hidden)]
    type Mode: OnePass;

    #[doc(hidden)]
    fn mode_key(cipher: &Self) -> &<Self::Mode as Mode>::Key;
}

/// One message being encrypted.
///
/// However the message is split, the outputs of [`update`](Self::update) and then
/// [`finish`](Self::finish), joined, are what `Aead::encrypt` returns. Up to a block of input is
/// held back between calls, so an output may be shorter or longer than its piece.
pub trait Encryptor: fmt::Debug + Sealed {
    /// How many bytes `update` would now write for a piece of `piece_len` bytes.
    fn update_len(&self, piece_len: usize) -> usize;

    /// How many bytes `finish` would now write.
    fn finish_len(&self) -> usize;

    /// Encrypts the next piece into the start of `output`, and returns the length written.
    ///
    /// # Errors
    /// If `output` is shorter than [`update_len`](Self::update_len), or the message would outgrow
    /// the cipher's limit. Nothing has changed then.
    fn update(&mut self, piece: &[u8], output: &mut [u8]) -> Result<usize>;

    /// The same for the piece `buffer[..piece_len]`, with the output at the start of `buffer`.
    ///
    /// If the output is shorter than the piece, the rest of the piece is zeroed.
    ///
    /// # Errors
    /// As for [`update`](Self::update), or if `buffer` is shorter than `piece_len`.
    fn update_in_place(&mut self, buffer: &mut [u8], piece_len: usize) -> Result<usize>;

    /// Writes the rest of the ciphertext and the tag, and returns their length.
    ///
    /// # Errors
    /// If `output` is shorter than [`finish_len`](Self::finish_len).
    fn finish(self, output: &mut [u8]) -> Result<usize>;
}

impl<K: Borrow<P::Key>, P: Progress> Encryptor for Buffered<K, P> {
    fn update_len(&self, piece_len: usize) -> usize {
        self.output_len(piece_len)
    }

    fn finish_len(&self) -> usize {
        self.held_len() + self.tag_len
    }

    fn update(&mut self, piece: &[u8], output: &mut [u8]) -> Result<usize> {
        self.take(piece, output, Direction::Encrypt)
    }

    fn update_in_place(&mut self, buffer: &mut [u8], piece_len: usize) -> Result<usize> {
        self.take_in_place(buffer, piece_len, Direction::Encrypt)
    }

    fn finish(mut self, output: &mut [u8]) -> Result<usize> {
        let output = output.get_mut(..self.finish_len()).ok_or(Error)?;
        let (text_len, tag_len) = (self.held_len(), self.tag_len);
        self.end(output, Direction::Encrypt, |tag, output| {
            output[text_len..].copy_from_slice(&tag[..tag_len])
        });
        Ok(output.len())
    }
}

impl<K, P: Progress> Sealed for Buffered<K, P> {}
