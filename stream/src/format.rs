//! The cryptography of C2SP's chunked encryption, version 1 (<https://c2sp.org/chunked-encryption>).
//!
//! ```text
//! info = "c2sp.org/chunked-encryption@v1+" || NAME || 0x00 || salt || context
//! key || base nonce || commitment = HKDF-Expand(input key, info)
//! chunk i = AEAD(key, base nonce XOR i, no associated data, plaintext[16384 i ..][.. 16384])
//! ```
//!
//! Its plain model is `tests/stream/support/model.rs`.

use crate::layout::{CHUNK_LEN, COMMITMENT_LEN, HEADER_LEN, MAX_CHUNKS, SALT_LEN, tag_len};
use crate::{Error, Suite};
use aead::array::typenum::Unsigned;
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition};
use aeadkit_common::secret::{Verdict, release};
use core::ffi::CStr;
use core::ops::Range;
use digest::common::BlockSizeUser;
use digest::{Output, OutputSizeUser};
use hkdf::SimpleHkdf;
use zeroize::{Zeroize, Zeroizing};

const LABEL: &[u8] = b"c2sp.org/chunked-encryption@v1+";
/// Room for a suite's key, nonce and commitment.
const MAX_DERIVED: usize = 256;

/// The salt and the commitment.
pub type Header = [u8; HEADER_LEN];
pub type Salt = [u8; SALT_LEN];

/// A salt from the operating system.
#[cfg(feature = "getrandom")]
pub fn random_salt() -> Result<Salt, Error> {
    aead::Generate::try_generate().map_err(|_| Error::NoRandomness)
}

/// A header whose commitment [`Keys::derive`] has yet to write.
pub fn blank_header(salt: &Salt) -> Header {
    let mut header = [0; HEADER_LEN];
    header[..SALT_LEN].copy_from_slice(salt);
    header
}

/// What seals and opens the chunks of one stream.
///
/// Its methods leave secrets on the stack, so every call of one is inside one of `wipe`'s wrappers.
pub struct Keys<S: Suite> {
    pub cipher: S::Aead,
    base_nonce: Nonce<S::Aead>,
}

impl<S: Suite> Keys<S> {
    const KEY_LEN: usize = <S::Aead as KeySizeUser>::KeySize::USIZE;
    const NONCE_LEN: usize = <S::Aead as AeadCore>::NonceSize::USIZE;
    const DERIVED_LEN: usize = Self::KEY_LEN + Self::NONCE_LEN + COMMITMENT_LEN;

    const IS_ALLOWED: () = {
        let hash_len = <S::Hash as OutputSizeUser>::OutputSize::USIZE;
        let block_len = <S::Hash as BlockSizeUser>::BlockSize::USIZE;
        assert!(Self::KEY_LEN >= 16, "a stream's cipher needs a key of 16 bytes or more");
        assert!(Self::NONCE_LEN >= 12, "a stream's cipher needs a nonce of 12 bytes or more");
        assert!(tag_len::<S>() >= 16, "a stream's cipher needs a tag of 16 bytes or more");
        assert!(Self::DERIVED_LEN <= MAX_DERIVED, "a key and a nonce may have 224 bytes in all");
        assert!(hash_len >= 32, "a stream's hash needs an output of 32 bytes or more");
        assert!(block_len >= hash_len, "a stream's hash needs a block as long as its output");
        assert!(
            !S::NAME.is_empty() && !has_zero(S::NAME.as_bytes()),
            "a suite needs a name, with no zero byte in it"
        );
    };

    /// Derives the keys of a new stream, and writes the commitment after the salt in `header`.
    ///
    /// `keep` sees the bytes from which [`from_secret`](Self::from_secret) makes the same keys.
    #[inline(always)]
    pub fn derive(
        input_key: &Key<S::Aead>,
        context: &[u8],
        header: &mut Header,
        keep: impl FnOnce(&[u8]),
    ) -> Self {
        let () = Self::IS_ALLOWED;
        let (salt, commitment) = header.split_at_mut(SALT_LEN);
        let mut derived = Zeroizing::new([0; MAX_DERIVED]);
        let derived = &mut derived[..Self::DERIVED_LEN];
        expand::<S>(input_key, &[LABEL, S::NAME.as_bytes(), &[0], salt, context], derived);

        let (secret, derived_commitment) = derived.split_at(Self::KEY_LEN + Self::NONCE_LEN);
        commitment.copy_from_slice(derived_commitment);
        keep(secret);
        Self::from_secret(secret)
    }

