//! The tweakable block cipher MEM: Granger, Jovanovic, Mennink and Neves, "Improved Masking for
//! Tweakable Blockciphers with Applications to Authenticated Encryption" (Eurocrypt 2016). The plain
//! model is `tests/suite/src/models/mem.rs`.
//!
//! ```text
//! L = P(N, 0, .., 0, rounds, tag bits, K)
//! D(α, β, γ) = φ0^α(φ1^β(φ2^γ(L)))
//! E(α, β, γ; X) = P(X ^ D(α, β, γ)) ^ D(α, β, γ)
//! ```
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::mode::mask::{phi1, phi2};
use crate::primitive::block::{BLOCK, Block, Key, TAG_BITS, words};
use aeadkit_common::mode::{Direction, Job, Part, Tag, tail};
use aeadkit_common::secret::Zero;

/// What OPP and MRO keep for one message. The widest comes first, so that all are aligned.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Variables<B> {
    /// The sum of the hashed blocks, and later in OPP that of the plaintext.
    pub S: B,
    /// The base of all masks.
    pub L: B,
    /// The mask of the next whole block.
    pub D: B,
    /// As much of OPP's hash of the associated data as goes into the tag.
    pub H: Tag,
}

impl<B: Zero> Zero for Variables<B> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self { S: B::zeroed(), L: B::zeroed(), D: B::zeroed(), H: Tag::zeroed() }
    }
}

/// A call of E, on the block X under the mask D.
pub struct Call<B> {
    pub D: B,
    pub X: B,
}

/// A step of a mode that makes at most one call of E. It has two halves, so that the calls of several
/// messages can run together between them.
pub trait Step<B> {
    /// The call, if this message needs one.
    fn call(&self, v: &Variables<B>, job: Job<'_, Key>) -> Option<Call<B>>;
    /// Uses the call's result Y.
    fn finish(&self, v: &mut Variables<B>, job: Job<'_, Key>, Y: &B);
}

/// One message, or several that take each step of a mode together. Their variables start as zeros.
///
/// The methods on blocks take all the whole blocks of a string, and leave its tail to the mode.
pub trait Messages<B: Block> {
    /// Each message, with its variables.
    fn each<'a>(&'a mut self) -> impl Iterator<Item = (&'a mut Variables<B>, Job<'a, Key>)>
    where
        B: 'a;
    /// Takes the step with every message.
    fn take(&mut self, step: impl Step<B>);
    /// Takes two steps, of which the second needs no result of the first.
    fn take_both(&mut self, first: impl Step<B>, second: impl Step<B>);
    /// For each block X: `S ^= E(D; X);  D = φ0(D)`.
    fn sum_encrypted_blocks(&mut self, part: Part);
    /// For each block: `C = E(D; M)` or the inverse;  `S ^= M;  D = φ0(D)`.
    fn crypt_blocks_and_sum(&mut self, direction: Direction);
    /// XORs the [`keystream`] into the blocks.
    fn xor_keystream(&mut self);
    /// `xor_keystream`, and then `sum_encrypted_blocks` of the output.
    fn xor_keystream_and_sum(&mut self);
}

/// `L = P(N, 0, .., 0, rounds, tag bits, K)`.
pub struct DeriveL;

impl<B: Block> Step<B> for DeriveL {
    #[inline(always)]
    fn call(&self, _: &Variables<B>, Job { key, nonce: N, .. }: Job<'_, Key>) -> Option<Call<B>> {
        let ([n0, n1], [k0, k1, k2, k3], R) = (words(N), *key.words, key.rounds.into());
        let X = B::from_words([n0, n1, 0, 0, 0, 0, 0, 0, 0, 0, R, TAG_BITS, k0, k1, k2, k3]);
        Some(Call { D: B::zeroed(), X })
    }

    #[inline(always)]
    fn finish(&self, v: &mut Variables<B>, _: Job<'_, Key>, L: &B) {
        v.L = *L;
    }
}

/// `S ^= E(i, 0, 0; A[i])` for each whole block of A, and `E(i, β, 0; pad(A[i]))` for a tail.
#[inline(always)]
pub fn hash_associated_data<B: Block>(messages: &mut impl Messages<B>, beta: usize) {
    if messages.each().all(|(_, job)| job.ad.is_empty()) {
        return;
    }
    for (v, _) in messages.each() {
        v.D = v.L;
    }
    messages.sum_encrypted_blocks(Part::Ad);
    messages.take(HashTail { part: Part::Ad, beta });
}

/// `S ^= E(φ1^β(D); pad(X))` for the tail X of a string, if it has one.
pub struct HashTail {
    pub part: Part,
    pub beta: usize,
}

impl<B: Block> Step<B> for HashTail {
    #[inline(always)]
    fn call(&self, v: &Variables<B>, job: Job<'_, Key>) -> Option<Call<B>> {
        match tail(job.string(self.part), BLOCK) {
            [] => None,
            X => Some(Call { D: phi1(&v.D, self.beta), X: B::padded(X) }),
        }
    }

    #[inline(always)]
    fn finish(&self, v: &mut Variables<B>, _: Job<'_, Key>, Y: &B) {
        v.S ^= Y;
    }
}

/// `E(0, 0, 1; (T, 0, .., 0, i))`, block i of MRO's keystream.
#[inline(always)]
pub fn keystream<B: Block>(L: &B, T: &Tag, i: u64) -> Call<B> {
    let [t0, t1, t2, t3] = words(T);
    Call { D: phi2(L), X: B::from_words([t0, t1, t2, t3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, i]) }
}
