//! Many independent messages in one call.

use crate::api::Sealed;
use crate::batch::Message;
use aead::{AeadInOut, Result};

/// An AEAD that takes many independent messages at once.
///
/// The result is that of one detached call for each message. Messages run side by side in vector
/// lanes where that is faster, and otherwise one at a time. Nothing is allocated.
///
/// Only the aeadkit ciphers can implement it. [`Message`] has an example under one key. Here each
/// message has its own key, and a damaged one fails alone:
///
/// ```
/// use aeadkit_ascon::aead::Generate;
/// use aeadkit_ascon::{AeadBatch, AsconAead128, Key, KeyInit, Message, Nonce};
///
/// let keys = [(); 2].map(|()| AsconAead128::new(&Key::<AsconAead128>::generate()));
/// let nonces = [(); 2].map(|()| Nonce::<AsconAead128>::generate());
///
/// // Each buffer starts with its plaintext, of 40 and of 576 bytes.
/// let (mut first, mut second) = ([7; 2048], [8; 2048]);
/// let mut batch = [
///     (&keys[0], Message::sealing(nonces[0], b"header", &mut first, 40)),
///     (&keys[1], Message::sealing(nonces[1], b"header", &mut second, 576)),
/// ];
/// AsconAead128::encrypt_batch_with_keys(&mut batch)?;
/// let mut damaged = batch[0].1.packet()?.to_vec();
/// let mut intact = batch[1].1.packet()?.to_vec();
/// damaged[0] ^= 1;
///
/// let mut batch = [
///     (&keys[0], Message::opening(nonces[0], b"header", &mut damaged)),
///     (&keys[1], Message::opening(nonces[1], b"header", &mut intact)),
/// ];
/// assert!(AsconAead128::decrypt_batch_with_keys(&mut batch).is_err());
/// assert!(batch[0].1.plaintext().is_err());
/// assert_eq!(batch[1].1.plaintext()?, [8; 576]);
/// # Ok::<(), aeadkit_ascon::Error>(())
/// ```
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
