//! SUNDAE: "SUNDAE-GIFT v1.0" (Banik, Bogdanov, Peyrin, Sasaki, Sim, Tischhauser and Todo), which
//! adds nonces to the mode of ToSC 2018. The plain model is `tests/suite/src/models/sundae.rs`.
//!
//! ```text
//! V = E(flags)
//! for each of N || A and M, unless it is empty:
//!     V = E(V ^ block)                for each block but the last
//!     V = E(2 × (V ^ pad(last)))      with 4 in place of 2 if the last block is whole
//! T = V
//! C = M ^ (E(T) || E(E(T)) || ..)
//! ```
//!
//! Here V is always E's next *input*, so that every step is `V = E(V) ^ block`.
#![allow(non_snake_case, reason = "the specification's symbols")]

use aeadkit_common::Backend;
use aeadkit_common::internal::mode::{Direction, HasBackend, Job, Part, pad};
use aeadkit_common::internal::{Block, secret::Secret, simd::Vector};

/// A key of SUNDAE over the cipher `E`, for one size of nonce.
#[derive(Clone)]
pub struct Key<E> {
    pub cipher: E,
    /// `E(flags)` without and with a message, if `N || A` is not empty. They are as secret as a key.
    pub starts: Secret<[Block; 2]>,
}

impl<E: HasBackend> HasBackend for Key<E> {
    #[inline]
    fn backend(&self) -> Backend {
        self.cipher.backend()
    }
}

/// The V of one message, or those of several that take each step together.
pub trait Chains {
    type Cipher;
    type Block: Vector;

    /// Each V, with its message.
    fn each(&mut self) -> impl Iterator<Item = (&mut Self::Block, Job<'_, Key<Self::Cipher>>)>;
    /// `V = E(V)`.
    fn encipher(&mut self);
    /// `V = E(V) ^ pad(block)`, for each block of that [`string`].
    fn absorb(&mut self, part: Part);
    /// XORs `E(T) || E(E(T)) || ..` into the text, where T is the job's tag.
    fn xor_keystream(&mut self);

    /// Both of those, which can run side by side, one block apart.
    #[inline(always)]
    fn decrypt_and_absorb(&mut self) {
        self.xor_keystream();
        self.absorb(Part::Output);
    }
}

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn sundae(chains: &mut impl Chains, direction: Direction) {
    for (V, Job { key, nonce: N, ad: A, io: M, .. }) in chains.each() {
        *V = if N.len() + A.len() == 0 {
            flags(0, false, !M.is_empty())
        } else {
            first_block(N, A, &key.starts[usize::from(!M.is_empty())])
        };
    }
    chains.absorb(Part::Ad);
    for (V, Job { nonce: N, ad: A, .. }) in chains.each() {
        end_string(V, N.len() + A.len());
    }

    match direction {
        Direction::Encrypt => chains.absorb(Part::Input),
        Direction::Decrypt => chains.decrypt_and_absorb(),
    }
    for (V, Job { io: M, .. }) in chains.each() {
        end_string(V, M.len());
    }
    chains.encipher();
    for (V, Job { tag: T, .. }) in chains.each() {
        V.store_nth(T, 0);
    }

    if direction == Direction::Encrypt {
        chains.xor_keystream();
    }
}

/// The block that starts the MAC.
#[inline(always)]
pub fn flags<B: Vector>(nonce_len: usize, has_N_or_A: bool, has_M: bool) -> B {
    let nonce_code = (nonce_len as u8 / 4).saturating_sub(1);
    B::splat_u128((u8::from(has_N_or_A) << 7 | u8::from(has_M) << 6 | nonce_code << 4).into())
}

/// `start ^ pad(the first block of N || A)`.
#[inline(always)]
fn first_block<B: Vector>(N: &[u8], A: &[u8], start: &Block) -> B {
    let after_N = B::zeroed().sixteen_from(pad(&A[..A.len().min(16)]), 16 - N.len());
    B::load_nth(start, 0) ^ B::load_nth(N, 0) ^ after_N
}

/// What [`Chains::absorb`] takes: the text, or `N || A` without its first block.
#[inline(always)]
pub fn string<K>(job: Job<'_, K>, part: Part) -> &[u8] {
    match part {
        Part::Ad => job.ad.get(16 - job.nonce.len()..).unwrap_or_default(),
        text => job.string(text),
    }
}

/// Marks the end of a string of `len` bytes, whose last block has just been added.
#[inline(always)]
fn end_string<B: Vector>(V: &mut B, len: usize) {
    if len > 0 {
        *V = times_2(*V);
        if len.is_multiple_of(16) {
            *V = times_2(*V);
        }
    }
}

/// Multiplies by x, modulo x^16 + x^5 + x^3 + x + 1. The coefficients are whole bytes.
#[inline(always)]
fn times_2<B: Vector>(block: B) -> B {
    const NONE: u8 = 0x80;
    const CARRY: Block =
        [NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, 0, NONE, 0, NONE, 0, NONE];
    block.align_bytes::<1>(block) ^ block.shuffle_bytes(B::splat_block(&CARRY))
}
