//! Authenticated encryption of one message.
//!
//! ```text
//! state = p12(IV || key || nonce) ^ (0 || key)
//! absorb the associated data, padded, unless it is empty;  flip the last bit
//! encrypt the message, padded, with no permutation after its last block
//! tag = the end of p12(state ^ (rate of zeros || key)) ^ the end of the key
//! ```

use crate::batch;
use crate::key::KeyWords;
use crate::permutation::State;
use crate::sponge::{Format, Shape, Sponge, permute_fully};
use crate::word::{InBestWords, Serial, StateWord};
use aead::array::{Array, ArraySize};
use aead::consts::U16;
use aeadkit_common::internal::{Block, Io, Mode, Secret, Simd, Verdict, wipe};
use aeadkit_common::{Backend, SizedMessage};
use core::marker::PhantomData;

/// One of the ciphers, apart from the sizes of its key and tag.
pub trait Variant: 'static {
    type Format: Format;
    const IV: u64;
}

/// Ascon-AEAD128 of SP 800-232.
pub enum Nist {}
/// Ascon-128 of v1.2.
pub enum V12Rate8 {}
/// Ascon-128a of v1.2.
pub enum V12Rate16 {}
/// Ascon-80pq of v1.2.
pub enum V12LongKey {}

impl Variant for Nist {
    type Format = Shape<16, 8, false>;
    const IV: u64 = 0x0000_1000_808c_0001;
}

impl Variant for V12Rate8 {
    type Format = Shape<8, 6, true>;
    const IV: u64 = 0x8040_0c06_0000_0000;
}

impl Variant for V12Rate16 {
    type Format = Shape<16, 8, true>;
    const IV: u64 = 0x8080_0c08_0000_0000;
}

impl Variant for V12LongKey {
    type Format = Shape<8, 6, true>;
    const IV: u64 = 0xa040_0c06_0000_0000;
}

/// The variant `V` with a key of `K` bytes and a tag of `T` bytes.
pub struct Cipher<V, K, T> {
    pub key: Secret<KeyWords>,
    backend: Backend,
    parameters: PhantomData<(V, K, T)>,
}

impl<V, K, T> Clone for Cipher<V, K, T> {
    fn clone(&self) -> Self {
        Self { key: self.key.clone(), ..*self }
    }
}

impl<V: Variant, K: ArraySize, T: ArraySize> Mode for Cipher<V, K, T> {
    type KeySize = K;
    type NonceSize = U16;
    type TagSize = T;

    #[inline]
    fn new(key: &Array<u8, K>, backend: Backend) -> Self {
        let key = Secret(KeyWords::new::<V::Format>(V::IV, key));
        Self { key, backend, parameters: PhantomData }
    }

    fn backend(&self) -> Backend {
        self.backend
    }

    #[inline]
    fn seal(&self, nonce: &Array<u8, U16>, ad: &[u8], io: Io<'_>) -> Array<u8, T> {
        let tag = crypt::<V::Format>(self.backend, &self.key, &nonce.0, ad, io, false);
        Array::from_fn(|i| tag[i])
    }

    #[inline]
    fn open(&self, nonce: &Array<u8, U16>, ad: &[u8], io: Io<'_>, tag: &Array<u8, T>) -> Verdict {
        let computed = crypt::<V::Format>(self.backend, &self.key, &nonce.0, ad, io, true);
        Verdict::compare(&computed[..T::USIZE], tag)
    }

    fn seal_many(&self, messages: &mut [SizedMessage<'_, U16, T>]) {
        batch::crypt::<V::Format, _, T>(self.backend, messages, false, |m| (&self.key, m));
    }

    fn open_many(&self, messages: &mut [SizedMessage<'_, U16, T>]) {
        batch::crypt::<V::Format, _, T>(self.backend, messages, true, |m| (&self.key, m));
    }
}

/// The steps of a message, which piecewise encryption also takes one by one.
impl<S: Simd, T: StateWord, F: Format> Sponge<S, T, F> {
    #[inline(always)]
    pub fn start(key: &KeyWords, nonce: &Block) -> State<T> {
        let mut state = key.first_state::<T, F>(nonce);
        permute_fully::<S, T>(&mut state);
        key.add_to_end(&mut state);
        state
    }

    #[inline(always)]
    pub fn separate(state: &mut State<T>) {
        state[4].add_word(F::SEPARATOR);
    }

    /// Takes in the rest of the message, and returns the tag.
    #[inline(always)]
    pub fn finish(state: &mut State<T>, key: &KeyWords, mut io: Io<'_>, decrypt: bool) -> Block {
        Self::crypt_blocks(state, &mut io, decrypt);
        Self::last_block(state, &mut io, decrypt);
        key.add_after_rate::<T, F>(state);
        permute_fully::<S, T>(state);
        key.tag::<T, F>(state)
    }
}

/// Encrypts or decrypts, and returns the full tag.
#[inline]
pub fn crypt<F: Format>(
    backend: Backend,
    key: &KeyWords,
    nonce: &Block,
    ad: &[u8],
    io: Io<'_>,
    decrypt: bool,
) -> Block {
    backend.run(InBestWords(Crypt::<F> { key, nonce, ad, io, decrypt, format: PhantomData }))
}

struct Crypt<'a, F> {
    key: &'a KeyWords,
    nonce: &'a Block,
    ad: &'a [u8],
    io: Io<'a>,
    decrypt: bool,
    format: PhantomData<F>,
}

impl<F: Format> Serial for Crypt<'_, F> {
    type Output = Block;

    #[inline(always)]
    fn run<S: Simd, T: StateWord>(self) -> Block {
        let Self { key, nonce, mut ad, io, decrypt, .. } = self;
        let mut state = Sponge::<S, T, F>::start(key, nonce);
        if !ad.is_empty() {
            Sponge::<S, T, F>::absorb_blocks(&mut state, &mut ad);
            Sponge::<S, T, F>::last_block(&mut state, &mut ad, false);
            Sponge::<S, T, F>::next_block(&mut state);
        }
        Sponge::<S, T, F>::separate(&mut state);
        let tag = Sponge::<S, T, F>::finish(&mut state, key, io, decrypt);
        // With the tag, the last state gives away the key.
        wipe(&mut state);
        tag
    }
}
