//! A key, and the places where it enters the state.

use super::compact::SAVES_FLASH;
use super::{Format, Standard, State, StateWord, state_of};
use aeadkit_common::cpu::{Bits, HasBackend};
use aeadkit_common::mode::Tag;
use aeadkit_common::secret::{Secret, Zero};
use aeadkit_common::{Backend, array, each, repeat};

/// A key of any of the ciphers, cut into words as each step needs it.
#[derive(Clone)]
pub struct Key {
    words: Secret<Words>,
    backend: Backend,
}

#[derive(Clone)]
struct Words {
    iv: u64,
    /// The key as the last bytes of three words. Only a key of 20 bytes reaches the first.
    right_aligned: [u64; 3],
    /// The key as the first bytes of three words.
    left_aligned: [u64; 3],
    nonce_mask: [u64; 2],
}

impl Zero for Words {
    #[inline(always)]
    fn zeroed() -> Self {
        Self { iv: 0, right_aligned: [0; 3], left_aligned: [0; 3], nonce_mask: [0; 2] }
    }
}

impl Key {
    /// A key of 16 or 20 bytes, or one of 16 followed by a nonce mask.
    #[inline(always)]
    pub fn new<F: Format, const IV: u64>(key: &[u8], backend: Backend) -> Self {
        let word_at = |at: usize| Standard::read(&key[at..], 0);
        let left = [word_at(0), word_at(8), if key.len() == 20 { word_at(12) >> 32 } else { 0 }];
        let right = match key.len() {
            20 => [left[0] << 32, word_at(4), word_at(12)],
            _ => [0, left[0], left[1]],
        };
        let words = Words {
            iv: IV,
            right_aligned: array!(i => F::order(right[i])),
            left_aligned: array!(i => F::order(left[i])),
            nonce_mask: array!(i => if key.len() == 32 { F::read(key, 2 + i) } else { 0 }),
        };
        Self { words: Secret(words), backend }
    }

    /// Sets the state to `IV || K || N`.
    #[inline(always)]
    pub fn start<T: StateWord, F: Format>(&self, state: &mut State<T>, nonce: &[u8]) {
        let Words { iv, right_aligned, nonce_mask, .. } = &*self.words;
        if const { SAVES_FLASH } {
            each!(i in 3 => state[i] = T::new(state_of([*iv, 0, 0, 0, 0])[i]));
            // The nonce always has 16 bytes. Indexing it would add 30 bytes of code for a panic.
            repeat!(i in 2 => if let Some(bytes) = nonce.as_chunks::<8>().0.get(i) {
                state[3 + i] = T::new(F::read(bytes, 0) ^ nonce_mask[i]);
            });
            return add_words(&mut state.as_chunks_mut().0[0], right_aligned);
        }
        let ([k0, k1, k2], nonce) = (*right_aligned, &nonce[..16]);
        let [n0, n1] = array!(i => F::read(nonce, i) ^ nonce_mask[i]);
        let words = state_of([iv ^ k0, k1, k2, n0, n1]);
        *state = array!(i => T::new(words[i].hide()));
    }

    /// Adds `0* || K`.
    #[inline(always)]
    pub fn add_to_end<T: StateWord>(&self, state: &mut State<T>) {
        add_words(&mut state[2..].as_chunks_mut().0[0], &self.words.right_aligned);
    }

    /// Adds `0^r || K || 0*`.
    #[inline(always)]
    pub fn add_after_rate<T: StateWord, F: Format>(&self, state: &mut State<T>) {
        add_words(&mut state[F::RATE / 8..].as_chunks_mut().0[0], &self.words.left_aligned);
    }

    /// Writes the XOR of the last 16 bytes of the state and of K.
    #[inline(always)]
    pub fn write_tag<T: StateWord, F: Format>(&self, state: &mut State<T>, tag: &mut Tag) {
        if const { SAVES_FLASH } {
            self.add_to_end(state);
            return repeat!(i in 16 => tag[i] = T::add_byte(state, 24 + F::by_significance(i), 0));
        }
        repeat!(i in 2 => F::write(state[3 + i].hide().get() ^ self.words.right_aligned[1 + i], tag, i));
    }
}

/// The compact build shares one copy of this among all the steps that add the key.
#[cfg_attr(aeadkit_compact, inline(never))]
#[cfg_attr(not(aeadkit_compact), inline(always))]
fn add_words<T: StateWord>(state: &mut [T; 3], words: &[u64; 3]) {
    repeat!(i in 3 => state[i].add_word(words[i]));
}

impl HasBackend for Key {
    #[inline]
    fn backend(&self) -> Backend {
        self.backend
    }
}