    /// Derives the keys of an existing stream, and checks its commitment in constant time.
    #[inline(always)]
    pub fn derive_checked(
        input_key: &Key<S::Aead>,
        context: &[u8],
        header: &Header,
        keep: impl FnOnce(&[u8]),
    ) -> Result<Self, Error> {
        let mut expected = *header;
        let keys = Self::derive(input_key, context, &mut expected, keep);
        let verdict = Verdict::compare(&expected[SALT_LEN..], &header[SALT_LEN..]);
        release(verdict, &mut []).map_err(|_| Error::WrongKey)?;
        Ok(keys)
    }

    /// `secret` is the stream's key followed by its base nonce.
    pub fn from_secret(secret: &[u8]) -> Self {
        let (key, base_nonce) = secret.split_at(Self::KEY_LEN);
        let cipher = S::Aead::new(key.try_into().expect("cut to size"));
        Self { cipher, base_nonce: base_nonce.try_into().expect("cut to size") }
    }

    /// The base nonce XOR `index`, which is big-endian.
    pub fn nonce(&self, index: u64) -> Result<Nonce<S::Aead>, Error> {
        if index >= MAX_CHUNKS {
            return Err(Error::TooLong);
        }
        let mut nonce = self.base_nonce.clone();
        nonce.iter_mut().rev().zip(index.to_le_bytes()).for_each(|(byte, count)| *byte ^= count);
        Ok(nonce)
    }

    /// Encrypts the text of a chunk, and returns its tag.
    pub fn seal(&self, index: u64, text: InOutBuf<'_, '_, u8>) -> Result<Tag<S::Aead>, Error> {
        let tag = self.cipher.encrypt_inout_detached(&self.nonce(index)?, &[], text);
        tag.map_err(|_| Error::ChunkSize)
    }

    /// Decrypts the text of a chunk, or zeroes the output: not every cipher does that itself.
    pub fn open(
        &self,
        index: u64,
        mut text: InOutBuf<'_, '_, u8>,
        tag: &Tag<S::Aead>,
    ) -> Result<(), Error> {
        let verdict =
            self.cipher.decrypt_inout_detached(&self.nonce(index)?, &[], text.reborrow(), tag);
        verdict.map_err(|_| {
            text.get_out().fill(0);
            damaged(index, text.len())
        })
    }
}

impl<S: Suite> Drop for Keys<S> {
    fn drop(&mut self) {
        self.base_nonce.as_mut_slice().zeroize();
    }
}

/// HKDF-Expand, with no Extract step.
fn expand<S: Suite>(key: &[u8], info: &[&[u8]], output: &mut [u8]) {
    // The `hkdf` crate wants a key as long as the hash. HMAC fills its key up to a block with zeros,
    // so adding some of them here changes nothing.
    let mut padded = Output::<S::Hash>::default();
    padded.iter_mut().zip(key).for_each(|(to, from)| *to = *from);
    let hkdf =
        SimpleHkdf::<S::Hash>::from_prk(if key.len() < padded.len() { &padded } else { key });
    padded.as_mut_slice().zeroize();
    hkdf.expect("a long key").expand_multi_info(info, output).expect("a short output");
}

/// Where the text and the tag lie in a sealed chunk that has `len` bytes of text.
pub fn parts<S: Suite>(len: usize) -> [Range<usize>; 2] {
    let tag_len = tag_len::<S>();
    match S::Aead::TAG_POSITION {
        TagPosition::Postfix => [0..len, len..len + tag_len],
        TagPosition::Prefix => [tag_len..tag_len + len, 0..tag_len],
    }
}

/// The error for a chunk that has `len` bytes of text and the wrong tag.
pub fn damaged(index: u64, len: usize) -> Error {
    Error::Damaged { chunk: index, is_last: len < CHUNK_LEN }
}

const fn has_zero(bytes: &[u8]) -> bool {
    CStr::from_bytes_until_nul(bytes).is_ok()
}
