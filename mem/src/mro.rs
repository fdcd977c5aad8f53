//! MRO: a parallel hash of everything gives the tag, and the tag starts a counter mode.
//!
//! ```text
//! sum = lengths ^ XOR of E(i, 0, 0; ad[i]) ^ XOR of E(i, 1, 0; message[i])
//! tag = E(0, 2, 0; sum)
//! ciphertext[i] = message[i] ^ E(0, 0, 1; tag || i)
//! ```

use crate::cipher::{Cipher, Key, Nonce, Tag};
use crate::permutation::{BLOCK, Cpu, Job, One};
use crate::window::{Window, factor};
use aead::array::Array;
use aead::consts::{U16, U32};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Io, Mode, Verdict};

/// Decryption hashes each stretch of this size while it is still in the nearest cache.
const STRETCH: usize = 128 * BLOCK;

/// MRO with `ROUNDS` rounds.
#[derive(Clone)]
pub struct Mro<const ROUNDS: u8>(Key);

impl<const ROUNDS: u8> Mode for Mro<ROUNDS> {
    type KeySize = U32;
    type NonceSize = U16;
    type TagSize = U32;

    #[inline]
    fn new(key: &Array<u8, U32>, backend: Backend) -> Self {
        Self(Key::new(&key.0, ROUNDS, backend))
    }

    fn backend(&self) -> Backend {
        self.0.backend
    }

    #[inline(always)]
    fn seal(&self, nonce: &Array<u8, U16>, ad: &[u8], io: Io<'_>) -> Array<u8, U32> {
        Seal(&self.0, &nonce.0, ad, io).run_on(self.0.backend).into()
    }

    #[inline(always)]
    fn open(&self, nonce: &Array<u8, U16>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U32>) -> Verdict {
        Verdict::compare(&Open(&self.0, &nonce.0, ad, io, &tag.0).run_on(self.0.backend), tag)
    }
}

/// What is known before the message is read.
struct Start<O> {
    sum: O,
    tag_mask: O,
    stream_mask: O,
}

/// Hashes the lengths and the associated data, and leaves the window at the message's first mask.
#[inline(always)]
fn start<C: Cpu>(
    key: &Key,
    nonce: &Nonce,
    ad: &[u8],
    message_len: usize,
    window: &mut Window,
) -> Start<C::One> {
    window.start::<C::One>(key.base_mask(nonce));
    let message_mask: C::One = window.mask(factor::PHI1);
    let (tag_mask, stream_mask) = (window.mask(factor::PHI1_TWICE), window.mask(factor::PHI2));
    let mut lengths = [0; 16];
    (lengths[14], lengths[15]) = (ad.len() as u64, message_len as u64);
    let sum = C::One::from_words(lengths) ^ Cipher::<C>::new(key).hash(window, ad, factor::ONE);
    window.start(message_mask);
    Start { sum, tag_mask, stream_mask }
}

/// Encrypts, and returns the tag.
struct Seal<'a>(&'a Key, &'a Nonce, &'a [u8], Io<'a>);

impl Job for Seal<'_> {
    type Output = Tag;

    #[inline(always)]
    fn run<C: Cpu>(self) -> Tag {
        let Self(key, nonce, ad, io) = self;
        let (cipher, window) = (Cipher::<C>::new(key), &mut Window::new());
        let Start { sum, tag_mask, stream_mask } = start::<C>(key, nonce, ad, io.len(), window);
        let sum = sum ^ cipher.hash(window, io.input(), factor::ONE);
        let tag: Tag = cipher.encrypt(tag_mask, sum).first();
        cipher.xor_keystream(stream_mask, &tag, 0, io);
        tag
    }
}

/// Decrypts under the received tag, and returns the one that the result should have.
struct Open<'a>(&'a Key, &'a Nonce, &'a [u8], Io<'a>, &'a Tag);

impl Job for Open<'_> {
    type Output = Tag;

    #[inline(always)]
    fn run<C: Cpu>(self) -> Tag {
        let Self(key, nonce, ad, mut io, tag) = self;
        let (cipher, window) = (Cipher::<C>::new(key), &mut Window::new());
        let Start { mut sum, tag_mask, stream_mask } = start::<C>(key, nonce, ad, io.len(), window);
        for offset in (0..io.len()).step_by(STRETCH) {
            let (mut stretch, first) = (io.take(io.len().min(STRETCH)), (offset / BLOCK) as u64);
            cipher.xor_keystream(stream_mask, tag, first, stretch.reborrow());
            sum = sum ^ cipher.hash(window, stretch.output(), factor::ONE);
        }
        cipher.encrypt(tag_mask, sum).first()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct RunEqualsSingleCalls<'a>(&'a Key, u64);

    impl Job for RunEqualsSingleCalls<'_> {
        type Output = ();

        fn run<C: Cpu>(self) {
            let (cipher, mask) = (Cipher::<C>::new(self.0), self.0.base_mask(&[1; 16]));
            let mut stream = [[0; BLOCK]; 21];
            cipher.xor_keystream(mask, &[0; 32], self.1, stream.as_flattened_mut().into());
            for (block, number) in stream.iter().zip(self.1..) {
                let counter = core::array::from_fn(|word| if word == 15 { number } else { 0 });
                assert_eq!(*block, cipher.encrypt(mask, One::from_words(counter)).first());
            }
        }
    }

    #[test]
    fn block_numbers_carry() {
        for backend in Backend::available() {
            for carry in [1 << 8, 1 << 16, 1 << 32] {
                RunEqualsSingleCalls(&Key::new(&[7; 32], 4, backend), carry - 3).run_on(backend);
            }
        }
    }
}
