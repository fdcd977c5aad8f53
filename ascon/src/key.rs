//! A key, and the places where it enters the state.

use crate::permutation::{State, state_of};
use crate::sponge::Format;
use crate::word::StateWord;
use aeadkit_common::internal::{Bits, Block, Zero};
use aeadkit_common::{array, repeat};

/// A key of any of the ciphers, cut into words as each step needs it.
#[derive(Clone, Copy)]
pub struct KeyWords {
    iv: u64,
    /// The key as the last bytes of three words. Only a key of 20 bytes reaches the first.
    right_aligned: [u64; 3],
    /// The key as the first bytes of three words.
    left_aligned: [u64; 3],
    nonce_mask: [u64; 2],
}

impl Zero for KeyWords {
    #[inline(always)]
    fn zeroed() -> Self {
        Self::ZERO
    }
}

impl KeyWords {
    pub const ZERO: Self =
        Self { iv: 0, right_aligned: [0; 3], left_aligned: [0; 3], nonce_mask: [0; 2] };

    /// A key of 16 or 20 bytes, or one of 16 followed by a nonce mask.
    #[inline(always)]
    pub fn new<F: Format>(iv: u64, key: &[u8]) -> Self {
        let (key, nonce_mask) =
            if key.len() == 32 { key.split_at(16) } else { (key, &[0; 16][..]) };
        let (mut right, mut left) = ([0; 24], [0; 24]);
        right[24 - key.len()..].copy_from_slice(key);
        left[..key.len()].copy_from_slice(key);
        Self {
            iv,
            right_aligned: array!(i => F::read(&right, i)),
            left_aligned: array!(i => F::read(&left, i)),
            nonce_mask: array!(i => F::read(nonce_mask, i)),
        }
    }

    /// The state before the first permutation.
    #[inline(always)]
    pub fn first_state<T: StateWord, F: Format>(&self, nonce: &Block) -> State<T> {
        let [k0, k1, k2] = self.right_aligned;
        let [n0, n1] = array!(i => F::read(nonce, i) ^ self.nonce_mask[i]);
        let state = state_of([self.iv ^ k0, k1, k2, n0, n1]);
        array!(i => T::new(state[i].opaque()))
    }

    /// The key addition after the first permutation.
    #[inline(always)]
    pub fn add_to_end<T: StateWord>(&self, state: &mut State<T>) {
        repeat!(i in 3 => state[2 + i].add_word(self.right_aligned[i]));
    }

    /// The key addition before the last permutation.
    #[inline(always)]
    pub fn add_after_rate<T: StateWord, F: Format>(&self, state: &mut State<T>) {
        let capacity = &mut state[F::RATE / 8..];
        repeat!(i in 3 => capacity[i].add_word(self.left_aligned[i]));
    }

    /// The tag, from the state after the last permutation.
    #[inline(always)]
    pub fn tag<T: StateWord, F: Format>(&self, state: &State<T>) -> Block {
        let mut tag = [0; 16];
        repeat!(i in 2 => F::write(state[3 + i].opaque().get() ^ self.right_aligned[1 + i], &mut tag, i));
        tag
    }
}
