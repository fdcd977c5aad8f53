//! LightMAC: "A MAC Mode for Lightweight Block Ciphers" (Luykx, Preneel, Tischhauser and Yasuda,
//! FSE 2016), with the counter of their reference code. The plain model is
//! `tests/suite/src/models/lightmac.rs`.
//!
//! ```text
//! V = E(K1, 1 || M[1]) ^ E(K1, 2 || M[2]) ^ ..      for every whole chunk, the last one too
//! T = E(K2, V ^ (the bytes that are left || 0x80 || 0*))
//! ```
#![allow(non_snake_case, reason = "the specification's symbols")]

use aeadkit_common::mode::tail;

/// The V of one message, or those of several that take each step together.
pub trait Sums {
    /// The bytes in a chunk: a block, less the counter.
    const CHUNK: usize;

    /// Each V, with as much of its message as earlier pieces have not taken.
    fn each(&mut self) -> impl Iterator<Item = (&mut [u8], &[u8])>;
    /// Adds `E(K1, i || M[i])` to V for every whole chunk of that. The counter is big-endian.
    fn add_chunks(&mut self);
    /// `V = E(K2, V)`.
    fn encipher(&mut self);

    /// `V ^= last || 0x80 || 0*`.
    #[inline(always)]
    fn add_padded(V: &mut [u8], last: &[u8]) {
        V.iter_mut().zip(last).for_each(|(sum, byte)| *sum ^= byte);
        V[last.len()] ^= 0x80;
    }
}

/// Ends each message, and leaves its whole tag in V.
#[inline(always)]
pub fn lightmac<X: Sums>(sums: &mut X) {
    sums.add_chunks();
    for (V, M) in sums.each() {
        X::add_padded(V, tail(M, X::CHUNK));
    }
    sums.encipher();
}
