//! Many independent messages in one call.

use super::mode::{Mode, check_lengths, open_detached, seal_detached};
use crate::internal::{Sealed, Verdict, release};
use aead::array::{Array, ArraySize};
use aead::{AeadCore, AeadInOut, Error, Result};
use core::fmt;

/// An AEAD that takes many independent messages at once.
///
/// The result is that of one detached call for each message. A serial cipher runs the messages
/// side by side in vector lanes, which is several times faster. Nothing is allocated.
///
/// Only the aeadkit ciphers can implement it.
pub trait AeadBatch: AeadInOut + Sealed {
    /// Encrypts each buffer in place and sets its tag.
    ///
    /// # Errors
    /// If any message is too long for the cipher. That one is left as it was, the others are
    /// encrypted, and [`verdict`](SizedMessage::verdict) tells them apart.
    fn encrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()>;

    /// Decrypts each buffer in place and checks its tag.
    ///
    /// # Errors
    /// If any message is refused. A forged one is zeroed, the others are decrypted, and
    /// [`verdict`](SizedMessage::verdict) tells them apart.
    fn decrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()>;
}

/// One message in a batch of the cipher `A`.
pub type Message<'a, A> = SizedMessage<'a, <A as AeadCore>::NonceSize, <A as AeadCore>::TagSize>;

/// A [`Message`] with a nonce of `N` bytes and a tag of `T` bytes.
pub struct SizedMessage<'a, N: ArraySize, T: ArraySize> {
    /// This message's own nonce.
    pub nonce: Array<u8, N>,
    /// Data that is authenticated but not encrypted.
    pub associated_data: &'a [u8],
    /// The plaintext or the ciphertext, without the tag.
    pub buffer: &'a mut [u8],
    /// Written by encryption and read by decryption.
    pub tag: Array<u8, T>,
    verdict: Result<()>,
}

impl<'a, N: ArraySize, T: ArraySize> SizedMessage<'a, N, T> {
    /// A message to encrypt.
    pub fn new(nonce: Array<u8, N>, associated_data: &'a [u8], buffer: &'a mut [u8]) -> Self {
        Self::with_tag(nonce, associated_data, buffer, Array::default())
    }

    /// A message to decrypt.
    pub fn with_tag(
        nonce: Array<u8, N>,
        associated_data: &'a [u8],
        buffer: &'a mut [u8],
        tag: Array<u8, T>,
    ) -> Self {
        Self { nonce, associated_data, buffer, tag, verdict: Err(Error) }
    }

    /// How the last batch call went for this message.
    ///
    /// # Errors
    /// If it was refused, or has not been in a batch yet.
    pub fn verdict(&self) -> Result<()> {
        self.verdict
    }
}

impl<N: ArraySize, T: ArraySize> fmt::Debug for SizedMessage<'_, N, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Message")
            .field("len", &self.buffer.len())
            .field("verdict", &self.verdict)
            .finish_non_exhaustive()
    }
}

type Messages<'a, M> = [SizedMessage<'a, <M as Mode>::NonceSize, <M as Mode>::TagSize>];

/// Ends one message's decryption.
#[inline]
pub fn conclude<N: ArraySize, T: ArraySize>(
    message: &mut SizedMessage<'_, N, T>,
    verdict: Verdict,
) {
    message.verdict = release(verdict, message.buffer);
}

/// Encrypts the messages one at a time.
pub fn seal_each<M: Mode>(mode: &M, messages: &mut Messages<'_, M>) {
    for message in messages {
        let sealed = seal_detached(
            mode,
            &message.nonce,
            message.associated_data,
            (&mut *message.buffer).into(),
        );
        message.verdict = sealed.map(|tag| message.tag = tag);
    }
}

/// Decrypts the messages one at a time.
pub fn open_each<M: Mode>(mode: &M, messages: &mut Messages<'_, M>) {
    for SizedMessage { nonce, associated_data, buffer, tag, verdict } in messages {
        *verdict = open_detached(mode, nonce, associated_data, (&mut **buffer).into(), tag);
    }
}

/// Gives every message the verdict `start`, and says whether all lengths are within the limits.
fn prepare<M: Mode>(messages: &mut Messages<'_, M>, start: Result<()>) -> bool {
    messages.iter_mut().for_each(|message| message.verdict = start);
    messages.iter().all(|m| check_lengths::<M>(m.associated_data.len(), m.buffer.len()).is_ok())
}

/// `AeadBatch::encrypt_batch`.
pub fn seal_batch<M: Mode>(mode: &M, messages: &mut Messages<'_, M>) -> Result<()> {
    if prepare::<M>(messages, Ok(())) {
        mode.seal_many(messages);
    } else {
        seal_each(mode, messages);
    }
    messages.iter().try_for_each(SizedMessage::verdict)
}

/// `AeadBatch::decrypt_batch`.
pub fn open_batch<M: Mode>(mode: &M, messages: &mut Messages<'_, M>) -> Result<()> {
    if prepare::<M>(messages, Err(Error)) {
        mode.open_many(messages);
    } else {
        open_each(mode, messages);
    }
    messages.iter().try_for_each(SizedMessage::verdict)
}
