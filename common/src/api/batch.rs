//! Many independent messages in one call.

use crate::api::Sealed;
use crate::batch::Message;
use aead::{AeadInOut, Result};

/// An AEAD that takes many independent messages at once.
///
/// The result is that of one detached call for each message. Messages run side by side in vector
/// lanes where that is faster, and otherwise one at a time. Nothing is allocated.
///
/// Only the aeadkit ciphers can implement it.
pub trait AeadBatch: AeadInOut + Sealed + Sized {
    /// Encrypts each message and sets its tag.
    ///
    /// # Errors
    /// If any message is too long for the cipher, or its buffer has the wrong length. That one is
    /// left as it was, the others are encrypted, and [`verdict`](Message::verdict) tells them
    /// apart.
    fn encrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()>;

    /// Decrypts each message and checks its tag.
    ///
    /// # Errors
    /// If any message is refused. The buffer of a forged one is zeroed, one with an impossible length
    /// is left as it was, the others are decrypted, and [`verdict`](Message::verdict) tells them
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
