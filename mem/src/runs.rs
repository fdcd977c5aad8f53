//! MEM on a run of whole blocks of one message, as many at a time as a vector has words.

use crate::block::{BLOCK, Bytes};
use crate::mask::Mask;
use crate::mem::Call;
use crate::permutation::{Many, One, assembly};
use crate::window::Window;
use aeadkit_common::cpu::target::Align64;
use aeadkit_common::cpu::{Simd, Words};
use aeadkit_common::inlined;
use aeadkit_common::mode::Io;
use core::hint::black_box;
use core::marker::PhantomData;

/// Fewer blocks than this are faster one by one than in a set that they do not fill. A run must not
/// end with such a set.
pub const FEWEST_IN_A_SET: usize = 3;

/// The cipher at the level `S`, which holds a word of a set of blocks as `T`, and one block as `B`.
pub struct Runs<S, T, B> {
    rounds: u8,
    types: PhantomData<(S, T, B)>,
}

impl<S: Simd, T: Many, B: One> Runs<S, T, B> {
    /// The bytes in a full set.
    const SET: usize = T::COUNT * BLOCK;
    /// Whether a set is one block, which a routine masks and permutes without leaving the vectors.
    const IN_ASSEMBLY: bool = S::NEON_ASSEMBLY && T::COUNT == 1;

    #[inline(always)]
    pub fn new(rounds: u8) -> Self {
        Self { rounds, types: PhantomData }
    }

    /// How many of `len` bytes the next set takes.
    #[inline(always)]
    fn set_len(len: usize) -> Option<usize> {
        match len / BLOCK {
            blocks if blocks < T::COUNT.min(FEWEST_IN_A_SET) => None,
            _ if T::COUNT <= FEWEST_IN_A_SET => Some(Self::SET),
            blocks => Some(T::COUNT.min(blocks) * BLOCK),
        }
    }

    /// Encrypts or decrypts, XORs the plaintexts into `checksum`, and moves `mask` past them.
    #[inline(always)]
    pub fn crypt<const ENCRYPT: bool>(self, mask: &mut Mask, checksum: &mut B, io: Io<'_>) {
        S::call(inlined!(move || {
            let (rounds, mut io, window) = (self.rounds, io, &mut Window::new());
            let sum = &mut Aligned(checksum.first(), Align64);
            window.start::<B>(mask);
            while let Some(len) = Self::set_len(io.len()) {
                let masks = window.next_set::<T>(len / BLOCK, (len == io.len()).then_some(mask));
                let mut io = io.take(len);
                if const { Self::IN_ASSEMBLY } {
                    match ENCRYPT {
                        true => assembly::crypt::<S, false>(masks.first(), &mut sum.0, io, rounds),
                        false => assembly::crypt::<S, true>(masks.first(), &mut sum.0, io, rounds),
                    }
                    continue;
                }
                let input = T::load_blocks(io.input());
                if ENCRYPT {
                    T::add_blocks(input, in_memory(sum));
                }
                let masked = masks.apply(T::by_words(input));
                let output = T::by_blocks(if ENCRYPT {
                    masks.apply(T::permute::<S, false>(masked, rounds))
                } else {
                    T::keep_first(masks.apply(T::permute::<S, true>(masked, rounds)), len / BLOCK)
                });
                if !ENCRYPT {
                    T::add_blocks(output, in_memory(sum));
                }
                T::store_blocks(output, io.output());
            }
            *checksum = B::load(&sum.0);
        }));
    }

    /// XORs the encryptions of the blocks into `sum`, and moves `mask` past them.
    ///
    /// The sums stay by words, so nothing is transposed back until the end.
    #[inline(always)]
    pub fn hash(self, mask: &mut Mask, sum: &mut B, blocks: &[u8]) {
        if const { Self::IN_ASSEMBLY } {
            return self.hash_in_assembly(mask, sum, blocks.as_chunks().0);
        }
        S::call(inlined!(move || {
            let (sums, mut rest) = (&mut Aligned([T::zeroed(); 16], Align64), blocks);
            let window = &mut Window::new();
            window.start::<B>(mask);
            while let Some(len) = Self::set_len(rest.len()) {
                let masks = window.next_set::<T>(len / BLOCK, (len == rest.len()).then_some(mask));
                let input = masks.apply(T::by_words(T::load_blocks(&rest[..len])));
                let output = T::permute::<S, false>(input, self.rounds);
                if len == Self::SET {
                    sums.0 = T::xor(masks.apply(output), sums.0);
                } else {
                    sums.0 = T::xor(sums.0, T::keep_first(masks.apply(output), len / BLOCK));
                }
                rest = &rest[len..];
            }
            let mut bytes = Aligned(sum.first(), Align64);
            T::add_blocks(T::by_blocks(sums.0), &mut bytes.0);
            *sum = B::load(&bytes.0);
        }));
    }

