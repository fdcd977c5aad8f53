//! Deoxys-I: each block under its own tweak, and a tag from the XOR of the plaintext.
//!
//! ```text
//! ciphertext[i] = E(MESSAGE || nonce || i, message[i])
//! tag = E(TAG || nonce || n, checksum) ^ Hash(ASSOCIATED_DATA, ad)
//! ```
//!
//! A short last block is XORed with an encryption of zeros, and joins the checksum padded.

use crate::bc::{Bc, KeySize, Schedule};
use crate::tweakable::{Call, MAX_LEN, Tweakable, domain, split_tail, tail_call, tweak};
use aead::array::Array;
use aead::consts::{U8, U16};
use aeadkit_common::Backend;
use aeadkit_common::internal::{
    Aes, AesKernel, Block, BlockSealer, Io, Mode, Secret, Vector, Verdict, pad,
};
use core::marker::PhantomData;

/// Deoxys-I over the Deoxys-BC with a key of `K` bytes.
#[derive(Clone)]
pub struct DeoxysI<K>(Schedule, PhantomData<K>);

impl<K> DeoxysI<K> {
    pub fn sealer(&self, nonce: &Array<u8, U8>, ad: &[u8]) -> Sealer<'_> {
        let ad_hash = Secret(self.0.backend().run_aes(HashAd(&self.0, ad)));
        Sealer { progress: self.start(nonce), ad_hash }
    }

    #[inline]
    fn start(&self, nonce: &Array<u8, U8>) -> Progress<'_> {
        Progress {
            key: &self.0,
            nonce: u64::from_be_bytes(nonce.0),
            blocks: 0,
            checksum: Secret::default(),
        }
    }
}

impl<K: KeySize> Mode for DeoxysI<K> {
    type KeySize = K;
    type NonceSize = U8;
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
    fn seal(&self, nonce: &Array<u8, U8>, ad: &[u8], io: Io<'_>) -> Array<u8, U16> {
        self.0.backend().run_aes(Seal(&self.start(nonce), ad, io)).into()
    }

    #[inline(always)]
    fn open(&self, nonce: &Array<u8, U8>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U16>) -> Verdict {
        Verdict::compare(&self.0.backend().run_aes(Open(&self.start(nonce), ad, io)), tag)
    }
}

/// How far a message has come.
struct Progress<'a> {
    key: &'a Schedule,
    nonce: u64,
    blocks: u64,
    checksum: Secret<Block>,
}

impl Progress<'_> {
    #[inline(always)]
    fn tweak<B: Vector>(&self, domain: u8, number: u64) -> B {
        tweak(domain, u128::from(self.nonce) << 60 | u128::from(number))
    }

    /// The call that gives the keystream of a tail after `blocks` blocks, if there is one.
    #[inline(always)]
    fn pad_call<B: Vector>(&self, blocks: u64, tail_len: usize) -> Option<Call<B>> {
        if tail_len == 0 {
            return None;
        }
        Some(Call {
            tweak: self.tweak(domain::MESSAGE | domain::PADDED, blocks),
            block: B::zeroed(),
        })
    }

    #[inline(always)]
    fn tag_call<B: Vector>(&self, blocks: u64, checksum: B, tail: &[u8]) -> Option<Call<B>> {
        Some(if tail.is_empty() {
            Call { tweak: self.tweak(domain::TAG, blocks), block: checksum }
        } else {
            Call {
                tweak: self.tweak(domain::TAG | domain::PADDED, blocks + 1),
                block: checksum ^ pad(tail),
            }
        })
    }

    /// Encrypts whole blocks, and returns the new checksum.
    #[inline(always)]
    fn seal_blocks<A: Aes>(&self, io: Io<'_>) -> A::V128 {
        let sum =
            Bc::<A>::new(self.key).encrypt_blocks(self.tweak(domain::MESSAGE, 0), self.blocks, io);
        sum ^ A::V128::load(&*self.checksum)
    }
}

#[inline(always)]
fn hash_ad_blocks<A: Aes>(cipher: &Bc<'_, A>, ad: &[u8]) -> A::V128 {
    cipher.hash_blocks(tweak(domain::ASSOCIATED_DATA, 0), 0, split_tail(ad).0)
}

