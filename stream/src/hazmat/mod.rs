//! Ways to seal that leave a duty to the caller.
//!
//! [`PartSealer`] seals the parts of one stream in any order.
//!
//! The functions take the caller's own salt, for known answers and unusual sources of randomness.
//! **A salt must never repeat under one key.** Two streams with the same key, context and salt have
//! the same nonces. Their chunks can be exchanged unnoticed, and with most ciphers their plaintext
//! shows. That holds for a second attempt at the same file too.

mod parts;

pub use parts::{PartSealer, ToleratesRepeatedNonces};

use crate::layout::SALT_LEN;
use crate::{Sealer, Suite, wipe};
use aead::Key;

/// A [`Sealer`] with this salt of 24 bytes, which **must never repeat**.
pub fn sealer_with_salt<S: Suite>(
    key: &Key<S::Aead>,
    context: &[u8],
    salt: &[u8; SALT_LEN],
) -> Sealer<S> {
    wipe::after_derivation::<S, _>(|| Sealer::derive(key, context, salt))
}

/// A [`Writer`](crate::Writer) with this salt of 24 bytes, which **must never repeat**.
#[cfg(feature = "std")]
pub fn writer_with_salt<S: Suite, W: std::io::Write>(
    key: &Key<S::Aead>,
    context: &[u8],
    salt: &[u8; SALT_LEN],
    output: W,
) -> crate::Writer<S, W> {
    crate::Writer::with_salt(key, context, salt, output)
}
