//! A key, and the places where it enters the state.

use crate::format::Format;
use crate::permutation::{State, StateWord, state_of};
use aeadkit_common::internal::mode::{HasBackend, Tag};
use aeadkit_common::internal::{secret::Secret, simd::Bits};
use aeadkit_common::{Backend, array, repeat};

/// A key of any of the ciphers, cut into words as each step needs it.
#[derive(Clone)]
pub struct Key {
    iv: u64,
    /// The key as the last bytes of three words. Only a key of 20 bytes reaches the first.
    right_aligned: Secret<[u64; 3]>,
    /// The key as the first bytes of three words.
    left_aligned: Secret<[u64; 3]>,
    nonce_mask: Secret<[u64; 2]>,
    backend: Backend,
}

impl Key {
    /// A key of 16 or 20 bytes, or one of 16 followed by a nonce mask.
    #[inline(always)]
    pub fn new<F: Format, const IV: u64>(key: &[u8], backend: Backend) -> Self {
        let (key, nonce_mask) =
            if key.len() == 32 { key.split_at(16) } else { (key, &[0; 16][..]) };
        let (mut right, mut left) = ([0; 24], [0; 24]);
        right[24 - key.len()..].copy_from_slice(key);
        left[..key.len()].copy_from_slice(key);
        Self {
            iv: IV,
            right_aligned: Secret(array!(i => F::read(&right, i))),
            left_aligned: Secret(array!(i => F::read(&left, i))),
            nonce_mask: Secret(array!(i => F::read(nonce_mask, i))),
            backend,
        }
    }

    /// `IV || K || N`.
    #[inline(always)]
    pub fn between_iv_and<T: StateWord, F: Format>(&self, nonce: &[u8]) -> State<T> {
        let ([k0, k1, k2], nonce) = (*self.right_aligned, &nonce[..16]);
        let [n0, n1] = array!(i => F::read(nonce, i) ^ self.nonce_mask[i]);
        let state = state_of([self.iv ^ k0, k1, k2, n0, n1]);
        array!(i => T::new(state[i].hide()))
    }

    /// Adds `0* || K`.
    #[inline(always)]
    pub fn add_to_end<T: StateWord>(&self, state: &mut State<T>) {
        repeat!(i in 3 => state[2 + i].add_word(self.right_aligned[i]));
    }

    /// Adds `0^r || K || 0*`.
    #[inline(always)]
    pub fn add_after_rate<T: StateWord, F: Format>(&self, state: &mut State<T>) {
        let capacity = &mut state[F::RATE / 8..];
        repeat!(i in 3 => capacity[i].add_word(self.left_aligned[i]));
    }

    /// Writes the XOR of the last 16 bytes of the state and of K.
    #[inline(always)]
    pub fn write_tag<T: StateWord, F: Format>(&self, state: &State<T>, tag: &mut Tag) {
        repeat!(i in 2 => F::write(state[3 + i].hide().get() ^ self.right_aligned[1 + i], tag, i));
    }
}

impl HasBackend for Key {
    #[inline]
    fn backend(&self) -> Backend {
        self.backend
    }
}
