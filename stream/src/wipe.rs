//! Removes keys and plaintext from memory that is no longer in use.
//!
//! `tests/stream/isolated/stack.rs` checks the depths to which the stack is wiped.

use crate::Suite;
use aeadkit_common::secret::wiping_stack;

/// The stack that `hkdf`, the hash and the cipher's key setup may use. With SHA-512 they take 5.5 KiB.
const DERIVATION_STACK: usize = 8 << 10;

/// The stack that a batch may use beyond that of one chunk. Ascon's take 10.5 KiB with AVX-512.
const BATCH_STACK: usize = 16 << 10;

/// Zeroes `bytes` even if they are about to be freed.
pub fn bytes(bytes: &mut [u8]) {
    // `Zeroize` would write one byte at a time, which is slower than sealing them.
    bytes.fill(0);
    zeroize::optimization_barrier(bytes);
}

/// Runs `work`, which derives or moves keys, and then zeroes the stack that it has used.
#[inline(always)]
pub fn after_derivation<S: Suite, T>(work: impl FnOnce() -> T) -> T {
    wiping_stack(DERIVATION_STACK.max(S::CIPHER_STACK), work)
}

/// Runs `work`, which seals or opens `count` chunks, and then zeroes the stack that it has used.
#[inline(always)]
pub fn after_chunks<S: Suite, T>(count: usize, work: impl FnOnce() -> T) -> T {
    let has_batch = S::BATCHES.is_some() && count > 1;
    wiping_stack(S::CIPHER_STACK + if has_batch { BATCH_STACK } else { 0 }, work)
}
