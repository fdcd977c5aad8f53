//! MRS: one keyed sponge hashes everything to the tag, and a second, started from the tag, encrypts.
//!
//! The first absorbs a whole block a call. The second keeps its last 32 bytes back.

mod batch;
mod lanes;

use crate::cipher::{Key, Nonce, TAG_BITS, Tag, split_tail, words};
use crate::permutation::{BLOCK, Cpu, Job, One};
use aead::array::Array;
use aead::consts::{U16, U32};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Io, Mode, Verdict, open_each, seal_each};
use batch::{Batch, Message};

/// How many bytes one call encrypts.
const RATE: usize = 96;

/// MRS with `ROUNDS` rounds.
#[derive(Clone)]
pub struct Mrs<const ROUNDS: u8>(Key);

impl<const ROUNDS: u8> Mode for Mrs<ROUNDS> {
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
        Seal(&self.0, &nonce.0, ad, io).run_on(self.0.backend).into()
    }

    #[inline(always)]
    fn open(&self, nonce: &Array<u8, U16>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U32>) -> Verdict {
        Verdict::compare(&Open(&self.0, &nonce.0, ad, io, &tag.0).run_on(self.0.backend), tag)
    }

    fn seal_many(&self, messages: &mut [Message<'_>]) {
        if !(Batch { key: &self.0, messages, sealing: true }).run_on(self.0.backend) {
            seal_each(self, messages);
        }
    }

    fn open_many(&self, messages: &mut [Message<'_>]) {
        if !(Batch { key: &self.0, messages, sealing: false }).run_on(self.0.backend) {
            open_each(self, messages);
        }
    }
}

#[inline(always)]
fn initial_state(key: &Key, [s0, s1, s2, s3]: [u64; 4], domain: u64) -> [u64; 16] {
    let ([k0, k1, k2, k3], rounds) = (*key.words, key.rounds.into());
    [s0, s1, s2, s3, 0, 0, 0, 0, 0, rounds, TAG_BITS, domain, k0, k1, k2, k3]
}

/// The first state of the sponge that hashes.
#[inline(always)]
fn hash_start(key: &Key, nonce: &Nonce) -> [u64; 16] {
    let [n0, n1] = words(nonce);
    initial_state(key, [n0, n1, 0, 0], 0)
}

/// The first state of the sponge that encrypts.
#[inline(always)]
fn stream_start(key: &Key, tag: &Tag) -> [u64; 16] {
    initial_state(key, words(tag), 1)
}

/// The last block that is hashed. It makes padding needless.
#[inline(always)]
fn lengths(ad_len: usize, message_len: usize) -> [u64; 16] {
    core::array::from_fn(|j| [ad_len, message_len, 0][j.min(2)] as u64)
}

#[inline(always)]
fn absorb<O: One>(mut state: O, data: &[u8], rounds: u8) -> O {
    let (blocks, tail) = split_tail(data);
    for block in blocks.chunks_exact(BLOCK) {
        state = state.permute(rounds) ^ O::load(block);
    }
    if tail.is_empty() { state } else { state.permute(rounds) ^ O::load_tail(tail) }
}

#[inline(always)]
fn squeeze_tag<O: One>(state: O, lengths: [u64; 16], rounds: u8) -> Tag {
    (state.permute(rounds) ^ O::from_words(lengths)).permute(rounds).first()
}

/// Encrypts or decrypts one whole piece. The ciphertext becomes the front of the state.
#[inline(always)]
fn xor_piece<O: One>(stream: O, mut piece: Io<'_>, sealing: bool) -> O {
    let output = stream ^ O::load(piece.input());
    output.store(piece.output());
    if sealing { output } else { stream ^ O::load(&output.first::<RATE>()) }
}

/// Encrypts or decrypts all whole pieces.
#[inline(always)]
fn xor_pieces<O: One>(mut stream: O, io: &mut Io<'_>, rounds: u8, sealing: bool) -> O {
    while io.len() >= RATE {
        stream = xor_piece(stream.permute(rounds), io.take(RATE), sealing);
    }
    stream
}

/// XORs the keystream into the last piece, after which the state is of no more use.
#[inline(always)]
fn xor_tail<O: One>(stream: O, mut tail: Io<'_>, rounds: u8) {
    if !tail.is_empty() {
        (stream.permute(rounds) ^ O::load_tail(tail.input())).store_tail(tail.output());
    }
}

/// Encrypts, and returns the tag.
struct Seal<'a>(&'a Key, &'a Nonce, &'a [u8], Io<'a>);

impl Job for Seal<'_> {
    type Output = Tag;

    #[inline(always)]
    fn run<C: Cpu>(self) -> Tag {
        let Self(key, nonce, ad, mut io) = self;
        let (mut hash, rounds) = (C::One::from_words(hash_start(key, nonce)), key.rounds);
        for data in [ad, io.input()] {
            hash = absorb(hash, data, rounds);
        }
        let tag = squeeze_tag(hash, lengths(ad.len(), io.len()), rounds);

        let stream = C::One::from_words(stream_start(key, &tag));
        xor_tail(xor_pieces(stream, &mut io, rounds, true), io, rounds);
        tag
    }
}

/// Decrypts under the received tag, and returns the one that the result should have.
struct Open<'a>(&'a Key, &'a Nonce, &'a [u8], Io<'a>, &'a Tag);

impl Job for Open<'_> {
    type Output = Tag;

    /// The two sponges run side by side, the hash a block behind.
    #[inline(always)]
    fn run<C: Cpu>(self) -> Tag {
        let Self(key, nonce, ad, mut io, tag) = self;
        let rounds = key.rounds;
        let mut hash = absorb(C::One::from_words(hash_start(key, nonce)), ad, rounds);
        let mut stream = C::One::from_words(stream_start(key, tag));
        let (mut decrypted, mut hashed) = (0, 0);
        while io.len() - decrypted >= RATE {
            if decrypted - hashed >= BLOCK {
                [stream, hash] = One::permute_both([stream, hash], rounds);
                hash = hash ^ One::load(&io.output()[hashed..][..BLOCK]);
                hashed += BLOCK;
            } else {
                stream = stream.permute(rounds);
            }
            stream = xor_piece(stream, skip(&mut io, decrypted).take(RATE), false);
            decrypted += RATE;
        }
        xor_tail(stream, skip(&mut io, decrypted), rounds);
        let hash = absorb(hash, &io.output()[hashed..], rounds);
        squeeze_tag(hash, lengths(ad.len(), io.len()), rounds)
    }
}

/// All of `io` but its first `len` bytes.
#[inline(always)]
fn skip<'a>(io: &'a mut Io<'_>, len: usize) -> Io<'a> {
    let mut rest = io.reborrow();
    rest.take(len);
    rest
}
