//! The end of every decryption.

use super::{SMALL_HELPERS, WIPES_STACK, wipe_below};
use aead::{Error, Result};
use core::ops::BitAnd;
use subtle::ConstantTimeEq;

/// Whether a ciphertext is authentic. It stays secret until [`release`] looks at it.
///
/// `a & b` accepts only if both do.
#[derive(Clone, Copy)]
#[must_use = "pass it to `release`"]
pub struct Verdict {
    differences: u64,
}

impl Verdict {
    /// Accepts if the two strings are equal. Only their lengths affect the time taken.
    #[inline(always)]
    pub fn compare(computed: &[u8], received: &[u8]) -> Self {
        let in_words =
            if cfg!(aeadkit_compact) { 0 } else { computed.len().min(received.len()) / 8 * 8 };
        let (computed_words, computed_rest) = computed.split_at(in_words);
        let (received_words, received_rest) = received.split_at(in_words);
        let mut differences = (computed.len() ^ received.len()) as u64;
        for (a, b) in computed_words.as_chunks().0.iter().zip(received_words.as_chunks().0) {
            differences |= u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b);
        }
        for i in 0..computed_rest.len().min(received_rest.len()) {
            differences |= u64::from(computed_rest[i] ^ received_rest[i]);
        }
        Self { differences }
    }

    /// Accepts if `differences` is zero.
    #[inline(always)]
    pub const fn if_zero(differences: u64) -> Self {
        Self { differences }
    }
}

impl BitAnd for Verdict {
    type Output = Self;

    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl, reason = "both accept if neither has a difference")]
    fn bitand(self, other: Self) -> Self {
        Self::if_zero(self.differences | other.differences)
    }
}

/// Makes the verdict public, and zeroes `output` unless it accepts.
#[inline(always)]
pub fn release(verdict: Verdict, output: &mut [u8]) -> Result<()> {
    /// It stays out of line so that the one permitted branch on a secret has one address.
    #[inline(never)]
    fn decide(verdict: Verdict, output: &mut [u8]) -> Result<()> {
        // `subtle` keeps a narrow CPU from branching on each part of the word. Its call would cost a wide one
        // five stores, and the store queue limits how far a short message overlaps the next.
        let differences = verdict.differences;
        let accepts =
            if cfg!(wide_words) { differences == 0 } else { differences.ct_eq(&0).into() };
        if accepts {
            return Ok(());
        }
        // An empty slice may have an address that is not mapped, where `memset` takes 600 cycles with AVX-512.
        if !output.is_empty() {
            output.fill(0);
        }
        // Without `black_box`, LLVM may compute the result from the secret, and the constant-time checks then
        // report every caller's branch on it.
        core::hint::black_box(Err(Error))
    }
    let outcome = decide(verdict, output);
    if WIPES_STACK && outcome.is_err() {
        // `decide` may have saved registers on the stack that hold the tag which would have been accepted.
        wipe_below(2 * SMALL_HELPERS);
    }
    outcome
}
