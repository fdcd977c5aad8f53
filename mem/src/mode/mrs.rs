//! MRS, the sponge that Granger, Jovanovic, Mennink and Neves give beside OPP and MRO in "Improved
//! Masking for Tweakable Blockciphers with Applications to Authenticated Encryption" (Eurocrypt 2016).
//! The plain model is `tests/suite/src/models/mem.rs`.
//!
//! ```text
//! S = (N, 0, .., 0, rounds, tag bits, 0, K)
//! for each 128 bytes X of A, then of M, then for (|A|, |M|):  S = P(S) ^ X      filled up with zeros
//! T = P(S)
//!
//! S = (T, 0, .., 0, rounds, tag bits, 1, K)
//! for each 96 bytes M[i]:  S = P(S) ^ M[i];  C[i] = S
//! ```
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::primitive::block::{BLOCK, Block, Key, TAG_BITS, words};
use aeadkit_common::mode::{Direction, Job, Part, tail};

/// How many bytes one call of P encrypts.
pub const RATE: usize = 96;

/// One of a message's two states. Its number goes into it at the start.
#[derive(Clone, Copy)]
pub enum Sponge {
    Hash = 0,
    Stream = 1,
}

/// The states of one message, or those of several that take each step together.
pub trait Sponges<B: Block> {
    /// That state of each message, with the message.
    fn each<'a>(&'a mut self, sponge: Sponge) -> impl Iterator<Item = (&'a mut B, Job<'a, Key>)>
    where
        B: 'a;
    /// `S = P(S)` for that state of the `chosen` messages.
    fn permute(&mut self, sponge: Sponge, chosen: impl Fn(Job<'_, Key>) -> bool);
    /// Takes the whole blocks of a string into the hash.
    fn absorb_blocks(&mut self, part: Part);
    /// Encrypts or decrypts each whole `RATE` bytes. After decryption, the hash's next step must be
    /// `absorb_blocks` of the output, which may already be under way.
    fn crypt_blocks(&mut self, direction: Direction);
}

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn mrs<B: Block>(sponges: &mut impl Sponges<B>, direction: Direction) {
    for (S, Job { key, nonce: N, .. }) in sponges.each(Sponge::Hash) {
        let [n0, n1] = words(N);
        *S = initial_state(key, [n0, n1, 0, 0], Sponge::Hash);
    }
    absorb(sponges, Part::Ad);
    if direction == Direction::Decrypt {
        crypt(sponges, Direction::Decrypt);
    }
    absorb(sponges, direction.plaintext(Part::Input, Part::Output));

    sponges.permute(Sponge::Hash, |_| true);
    for (S, job) in sponges.each(Sponge::Hash) {
        let (A, M) = (job.ad.len() as u64, job.io.len() as u64);
        *S ^= &B::from_words([A, M, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    }
    sponges.permute(Sponge::Hash, |_| true);
    for (S, Job { tag: T, .. }) in sponges.each(Sponge::Hash) {
        S.store(T);
    }
    if direction == Direction::Encrypt {
        crypt(sponges, Direction::Encrypt);
    }
}

#[inline(always)]
fn initial_state<B: Block>(key: &Key, [s0, s1, s2, s3]: [u64; 4], sponge: Sponge) -> B {
    let ([k0, k1, k2, k3], R) = (*key.words, key.rounds.into());
    B::from_words([s0, s1, s2, s3, 0, 0, 0, 0, 0, R, TAG_BITS, sponge as u64, k0, k1, k2, k3])
}

#[inline(always)]
fn absorb<B: Block>(sponges: &mut impl Sponges<B>, part: Part) {
    sponges.absorb_blocks(part);
    sponges.permute(Sponge::Hash, |job| !tail(job.string(part), BLOCK).is_empty());
    for (S, job) in sponges.each(Sponge::Hash) {
        if let X @ [_, ..] = tail(job.string(part), BLOCK) {
            *S ^= &B::load_tail(X);
        }
    }
}

#[inline(always)]
fn crypt<B: Block>(sponges: &mut impl Sponges<B>, direction: Direction) {
    for (S, Job { key, tag: T, .. }) in sponges.each(Sponge::Stream) {
        *S = initial_state(key, words(T), Sponge::Stream);
    }
    sponges.crypt_blocks(direction);
    sponges.permute(Sponge::Stream, |job| !job.io.len().is_multiple_of(RATE));
    for (S, job) in sponges.each(Sponge::Stream) {
        S.xor_into(job.io.tail(RATE));
    }
}
