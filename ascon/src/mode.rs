//! Ascon's authenticated encryption: NIST SP 800-232, section 4.1, and section 2.4 of "Ascon v1.2",
//! which differs only in its [`Format`] and IV. The plain model is `tests/suite/src/models/ascon.rs`.
//!
//! ```text
//! S = p12(IV || K || N) ^ (0* || K)
//! for each block A[i] of pad(A), unless A is empty:    S = pb(S ^ (A[i] || 0*))
//! S = S ^ (0* || 1)
//! for each whole block P[i]:        C[i] = S[..r] ^ P[i];  S = pb(C[i] || S[r..])
//! for what is left, P[n]:           C[n] = S[..r] ^ P[n];  S = S ^ (pad(P[n]) || 0*)
//! T = the end of p12(S ^ (0^r || K || 0*)) ^ the end of K
//! ```
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::primitive::{Format, Key, State, StateWord, add_padding};
use aeadkit_common::mode::{Data, Direction, Job, tail};

/// The state of one message, or those of several that take each step together.
pub trait Sponges<F: Format> {
    type Word: StateWord;

    /// Each state, with its message.
    fn each(&mut self) -> impl Iterator<Item = (&mut State<Self::Word>, Job<'_, Key>)>;
    /// Applies p12 to every state.
    fn permute_fully(&mut self);
    /// Applies pb to the states of the `chosen` messages.
    fn permute(&mut self, chosen: impl Fn(&Job<'_, Key>) -> bool);
    /// Takes in the whole blocks of A, with pb after each.
    fn absorb_blocks(&mut self);
    /// Encrypts or decrypts the whole blocks of the text, with pb after each.
    fn crypt_blocks(&mut self, direction: Direction);
    /// Takes in less than a block of A or of the text. No permutation follows.
    fn exchange_bytes(S: &mut State<Self::Word>, bytes: impl Data, direction: Direction);
}

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn ascon<F: Format>(sponges: &mut impl Sponges<F>, direction: Direction) {
    initialise(sponges);
    process_associated_data(sponges);
    process_text(sponges, direction);
    finalise(sponges);
}

#[inline(always)]
pub fn initialise<F: Format>(sponges: &mut impl Sponges<F>) {
    for (S, Job { key: K, nonce: N, .. }) in sponges.each() {
        K.start::<_, F>(S, N);
    }
    sponges.permute_fully();
    for (S, Job { key: K, .. }) in sponges.each() {
        K.add_to_end(S);
    }
}

#[inline(always)]
pub fn process_associated_data<F: Format, X: Sponges<F>>(sponges: &mut X) {
    sponges.absorb_blocks();
    for (S, Job { ad: A, .. }) in sponges.each() {
        if !A.is_empty() {
            X::exchange_bytes(S, tail(A, F::RATE), Direction::Encrypt);
            add_padding::<_, F>(S, A.len());
        }
    }
    sponges.permute(|job| !job.ad.is_empty());
    for (S, _) in sponges.each() {
        S[4].add_word(F::LAST_BIT);
    }
}

#[inline(always)]
pub fn process_text<F: Format, X: Sponges<F>>(sponges: &mut X, direction: Direction) {
    sponges.crypt_blocks(direction);
    for (S, Job { io: text, .. }) in sponges.each() {
        let len = text.len();
        X::exchange_bytes(S, text.tail(F::RATE), direction);
        add_padding::<_, F>(S, len);
    }
}

#[inline(always)]
pub fn finalise<F: Format>(sponges: &mut impl Sponges<F>) {
    for (S, Job { key: K, .. }) in sponges.each() {
        K.add_after_rate::<_, F>(S);
    }
    sponges.permute_fully();
    for (S, Job { key: K, tag: T, .. }) in sponges.each() {
        K.write_tag::<_, F>(S, T);
    }
}
