//! The format, written plainly, with an HKDF of its own. Every suite under test has SHA-512.

use aead::{Aead, AeadCore, KeyInit, KeySizeUser, Nonce, array::typenum::Unsigned};
use aeadkit_stream::Suite;
use sha2::{Digest, Sha512};

fn hmac(key: &[u8], message: &[u8]) -> Vec<u8> {
    let pad = |with: u8| (0..128).map(|i| key.get(i).unwrap_or(&0) ^ with).collect::<Vec<_>>();
    let inner = Sha512::digest([&pad(0x36), message].concat());
    Sha512::digest([&pad(0x5c), &inner[..]].concat()).to_vec()
}

/// The header and the derived keys of one stream.
pub struct Model<S: Suite> {
    /// The salt and the commitment.
    pub header: Vec<u8>,
    /// The stream's own key.
    pub key: Vec<u8>,
    cipher: S::Aead,
    base_nonce: Vec<u8>,
}

impl<S: Suite> Model<S> {
    /// Derives the stream's keys.
    pub fn new(key: &[u8], salt: &[u8], context: &[u8]) -> Self {
        let label = b"c2sp.org/chunked-encryption@v1+";
        let info = [label, S::NAME.as_bytes(), &[0], salt, context].concat();
        let first = hmac(key, &[&info[..], &[1]].concat());
        let second = hmac(key, &[&first[..], &info, &[2]].concat());
        let derived = [first, second].concat();
        let (key, rest) = derived.split_at(S::Aead::key_size());
        let (nonce, rest) = rest.split_at(<S::Aead as AeadCore>::NonceSize::USIZE);
        let cipher = S::Aead::new_from_slice(key).unwrap();
        Self {
            header: [salt, &rest[..32]].concat(),
            key: key.to_vec(),
            cipher,
            base_nonce: nonce.to_vec(),
        }
    }

    /// The sealed chunk `index`.
    pub fn chunk(&self, index: u64, text: &[u8]) -> Vec<u8> {
        let count = [&vec![0; self.base_nonce.len() - 8][..], &index.to_be_bytes()].concat();
        let nonce = Nonce::<S::Aead>::from_fn(|i| self.base_nonce[i] ^ count[i]);
        self.cipher.encrypt(&nonce, text).unwrap()
    }

    /// The whole stream.
    pub fn seal(&self, message: &[u8]) -> Vec<u8> {
        let mut sealed = self.header.clone();
        for index in 0..=message.len() / 16384 {
            let rest = &message[16384 * index..];
            sealed.extend_from_slice(&self.chunk(index as u64, &rest[..rest.len().min(16384)]));
        }
        sealed
    }
}
