//! A ciphertext of Deoxys-II that arrives in a run of short pieces.
//!
//! By itself, each piece waits for the cipher twice: for its keystream, and then for its hash. But the
//! keystream depends only on the tag, and the hash is not needed until the end. So a stretch of keystream
//! is made ahead, and the plaintext takes its place until the whole stretch can be hashed.

use super::kernels::{hash_stretch, keystream_stretch};
use super::pieces::ProgressII;
use crate::primitive::bc::Schedule;
use aeadkit_common::cpu::target::PREFERS_CALLS;
use aeadkit_common::cpu::{HasBackend, Portable, Simd, Vector};
use aeadkit_common::mode::{Io, Next};
use aeadkit_common::secret::Secret;

/// A small CPU has no memory to spare for a stretch.
pub const HAS_LOOKAHEAD: bool = !PREFERS_CALLS;

/// The most bytes in a stretch.
const STRETCH: usize = if HAS_LOOKAHEAD { 512 } else { 0 };

/// A piece is short if it has at most this many bytes.
const SHORT: usize = 256;

/// After this many short pieces in a row, a stretch of keystream is likely to be used.
const RUN: u8 = 8;

/// [`ProgressII`], and the plaintext that it has yet to hash.
pub struct Lookahead {
    pub(super) progress: ProgressII,
    /// Plaintext up to `used`, and keystream from there to `len`. A message with no run has none to wipe.
    stretch: Option<Secret<[u8; STRETCH]>>,
    used: usize,
    len: usize,
    short_pieces: u8,
}

impl Lookahead {
    #[inline(always)]
    pub(super) fn new(progress: ProgressII) -> Self {
        Self { progress, stretch: None, used: 0, len: 0, short_pieces: 0 }
    }

    /// Counts a piece of `len` bytes, and says whether it is in a run of short ones.
    #[inline(always)]
    pub(super) fn continues_run(&mut self, len: usize, next: Next) -> bool {
        let is_short = next == Next::Blocks && len <= SHORT;
        self.short_pieces = if is_short { RUN.min(self.short_pieces + 1) } else { 0 };
        self.short_pieces == RUN
    }

    /// Decrypts whole blocks, and starts a stretch whenever one is used up.
    #[inline(always)]
    pub(super) fn decrypt(&mut self, key: &Schedule, mut io: Io<'_>) {
        while !io.is_empty() {
            if self.used == self.len {
                self.next_stretch(key);
            }
            let block = &mut self.stretch.get_or_insert_default()[self.used..][..16];
            let mut text = io.take(16);
            let plaintext = text.load::<<Portable as Simd>::V128>(0) ^ Vector::load(block);
            text.store(0, plaintext);
            plaintext.store(block);
            self.used += 16;
        }
    }

    /// A stretch ends at a multiple of [`STRETCH`] bytes, so that the next can take the cipher's widest steps.
    #[inline]
    fn next_stretch(&mut self, key: &Schedule) {
        self.catch_up(key);
        let into_stretch = self.progress.hashed_len().checked_rem(STRETCH as u64).unwrap_or(0);
        self.len = STRETCH - into_stretch as usize;
        let stretch = &mut self.stretch.get_or_insert_default()[..self.len];
        keystream_stretch(key.backend(), key, &self.progress, stretch);
    }

    /// Hashes the plaintext that waits, and gives up any keystream after it.
    #[inline(always)]
    pub(super) fn catch_up(&mut self, key: &Schedule) {
        if const { HAS_LOOKAHEAD }
            && let (Some(stretch), 1..) = (&self.stretch, self.used)
        {
            hash_stretch(key.backend(), key, &mut self.progress, &stretch[..self.used]);
            (self.used, self.len) = (0, 0);
        }
    }
}