/// Encrypts the rest of a message, and returns the tag.
struct Seal<'a>(&'a Progress<'a>, &'a [u8], Io<'a>);

impl AesKernel for Seal<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<A: Aes>(self) -> Block {
        let Self(progress, ad, mut io) = self;
        let (cipher, blocks) = (Bc::<A>::new(progress.key), io.len() / 16);
        // The tag's call is a long chain, so on a short message it starts first.
        let is_short = A::HARDWARE && blocks < 8;
        let checksum = if is_short {
            let mut sum = A::V128::load(&*progress.checksum);
            for block in io.input().as_chunks::<16>().0 {
                sum = sum ^ A::V128::load(block);
            }
            sum
        } else {
            progress.seal_blocks::<A>(io.take(16 * blocks))
        };
        let (count, tail) = (progress.blocks + blocks as u64, split_tail(io.input()).1);
        let [ad_tail, keystream, tag] = cipher.encrypt_each([
            tail_call(domain::ASSOCIATED_DATA, ad),
            progress.pad_call(count, tail.len()),
            progress.tag_call(count, checksum, tail),
        ]);
        if is_short {
            progress.seal_blocks::<A>(io.take(16 * blocks));
        }
        io.store(0, keystream ^ io.load(0));
        (tag ^ ad_tail ^ hash_ad_blocks(&cipher, ad)).to_block()
    }
}

/// Decrypts a whole message, and returns the tag that it should have.
struct Open<'a>(&'a Progress<'a>, &'a [u8], Io<'a>);

impl AesKernel for Open<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<A: Aes>(self) -> Block {
        let Self(start, ad, mut io) = self;
        let (cipher, blocks) = (Bc::<A>::new(start.key), io.len() / 16);
        let [ad_tail, keystream] = cipher.encrypt_each([
            tail_call(domain::ASSOCIATED_DATA, ad),
            start.pad_call(blocks as u64, io.len() % 16),
        ]);
        let checksum = cipher.decrypt_blocks(start.tweak(domain::MESSAGE, 0), io.take(16 * blocks));
        io.store(0, keystream ^ io.load(0));
        let [tag] = cipher.encrypt_each([start.tag_call(blocks as u64, checksum, io.output())]);
        (tag ^ ad_tail ^ hash_ad_blocks(&cipher, ad)).to_block()
    }
}

struct HashAd<'a>(&'a Schedule, &'a [u8]);

impl AesKernel for HashAd<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<A: Aes>(self) -> Block {
        let cipher = Bc::<A>::new(self.0);
        let [tail] = cipher.encrypt_each([tail_call(domain::ASSOCIATED_DATA, self.1)]);
        (tail ^ hash_ad_blocks(&cipher, self.1)).to_block()
    }
}

struct SealBlocks<'a>(&'a Progress<'a>, Io<'a>);

impl AesKernel for SealBlocks<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<A: Aes>(self) -> Block {
        self.0.seal_blocks::<A>(self.1).to_block()
    }
}

/// A message that is encrypted in pieces.
pub struct Sealer<'a> {
    progress: Progress<'a>,
    ad_hash: Secret<Block>,
}

impl BlockSealer<16> for Sealer<'_> {
    const MAX_MESSAGE: u64 = MAX_LEN;

    fn tail_output_len(&self, len: usize) -> usize {
        len + 16
    }

    fn seal_blocks(&mut self, input: &[u8], output: &mut [u8]) {
        let progress = &mut self.progress;
        *progress.checksum =
            progress.key.backend().run_aes(SealBlocks(progress, Io::apart(input, output)));
        progress.blocks += input.len() as u64 / 16;
    }

    fn seal_tail(&mut self, tail: &[u8], output: &mut [u8]) {
        let (body, tag) = output.split_at_mut(tail.len());
        let rest =
            self.progress.key.backend().run_aes(Seal(&self.progress, &[], Io::apart(tail, body)));
        tag.copy_from_slice(
            &(u128::from_ne_bytes(rest) ^ u128::from_ne_bytes(*self.ad_hash)).to_ne_bytes(),
        );
    }
}
