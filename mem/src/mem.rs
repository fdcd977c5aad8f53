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

use crate::block::{BLOCK, Block, Key, TAG_BITS, words};
use crate::mask::Mask;
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job, Part, Tag, tail};
use aeadkit_common::secret::Zero;

/// What OPP and MRO keep for one message. The widest comes first, so that all are aligned.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Variables<B> {
    /// A sum of blocks.
    pub S: B,
    pub L: Mask,
    /// The mask of the next whole block.
    pub D: Mask,
    /// As much of OPP's hash of the associated data as goes into the tag.
    pub H: Tag,
}

impl<B: Zero> Zero for Variables<B> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self { S: B::zeroed(), L: Mask::zeroed(), D: Mask::zeroed(), H: Tag::zeroed() }
    }
}

/// A call of E, on the block X under the mask D.
pub struct Call<B> {
    pub D: B,
    pub X: B,
}

/// A call that a message may make, and what it does with the result.
pub trait Step<B> {
    fn call(&self, v: &mut Variables<B>, job: Job<'_, Key>) -> Option<Call<B>>;
    fn result(&self, v: &mut Variables<B>, job: Job<'_, Key>, Y: &B);
}

/// The step with these two halves.
#[inline(always)]
pub fn step<B>(
    call: impl Fn(&mut Variables<B>, Job<'_, Key>) -> Option<Call<B>>,
    result: impl Fn(&mut Variables<B>, Job<'_, Key>, &B),
) -> impl Step<B> {
    (call, result)
}

impl<B, C, R> Step<B> for (C, R)
where
    C: Fn(&mut Variables<B>, Job<'_, Key>) -> Option<Call<B>>,
    R: Fn(&mut Variables<B>, Job<'_, Key>, &B),
{
    #[inline(always)]
    fn call(&self, v: &mut Variables<B>, job: Job<'_, Key>) -> Option<Call<B>> {
        self.0(v, job)
    }

    #[inline(always)]
    fn result(&self, v: &mut Variables<B>, job: Job<'_, Key>, Y: &B) {
        self.1(v, job, Y);
    }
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
    fn encrypt(&mut self, step: impl Step<B>);
    /// Takes two steps, of which the second needs no result of the first.
    fn encrypt_both(&mut self, first: impl Step<B>, second: impl Step<B>);
    /// For each block X: `S ^= E(D; X);  D = φ0(D)`.
    fn hash_blocks(&mut self, part: Part);
    /// For each block: `C = E(D; M)` or the inverse;  `S ^= M;  D = φ0(D)`.
    fn crypt_blocks(&mut self, direction: Direction);
    /// XORs the [`keystream`] into the blocks.
    fn xor_keystream(&mut self);
    /// `xor_keystream`, and then `hash_blocks` of the output.
    fn xor_keystream_and_hash(&mut self);
}

/// Sets L.
#[inline(always)]
pub fn initialise<B: Block>(messages: &mut impl Messages<B>) {
    messages.encrypt(step::<B>(
        inlined!(|_, Job { key, nonce: N, .. }| {
            let ([n0, n1], [k0, k1, k2, k3], R) = (words(N), *key.words, key.rounds.into());
            let X = B::from_words([n0, n1, 0, 0, 0, 0, 0, 0, 0, 0, R, TAG_BITS, k0, k1, k2, k3]);
            Some(Call { D: B::zeroed(), X })
        }),
        inlined!(|v, _, L| v.L.set(L)),
    ));
}

/// `S ^= E(i, 0, 0; A[i])` for each whole block of A, and `E(i, β, 0; pad(A[i]))` for a tail.
#[inline(always)]
pub fn hash_associated_data<B: Block>(messages: &mut impl Messages<B>, beta: usize) {
    if messages.each().all(|(_, job)| job.ad.is_empty()) {
        return;
    }
    for (v, _) in messages.each() {
        v.D.set::<B>(&v.L.phi1(0));
    }
    messages.hash_blocks(Part::Ad);
    hash_tail(messages, Part::Ad, beta);
}

/// `S ^= E(φ1^β(D); pad(X))` for the tail X of a string, if it has one.
#[inline(always)]
pub fn hash_tail<B: Block>(messages: &mut impl Messages<B>, part: Part, beta: usize) {
    messages.encrypt(step::<B>(
        inlined!(|v, job| match tail(job.string(part), BLOCK) {
            [] => None,
            X => Some(Call { D: v.D.phi1(beta), X: B::padded(X) }),
        }),
        inlined!(|v, _, Y| v.S ^= Y),
    ));
}

/// `E(0, 0, 1; (T, 0, .., 0, i))`, block i of MRO's keystream.
#[inline(always)]
pub fn keystream<B: Block>(L: &Mask, T: &Tag, i: u64) -> Call<B> {
    let [t0, t1, t2, t3] = words(T);
    Call { D: L.phi2(), X: B::from_words([t0, t1, t2, t3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, i]) }
}
