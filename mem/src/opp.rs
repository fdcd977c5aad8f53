//! OPP, as repaired in 2018: each block under its own mask, and a tag from the XOR of the plaintext.
//!
//! ```text
//! ciphertext[i] = E(i, 0, 1; message[i])
//! tag = E(n, 2 or 3, 1; checksum) ^ Hash(ad)           n whole blocks; 3 if there is a tail
//! ```
//!
//! A short last block is XORed with `E(n, 1, 1; 0)`, and joins the checksum padded. The version of
//! 2016 left n out of the tag's tweak, so blocks of zeros could be cut off a message.

use crate::cipher::{Cipher, Key, Nonce, Tag};
use crate::permutation::{BLOCK, Bytes, Cpu, Job, One};
use crate::window::{Window, factor};
use aead::array::Array;
use aead::consts::{U16, U32};
use aeadkit_common::Backend;
use aeadkit_common::internal::{BlockSealer, Io, Mode, Secret, Verdict};

/// OPP with `ROUNDS` rounds.
#[derive(Clone)]
pub struct Opp<const ROUNDS: u8>(Key);

impl<const ROUNDS: u8> Opp<ROUNDS> {
    pub fn sealer(&self, nonce: &Nonce, ad: &[u8]) -> Sealer<'_> {
        let (mask, checksum, ad_hash) = Default::default();
        let mut sealer = Sealer { key: &self.0, mask, checksum, ad_hash };
        StartPieces { sealer: &mut sealer, nonce, ad }.run_on(self.0.backend);
        sealer
    }
}

impl<const ROUNDS: u8> Mode for Opp<ROUNDS> {
    type KeySize = U32;
    type NonceSize = U16;
    type TagSize = U32;

    #[inline]
    fn new(key: &Array<u8, U32>, backend: Backend) -> Self {
        Self(Key::new(&key.0, ROUNDS, backend))
    }

    fn backend(&self) -> Backend {
        self.0.backend
    }

    #[inline(always)]
    fn seal(&self, nonce: &Array<u8, U16>, ad: &[u8], io: Io<'_>) -> Array<u8, U32> {
        Whole::<true>(&self.0, &nonce.0, ad, io).run_on(self.0.backend).into()
    }

    #[inline(always)]
    fn open(&self, nonce: &Array<u8, U16>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U32>) -> Verdict {
        Verdict::compare(&Whole::<false>(&self.0, &nonce.0, ad, io).run_on(self.0.backend), tag)
    }
}

/// Returns the hash of the associated data, and leaves the window at the message's first mask.
#[inline(always)]
fn start<C: Cpu>(key: &Key, nonce: &Nonce, ad: &[u8], window: &mut Window) -> C::One {
    window.start::<C::One>(key.base_mask(nonce));
    let message_mask: C::One = window.mask(factor::PHI2);
    let ad_hash = Cipher::<C>::new(key).hash(window, ad, factor::PHI1);
    window.start(message_mask);
    ad_hash
}

/// Transforms the tail, which may be empty, and returns the encrypted checksum.
#[inline(always)]
fn finish<C: Cpu, const SEAL: bool>(
    cipher: Cipher<C>,
    window: &Window,
    checksum: &Bytes,
    mut tail: Io<'_>,
) -> C::One {
    let checksum = C::One::load(checksum);
    if tail.is_empty() {
        return cipher.encrypt(window.mask(factor::PHI1_TWICE), checksum);
    }
    let (stream_mask, tag_mask) = (window.mask(factor::PHI1), window.mask(factor::PHI1_THRICE));
    let (input, zero) = (C::One::padded(tail.input()), C::One::load(&[]));
    if SEAL {
        let [stream, tag] = cipher.encrypt_both([stream_mask, tag_mask], [zero, checksum ^ input]);
        (stream ^ input).store_tail(tail.output());
        tag
    } else {
        (cipher.encrypt(stream_mask, zero) ^ input).store_tail(tail.output());
        cipher.encrypt(tag_mask, checksum ^ One::padded(tail.output()))
    }
}

/// Encrypts or decrypts a whole message, and returns its tag.
struct Whole<'a, const SEAL: bool>(&'a Key, &'a Nonce, &'a [u8], Io<'a>);

impl<const SEAL: bool> Job for Whole<'_, SEAL> {
    type Output = Tag;

    #[inline(always)]
    fn run<C: Cpu>(self) -> Tag {
        let Self(key, nonce, ad, mut io) = self;
        let (cipher, window, mut checksum) =
            (Cipher::<C>::new(key), &mut Window::new(), [0; BLOCK]);
        let ad_hash = start::<C>(key, nonce, ad, window);
        cipher.transform::<SEAL>(window, io.take(io.len() / BLOCK * BLOCK), &mut checksum);
        (finish::<C, SEAL>(cipher, window, &checksum, io) ^ ad_hash).first()
    }
}

/// A message that is encrypted in pieces.
pub struct Sealer<'a> {
    key: &'a Key,
    mask: Secret<Bytes>,
    checksum: Secret<Bytes>,
    ad_hash: Secret<Tag>,
}

impl BlockSealer<BLOCK> for Sealer<'_> {
    fn tail_output_len(&self, len: usize) -> usize {
        len + size_of::<Tag>()
    }

    fn seal_blocks(&mut self, input: &[u8], output: &mut [u8]) {
        let backend = self.key.backend;
        SealPiece { sealer: self, io: Io::apart(input, output), tag: None }.run_on(backend);
    }

    fn seal_tail(&mut self, tail: &[u8], output: &mut [u8]) {
        let (backend, (body, tag)) = (self.key.backend, output.split_at_mut(tail.len()));
        SealPiece { sealer: self, io: Io::apart(tail, body), tag: Some(tag) }.run_on(backend);
    }
}

struct StartPieces<'a, 'key> {
    sealer: &'a mut Sealer<'key>,
    nonce: &'a Nonce,
    ad: &'a [u8],
}

impl Job for StartPieces<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self) {
        let (Self { sealer, nonce, ad }, window) = (self, &mut Window::new());
        *sealer.ad_hash = start::<C>(sealer.key, nonce, ad, window).first();
        *sealer.mask = window.mask::<C::One>(factor::ONE).first();
    }
}

/// Encrypts whole blocks or, given a place for the tag, the tail.
struct SealPiece<'a, 'key> {
    sealer: &'a mut Sealer<'key>,
    io: Io<'a>,
    tag: Option<&'a mut [u8]>,
}

impl Job for SealPiece<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self) {
        let (Self { sealer, io, tag }, window) = (self, &mut Window::new());
        let cipher = Cipher::<C>::new(sealer.key);
        window.start(C::One::load(&*sealer.mask));
        if let Some(tag) = tag {
            let encrypted_checksum = finish::<C, true>(cipher, window, &sealer.checksum, io);
            let bytes: Tag = (encrypted_checksum ^ One::load(&*sealer.ad_hash)).first();
            tag.copy_from_slice(&bytes);
        } else {
            cipher.transform::<true>(window, io, &mut sealer.checksum);
            *sealer.mask = window.mask::<C::One>(factor::ONE).first();
        }
    }
}