    #[inline(always)]
    fn hash_in_assembly(self, mask: &mut Mask, sum: &mut B, blocks: &[Bytes]) {
        S::call(inlined!(move || {
            let (mut bytes, window) = (sum.first::<BLOCK>(), &mut Window::new());
            window.start::<B>(mask);
            for (i, block) in blocks.iter().enumerate() {
                let masks = window.next_set::<T>(1, (i + 1 == blocks.len()).then_some(mask));
                assembly::add_encrypted::<S>(
                    masks.first(),
                    block,
                    bytes[..].as_mut().into(),
                    self.rounds,
                );
            }
            *sum = B::load(&bytes);
        }));
    }

    /// XORs in the results of `call` under its one mask, with the numbers from `first` on added to
    /// the last word of its block.
    #[inline(always)]
    pub fn xor_keystream(self, call: &Call<B>, first: u64, io: Io<'_>) {
        S::call(inlined!(move || {
            let (mut number, mut io) = (first, io);
            if const { Self::IN_ASSEMBLY } {
                let (mask, mut block) = (call.D.first(), call.X.first::<BLOCK>());
                let last_word = u64::read_le(&block[BLOCK - 8..]);
                for number in (first..).take(io.len() / BLOCK) {
                    (last_word ^ number).write_le(&mut block[BLOCK - 8..]);
                    assembly::add_encrypted::<S>(&mask, &block, io.take(BLOCK), self.rounds);
                }
                return;
            }
            let (masked, mask) =
                ((call.X ^ call.D).first::<BLOCK>(), &mut Aligned(call.D.first(), Align64));
            while let Some(len) = Self::set_len(io.len()) {
                let mut state = T::from_fn(inlined!(|j| T::splat(u64::read_le(&masked[8 * j..]))));
                state[15] = state[15] ^ T::counting_from(number);
                // With the first round apart, three of its calls of G move out of the loop.
                let state = T::permute::<S, false>(state, 1);
                let stream = T::by_blocks(T::permute::<S, false>(state, self.rounds - 1));
                T::xor_blocks_into(stream, in_memory(mask), io.take(len));
                number += (len / BLOCK) as u64;
            }
        }));
    }
}

/// A local on a cache line. Its function then aligns the stack, and no spilled vector straddles two.
struct Aligned<T>(T, Align64);

/// Keeps a block out of the registers, all of which P needs.
#[inline(always)]
fn in_memory(block: &mut Aligned<Bytes>) -> &mut Bytes {
    black_box(&mut *block);
    &mut block.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::Block;
    use crate::permutation::{Scalar, with_forms};
    use aeadkit_common::{Backend, kernel};

    kernel! {
        fn keystream<S: Simd>(first: u64, stream: &mut [u8]) {
            with_forms!(keystream_in::<S>(first, stream))
        }
    }

    #[inline(always)]
    fn keystream_in<S: Simd, T: Many, B: One>(first: u64, stream: &mut [u8]) {
        let call = Call { D: B::from_words([7; 16]), X: B::zeroed() };
        Runs::<S, T, B>::new(4).xor_keystream(&call, first, stream.into());
    }

    #[test]
    fn block_numbers_carry() {
        type B = Scalar<aeadkit_common::cpu::Portable>;
        for backend in Backend::available() {
            for carry in [1 << 8, 1 << 16, 1 << 32] {
                let mut stream = [[0; BLOCK]; 20];
                keystream(backend, carry - 3, stream.as_flattened_mut());
                for (block, number) in stream.iter().zip(carry - 3..) {
                    let mut words = [7; 16];
                    words[15] ^= number;
                    let mut state = B::from_words(words);
                    state.permute::<false>(4);
                    assert_eq!(*block, (state ^ B::from_words([7; 16])).first());
                }
            }
        }
    }
}
