//! The Masked Even-Mansour cipher `E(X) = P(X ^ mask) ^ mask`, on single blocks and on runs of them.

use crate::permutation::{BLOCK, Bytes, Cpu, Many, One, next_batch_len};
use crate::window::Window;
use aeadkit_common::Backend;
use aeadkit_common::internal::{Io, Secret, Simd, Words, Zero};
use core::{hint::black_box, marker::PhantomData};

/// The bytes of a nonce.
pub type Nonce = [u8; 16];
/// The bytes of a tag.
pub type Tag = [u8; 32];

/// The length of a tag in bits, which every initial state includes.
pub const TAG_BITS: u64 = 256;

/// A key, with its number of rounds. There is no key schedule.
#[derive(Clone)]
pub struct Key {
    pub words: Secret<[u64; 4]>,
    pub rounds: u8,
    pub backend: Backend,
}

/// The little-endian words of `bytes`.
#[inline(always)]
pub fn words<const N: usize>(bytes: &[u8]) -> [u64; N] {
    core::array::from_fn(|i| u64::read_le(&bytes[8 * i..]))
}

/// Splits a string into whole blocks and a tail of less than one.
#[inline(always)]
pub fn split_tail(data: &[u8]) -> (&[u8], &[u8]) {
    data.split_at(data.len() / BLOCK * BLOCK)
}

impl Key {
    #[inline]
    pub fn new(key: &[u8; 32], rounds: u8, backend: Backend) -> Self {
        Self { words: Secret(words(key)), rounds, backend }
    }

    /// L, from which all of a nonce's masks are derived.
    #[inline(always)]
    pub fn base_mask<O: One>(&self, nonce: &Nonce) -> O {
        let ([n0, n1], [k0, k1, k2, k3], rounds) = (words(nonce), *self.words, self.rounds.into());
        O::from_words([n0, n1, 0, 0, 0, 0, 0, 0, 0, 0, rounds, TAG_BITS, k0, k1, k2, k3])
            .permute(self.rounds)
    }
}

/// The cipher on one CPU level. A run of blocks takes consecutive masks from a window.
#[derive(Clone, Copy)]
pub struct Cipher<C> {
    rounds: u8,
    cpu: PhantomData<C>,
}

impl<C: Cpu> Cipher<C> {
    #[inline(always)]
    pub fn new(key: &Key) -> Self {
        Self { rounds: key.rounds, cpu: PhantomData }
    }

    #[inline(always)]
    pub fn encrypt(self, mask: C::One, block: C::One) -> C::One {
        let (mask, block) = (&mask, &block);
        C::Simd::call(
            #[inline(always)]
            move || (*block ^ *mask).permute(self.rounds) ^ *mask,
        )
    }

    /// Encrypts two independent blocks.
    #[inline(always)]
    pub fn encrypt_both(self, masks: [C::One; 2], blocks: [C::One; 2]) -> [C::One; 2] {
        let [a, b] = One::permute_both([blocks[0] ^ masks[0], blocks[1] ^ masks[1]], self.rounds);
        [a ^ masks[0], b ^ masks[1]]
    }

    /// Encrypts or decrypts whole blocks, and XORs their plaintexts into `checksum`.
    #[inline(always)]
    pub fn transform<const ENCRYPT: bool>(
        self,
        window: &mut Window,
        io: Io<'_>,
        checksum: &mut Bytes,
    ) {
        if io.is_empty() {
            return;
        }
        C::Simd::call(
            #[inline(always)]
            move || {
                let (rounds, mut io) = (self.rounds, io);
                let sum = &mut Aligned(*checksum);
                while let Some(len) = next_batch_len::<C::Many>(io.len()) {
                    let (masks, mut io) = (window.next_batch::<C::Many>(len / BLOCK), io.take(len));
                    let input = C::Many::load_blocks(io.input());
                    if ENCRYPT {
                        Many::add_blocks(input, sum.in_memory());
                    }
                    let masked = masks.apply(Many::by_words(input));
                    let output = Many::by_blocks(if ENCRYPT {
                        masks.apply(Many::permute::<C::Simd>(masked, rounds))
                    } else {
                        let output = masks.apply(Many::invert::<C::Simd>(masked, rounds));
                        Many::keep_first(output, len / BLOCK)
                    });
                    Many::store_blocks(output, io.output());
                    if !ENCRYPT {
                        Many::add_blocks(output, sum.in_memory());
                    }
                }
                let mut sum = C::One::load(&sum.0);
                while !io.is_empty() {
                    let (mask, mut io) = (window.next::<C::One>(), io.take(BLOCK));
                    let input = C::One::load(io.input());
                    let output = match ENCRYPT {
                        true => self.encrypt(mask, input),
                        false => (input ^ mask).invert(rounds) ^ mask,
                    };
                    output.store(io.output());
                    sum = sum ^ if ENCRYPT { input } else { output };
                }
                sum.store(checksum);
            },
        );
    }

