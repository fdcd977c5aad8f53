//! A stream's keys on the heap, so that moving a reader or a writer leaves no copy of them.

use super::buffer::Buffer;
use crate::format::{Header, Keys};
use crate::{Error, Suite, wipe};
use aead::Key;
use std::boxed::Box;

pub struct BoxedKeys<S: Suite> {
    pub keys: Box<Keys<S>>,
    /// What a worker makes its own keys from. Sharing `keys` would need `S: 'static` of every caller.
    pub secret: Buffer,
}

impl<S: Suite> BoxedKeys<S> {
    /// As [`Keys::derive`].
    pub fn derive(key: &Key<S::Aead>, context: &[u8], header: &mut Header) -> Self {
        let mut secret = Buffer::default();
        let keep = |bytes: &[u8]| secret.extend(bytes);
        let keys =
            wipe::after_derivation::<S, _>(|| Box::new(Keys::derive(key, context, header, keep)));
        Self { keys, secret }
    }

    /// As [`Keys::derive_checked`].
    pub fn derive_checked(
        key: &Key<S::Aead>,
        context: &[u8],
        header: &Header,
    ) -> Result<Self, Error> {
        let mut secret = Buffer::default();
        let keep = |bytes: &[u8]| secret.extend(bytes);
        let keys = wipe::after_derivation::<S, _>(|| {
            Keys::derive_checked(key, context, header, keep).map(Box::new)
        })?;
        Ok(Self { keys, secret })
    }
}
