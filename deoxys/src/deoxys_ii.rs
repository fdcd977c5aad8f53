//! Deoxys-II: a hash of everything gives the tag, and the tag tweaks a keystream.
//!
//! ```text
//! tag = E(0x10 || nonce, Hash(ASSOCIATED_DATA, ad) ^ Hash(MESSAGE, message))
//! ciphertext[i] = message[i] ^ E((tag | 1 << 127) ^ i, 0x00 || nonce)
//! ```

use crate::bc::{Bc, KeySize, Schedule};
use crate::tweakable::{Call, MAX_LEN, Tweakable, domain, split_tail, tail_call, tweak};
use aead::array::Array;
use aead::consts::{U15, U16};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Aes, AesKernel, Block, Io, Mode, Vector, Verdict, Words, Zero};
use core::marker::PhantomData;

/// Decryption hashes each stretch of plaintext while it is still in the L1 cache.
const STRETCH: usize = 8192;

/// One message's inputs.
pub struct Job<'a> {
    pub nonce: &'a [u8; 15],
    pub ad: &'a [u8],
    pub io: Io<'a>,
}

impl Job<'_> {
    /// Encrypts, and returns the tag.
    #[inline(always)]
    pub fn seal<E: Tweakable>(self, cipher: &E) -> Block {
        let (nonce, message) = (nonce_block(self.nonce), self.io.input());
        let sum = cipher.hash_blocks(tweak(domain::MESSAGE, 0), 0, split_tail(message).0);
        let tag = tag(cipher, nonce, self.ad, message, sum);
        cipher.xor_keystream(keystream_base(tag), 0, nonce, self.io);
        tag.to_block()
    }

    /// Decrypts under the received tag, and returns the tag that the result should have.
    #[inline(always)]
    pub fn open<E: Tweakable>(mut self, cipher: &E, received: &Block) -> Block {
        let (base, nonce) = (keystream_base(E::Block::load(received)), nonce_block(self.nonce));
        let (mut rest, mut first, mut sum) = (self.io.reborrow(), 0, E::Block::zeroed());
        while !rest.is_empty() {
            let mut stretch = rest.take(rest.len().min(STRETCH));
            cipher.xor_keystream(base, first, nonce, stretch.reborrow());
            let (blocks, _) = split_tail(stretch.output());
            sum = sum ^ cipher.hash_blocks(tweak(domain::MESSAGE, 0), first, blocks);
            first += STRETCH as u64 / 16;
        }
        tag(cipher, nonce, self.ad, self.io.output(), sum).to_block()
    }
}

/// `0x00 || nonce`.
#[inline(always)]
fn nonce_block<B: Vector>(nonce: &[u8; 15]) -> B {
    let (front, back) = (u64::read_le(nonce), u64::read_le(&nonce[7..]));
    B::splat_u128(u128::from(front << 8) | u128::from(back) << 64).hide()
}

#[inline(always)]
fn keystream_base<B: Vector>(tag: B) -> B {
    tag | B::splat_u128(0x80)
}

/// The tag, given the hash of the message's whole blocks.
#[inline(always)]
fn tag<E: Tweakable>(
    cipher: &E,
    nonce: E::Block,
    ad: &[u8],
    message: &[u8],
    sum: E::Block,
) -> E::Block {
    let ad_sum = cipher.hash_blocks(tweak(domain::ASSOCIATED_DATA, 0), 0, split_tail(ad).0);
    let [ad_tail, message_tail] = cipher.encrypt_each([
        tail_call(domain::ASSOCIATED_DATA, ad),
        tail_call(domain::MESSAGE, message),
    ]);
    let block = sum ^ ad_sum ^ ad_tail ^ message_tail;
    cipher.encrypt_each([Some(Call { tweak: nonce ^ tweak(domain::TAG, 0), block })])[0]
}

/// Deoxys-II over the Deoxys-BC with a key of `K` bytes.
#[derive(Clone)]
pub struct DeoxysII<K>(Schedule, PhantomData<K>);

impl<K: KeySize> Mode for DeoxysII<K> {
    type KeySize = K;
    type NonceSize = U15;
    type TagSize = U16;
    const MAX_MESSAGE: u64 = MAX_LEN;
    const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

    #[inline]
    fn new(key: &Array<u8, K>, backend: Backend) -> Self {
        Self(Schedule::new(key, backend), PhantomData)
    }

    fn backend(&self) -> Backend {
        self.0.backend()
    }

    #[inline(always)]
    fn seal(&self, nonce: &Array<u8, U15>, ad: &[u8], io: Io<'_>) -> Array<u8, U16> {
        self.0.backend().run_aes(Seal(&self.0, Job { nonce: &nonce.0, ad, io })).into()
    }

    #[inline(always)]
    fn open(&self, nonce: &Array<u8, U15>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U16>) -> Verdict {
        let job = Job { nonce: &nonce.0, ad, io };
        Verdict::compare(&self.0.backend().run_aes(Open(&self.0, job, &tag.0)), tag)
    }
}

struct Seal<'a>(&'a Schedule, Job<'a>);

impl AesKernel for Seal<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<A: Aes>(self) -> Block {
        self.1.seal(&Bc::<A>::new(self.0))
    }
}

struct Open<'a>(&'a Schedule, Job<'a>, &'a Block);

impl AesKernel for Open<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<A: Aes>(self) -> Block {
        self.1.open(&Bc::<A>::new(self.0), self.2)
    }
}