    /// The XOR of the encryptions of all blocks. A short last one is padded, and its mask is
    /// multiplied by `tail_factor`.
    #[inline(always)]
    pub fn hash(self, window: &mut Window, data: &[u8], tail_factor: u8) -> C::One {
        let ((blocks, tail), mut sum) = (split_tail(data), C::One::load(&[]));
        if !blocks.is_empty() {
            sum = self.hash_blocks(window, blocks);
        }
        if !tail.is_empty() {
            sum = sum ^ self.encrypt(window.mask(tail_factor), One::padded(tail));
        }
        sum
    }

    /// The sums stay by words, so nothing is transposed back until the end.
    #[inline(always)]
    fn hash_blocks(self, window: &mut Window, blocks: &[u8]) -> C::One {
        C::Simd::call(
            #[inline(always)]
            move || {
                let (sums, mut rest) = (&mut Aligned([C::Many::zeroed(); 16]), blocks);
                while let Some(len) = next_batch_len::<C::Many>(rest.len()) {
                    let masks = window.next_batch::<C::Many>(len / BLOCK);
                    let input = masks.apply(Many::by_words(C::Many::load_blocks(&rest[..len])));
                    let output = Many::permute::<C::Simd>(input, self.rounds);
                    if len == C::Many::COUNT * BLOCK {
                        sums.0 = Many::xor(masks.apply(output), sums.0);
                    } else {
                        let output = Many::keep_first(masks.apply(output), len / BLOCK);
                        sums.0 = Many::xor(sums.0, output);
                    }
                    rest = &rest[len..];
                }
                let mut sum = [0; BLOCK];
                if rest.len() < blocks.len() {
                    Many::add_blocks(Many::by_blocks(sums.0), &mut sum);
                }
                let mut sum = C::One::load(&sum);
                for block in rest.chunks_exact(BLOCK) {
                    sum = sum ^ self.encrypt(window.next(), One::load(block));
                }
                sum
            },
        )
    }

    /// XORs in the encryptions of `tag`, with the numbers from `first` on in the last word, all
    /// under one mask.
    #[inline(always)]
    pub fn xor_keystream(self, mask: C::One, tag: &Tag, first: u64, io: Io<'_>) {
        let mask = &mask;
        C::Simd::call(
            #[inline(always)]
            move || {
                let (mut number, mut io, block) = (first, io, C::One::load(tag));
                let (masked, mut mask_bytes) =
                    ((block ^ *mask).first::<BLOCK>(), Aligned(mask.first()));
                while let Some(len) = next_batch_len::<C::Many>(io.len()) {
                    let mut state = C::Many::from_fn(
                        #[inline(always)]
                        |j| Words::splat(u64::read_le(&masked[8 * j..])),
                    );
                    state[15] = state[15] ^ C::Many::counting_from(number);
                    // With the first round apart, three of its calls of G move out of the loop.
                    let state = Many::permute::<C::Simd>(state, 1);
                    let stream = Many::by_blocks(Many::permute::<C::Simd>(state, self.rounds - 1));
                    Many::xor_blocks_into(stream, mask_bytes.in_memory(), io.take(len));
                    number += (len / BLOCK) as u64;
                }
                while !io.is_empty() {
                    let (mut io, mut counter) = (io.take(io.len().min(BLOCK)), [0; 16]);
                    counter[15] = number;
                    let stream = self.encrypt(*mask, block ^ One::from_words(counter));
                    (stream ^ One::load_tail(io.input())).store_tail(io.output());
                    number += 1;
                }
            },
        );
    }
}

/// A local on a cache line. Its function then aligns the stack, and no spilled vector straddles two.
#[cfg_attr(not(target_arch = "avr"), repr(align(64)))]
struct Aligned<T>(T);

impl<T> Aligned<T> {
    /// Keeps the value out of the registers, all of which P needs.
    #[inline(always)]
    fn in_memory(&mut self) -> &mut T {
        black_box(&mut *self);
        &mut self.0
    }
}
