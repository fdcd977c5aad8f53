//! Many independent messages in one call.

use crate::internal::Sealed;
use aead::array::{Array, ArraySize};
use aead::{AeadCore, AeadInOut, Error, Result};
use core::fmt;

/// An AEAD that takes many independent messages at once.
///
/// The result is that of one detached call for each message. Messages run side by side in vector
/// lanes where that is faster, and otherwise one at a time. Nothing is allocated.
///
/// Only the aeadkit ciphers can implement it.
pub trait AeadBatch: AeadInOut + Sealed {
    /// Encrypts each message and sets its tag.
    ///
    /// # Errors
    /// If any message is too long for the cipher, or its buffer has the wrong length. That one is
    /// left as it was, the others are encrypted, and [`verdict`](SizedMessage::verdict) tells them
    /// apart.
    fn encrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()>;

    /// Decrypts each message and checks its tag.
    ///
    /// # Errors
    /// If any message is refused. The buffer of a forged one is zeroed, one with an impossible length
    /// is left as it was, the others are decrypted, and [`verdict`](SizedMessage::verdict) tells them
    /// apart.
    fn decrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()>;

    /// [`encrypt_batch`](Self::encrypt_batch) with a key for each message.
    ///
    /// # Errors
    /// As for `encrypt_batch`.
    fn encrypt_batch_with_keys(batch: &mut [(&Self, Message<'_, Self>)]) -> Result<()>;

    /// [`decrypt_batch`](Self::decrypt_batch) with a key for each message.
    ///
    /// # Errors
    /// As for `decrypt_batch`.
    fn decrypt_batch_with_keys(batch: &mut [(&Self, Message<'_, Self>)]) -> Result<()>;
}

/// One message in a batch of the cipher `A`.
pub type Message<'a, A> = SizedMessage<'a, <A as AeadCore>::NonceSize, <A as AeadCore>::TagSize>;

/// A [`Message`] with a nonce of `N` bytes and a tag of `T` bytes.
///
/// It is encrypted or decrypted in place, with its tag apart. Two methods change that:
///
/// | | Encryption | Decryption |
/// |---|---|---|
/// | [`tag_in_packet`](Self::tag_in_packet) | `buffer` has the plaintext and room for the tag | `buffer` is the packet |
/// | [`reading_from`](Self::reading_from) | `buffer` gets the ciphertext of the input | `buffer` gets the plaintext of the input |
/// | Both | `buffer` gets the packet, `T` bytes longer than the input | the input is the packet, `T` bytes longer than `buffer` |
pub struct SizedMessage<'a, N: ArraySize, T: ArraySize> {
    /// This message's own nonce.
    pub nonce: Array<u8, N>,
    /// Data that is authenticated but not encrypted.
    pub associated_data: &'a [u8],
    /// The plaintext or the ciphertext. It has no tag unless the message was made with one in it.
    pub buffer: &'a mut [u8],
    /// Written by encryption and read by decryption.
    pub tag: Array<u8, T>,
    pub(crate) input: Option<&'a [u8]>,
    pub(crate) tag_in_packet: bool,
    /// Whether a mode has computed its tag, and the driver need only conclude it.
    pub(crate) has_job: bool,
    pub(crate) verdict: Result<()>,
}

impl<'a, N: ArraySize, T: ArraySize> SizedMessage<'a, N, T> {
    /// A message to encrypt, or one whose tag will be [in its packet](Self::tag_in_packet).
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
        let (input, tag_in_packet, verdict) = (None, false, Err(Error));
        Self { nonce, associated_data, buffer, tag, input, tag_in_packet, has_job: false, verdict }
    }

    /// Keeps the tag with the ciphertext, as `Aead::encrypt` does: after it, or for a cipher whose
    /// `TAG_POSITION` is `Prefix`, before it. In place, the plaintext lies where the ciphertext does.
    ///
    /// A batch then ignores what [`tag`](Self::tag) holds, and leaves a copy of the packet's there.
    #[must_use]
    pub fn tag_in_packet(self) -> Self {
        Self { tag_in_packet: true, ..self }
    }

    /// Reads the text from `input`, and only writes to the buffer.
    #[must_use]
    pub fn reading_from(self, input: &'a [u8]) -> Self {
        Self { input: Some(input), ..self }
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
