//! Suites that a user might define, and the inputs of most tests.

use super::model::Model;
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition};
use aeadkit_stream::{DeoxysII128, Suite, hazmat::ToleratesRepeatedNonces};
use sha2::{Digest, Sha512};
use std::sync::LazyLock;

/// The suites that the property tests choose from. They differ in whether the cipher has batches, in
/// where it puts its tag, and in whether it is ours.
#[derive(arbitrary::Arbitrary, Clone, Copy, Debug)]
pub(crate) enum AnySuite {
    Ascon,
    TagFirst,
    Cobblestone,
    Deoxys,
}

/// A suite with no batches, whose cipher puts its tag before the ciphertext.
pub enum TagFirstSuite {}

impl Suite for TagFirstSuite {
    type Aead = Careless;
    type Hash = sha2::Sha512;
    const NAME: &str = "AWKWARD";
}

impl ToleratesRepeatedNonces for TagFirstSuite {}

/// Deoxys-II with its tag first, which leaves bytes other than zeros in the output of a forgery.
pub struct Careless(DeoxysII128);

impl KeySizeUser for Careless {
    type KeySize = <DeoxysII128 as KeySizeUser>::KeySize;
}

impl KeyInit for Careless {
    fn new(key: &Key<Self>) -> Self {
        Self(DeoxysII128::new(key))
    }
}

impl AeadCore for Careless {
    type NonceSize = <DeoxysII128 as AeadCore>::NonceSize;
    type TagSize = <DeoxysII128 as AeadCore>::TagSize;
    const TAG_POSITION: TagPosition = TagPosition::Prefix;
}

impl AeadInOut for Careless {
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<Self>> {
        self.0.encrypt_inout_detached(nonce, ad, buffer)
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> aead::Result<()> {
        let verdict = self.0.decrypt_inout_detached(nonce, ad, buffer.reborrow(), tag);
        verdict.inspect_err(|_| buffer.get_out().fill(0xbd))
    }
}

/// A key for any suite with 128-bit keys.
pub const KEY: [u8; 16] = *b"sixteen byte key";
/// The salt of most tests.
pub const SALT: [u8; 24] = [0x5a; 24];
/// The context of most tests.
pub const CONTEXT: &[u8] = b"context";

/// [`KEY`], as a suite takes it.
pub fn key<S: Suite>() -> Key<S::Aead> {
    KEY[..].try_into().unwrap()
}

/// The model of the stream with [`KEY`], [`SALT`] and [`CONTEXT`].
pub fn model<S: Suite>() -> Model<S> {
    Model::new(&KEY, &SALT, CONTEXT)
}

/// Up to 8 MiB of plaintext.
pub fn message(len: usize) -> &'static [u8] {
    static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        (0..1_u32 << 17).flat_map(|count| Sha512::digest(count.to_le_bytes())).collect()
    });
    &BYTES[..len]
}
