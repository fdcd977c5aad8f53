//! MEM on many consecutive whole blocks of one message.

use super::mask_sequence::MaskSequence;
use crate::arm;
use crate::mode::mem::Call;
use crate::primitive::block::{BLOCK, Block, Bytes};
use crate::primitive::set::SetWord;
use aeadkit_common::cpu::target::Align64;
use aeadkit_common::cpu::{Simd, Words};
use aeadkit_common::inlined;
use aeadkit_common::mode::Io;
use core::hint::black_box;
use core::marker::PhantomData;

/// Fewer blocks than this are faster one by one than in a set that they do not fill. The input of a
/// [`Bulk`] must not end with such a set.
pub const FEWEST_IN_A_SET: usize = 3;

/// A way to run the cipher on consecutive whole blocks.
pub trait Bulk {
    /// How many blocks it permutes at once.
    const WIDTH: usize;
    /// Whether it takes the blocks that each have their own mask. If not, it makes only MRO's keystream.
    const TAKES_MASKED_BLOCKS: bool = true;

    /// Encrypts or decrypts, XORs the plaintexts into `checksum`, and moves `mask` past them.
    fn crypt<B: Block, const ENCRYPT: bool>(rounds: u8, mask: &mut B, checksum: &mut B, io: Io<'_>);

    /// XORs the encryptions of the blocks into `sum`, and moves `mask` past them.
    fn hash<B: Block>(rounds: u8, mask: &mut B, sum: &mut B, blocks: &[u8]);

    /// XORs in the results of `call` under its one mask, with the numbers from `first` on added to
    /// the last word of its block.
    fn xor_keystream<B: Block>(rounds: u8, call: &Call<B>, first: u64, io: Io<'_>);
}

/// As many blocks at a time as `T` has words, at the level `S`.
pub struct InSets<S, T, const TAKES_MASKED_BLOCKS: bool = true>(PhantomData<(S, T)>);

impl<S: Simd, T: SetWord, const TAKES_MASKED_BLOCKS: bool> InSets<S, T, TAKES_MASKED_BLOCKS> {
    /// The bytes in a full set.
    const SET: usize = T::COUNT * BLOCK;

    /// How many of `len` bytes the next set takes.
    #[inline(always)]
    fn set_len(len: usize) -> Option<usize> {
        match len / BLOCK {
            blocks if blocks < T::COUNT.min(FEWEST_IN_A_SET) => None,
            _ if T::COUNT <= FEWEST_IN_A_SET => Some(Self::SET),
            blocks => Some(T::COUNT.min(blocks) * BLOCK),
        }
    }
}

impl<S: Simd, T: SetWord, const TAKES_MASKED_BLOCKS: bool> Bulk
    for InSets<S, T, TAKES_MASKED_BLOCKS>
{
    const WIDTH: usize = T::COUNT;
    const TAKES_MASKED_BLOCKS: bool = TAKES_MASKED_BLOCKS;

    #[inline(always)]
    fn crypt<B: Block, const ENCRYPT: bool>(
        rounds: u8,
        mask: &mut B,
        checksum: &mut B,
        io: Io<'_>,
    ) {
        S::call(inlined!(move || {
            let (mut io, sequence) = (io, &mut MaskSequence::new());
            let sum = &mut Aligned(checksum.first(), Align64);
            sequence.start(mask);
            while let Some(len) = Self::set_len(io.len()) {
                let masks =
                    sequence.next_set::<T, B>(len / BLOCK, (len == io.len()).then_some(mask));
                let mut io = io.take(len);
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

    /// The sums stay by words, so nothing is transposed back until the end.
    #[inline(always)]
    fn hash<B: Block>(rounds: u8, mask: &mut B, sum: &mut B, blocks: &[u8]) {
        S::call(inlined!(move || {
            let (sums, mut rest) = (&mut Aligned([T::zeroed(); 16], Align64), blocks);
            let sequence = &mut MaskSequence::new();
            sequence.start(mask);
            while let Some(len) = Self::set_len(rest.len()) {
                let masks =
                    sequence.next_set::<T, B>(len / BLOCK, (len == rest.len()).then_some(mask));
                let input = masks.apply(T::by_words(T::load_blocks(&rest[..len])));
                let output = T::permute::<S, false>(input, rounds);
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
    fn xor_keystream<B: Block>(rounds: u8, call: &Call<B>, first: u64, io: Io<'_>) {
        S::call(inlined!(move || {
            let (mut number, mut io) = (first, io);
            let (masked, mask) =
                ((call.X ^ call.D).first::<BLOCK>(), &mut Aligned(call.D.first(), Align64));
            while let Some(len) = Self::set_len(io.len()) {
                let mut state = T::from_fn(inlined!(|j| T::splat(u64::read_le(&masked[8 * j..]))));
                state[15] = state[15] ^ T::counting_from(number);
                // Three calls of G in the first round never see the number. Separating that round lets LLVM hoist them.
                let state = T::permute::<S, false>(state, 1);
                let stream = T::by_blocks(T::permute::<S, false>(state, rounds - 1));
                T::xor_blocks_into(stream, in_memory(mask), io.take(len));
                number += (len / BLOCK) as u64;
            }
        }));
    }
}

/// One block at a time, which the NEON assembly of 32-bit ARM masks and permutes without leaving the vectors.
pub struct InAssembly<S>(PhantomData<S>);

impl<S: Simd> Bulk for InAssembly<S> {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn crypt<B: Block, const ENCRYPT: bool>(
        rounds: u8,
        mask: &mut B,
        checksum: &mut B,
        io: Io<'_>,
    ) {
        S::call(inlined!(move || {
            let (mut io, sequence) = (io, &mut MaskSequence::new());
            let sum = &mut Aligned(checksum.first(), Align64);
            sequence.start(mask);
            while io.len() >= BLOCK {
                let masks = sequence.next_set::<u64, B>(1, (io.len() == BLOCK).then_some(mask));
                let block = io.take(BLOCK);
                match ENCRYPT {
                    true => arm::crypt::<S, false>(masks.first(), &mut sum.0, block, rounds),
                    false => arm::crypt::<S, true>(masks.first(), &mut sum.0, block, rounds),
                }
            }
            *checksum = B::load(&sum.0);
        }));
    }

    #[inline(always)]
    fn hash<B: Block>(rounds: u8, mask: &mut B, sum: &mut B, blocks: &[u8]) {
        let blocks: &[Bytes] = blocks.as_chunks().0;
        S::call(inlined!(move || {
            let (mut bytes, sequence) = (sum.first::<BLOCK>(), &mut MaskSequence::new());
            sequence.start(mask);
            for (i, block) in blocks.iter().enumerate() {
                let masks = sequence.next_set::<u64, B>(1, (i + 1 == blocks.len()).then_some(mask));
                arm::add_encrypted::<S>(masks.first(), block, bytes[..].as_mut().into(), rounds);
            }
            *sum = B::load(&bytes);
        }));
    }

    #[inline(always)]
    fn xor_keystream<B: Block>(rounds: u8, call: &Call<B>, first: u64, io: Io<'_>) {
        S::call(inlined!(move || {
            let (mut io, mask, mut block) = (io, call.D.first(), call.X.first::<BLOCK>());
            let last_word = u64::read_le(&block[BLOCK - 8..]);
            for number in (first..).take(io.len() / BLOCK) {
                (last_word ^ number).write_le(&mut block[BLOCK - 8..]);
                arm::add_encrypted::<S>(&mask, &block, io.take(BLOCK), rounds);
            }
        }));
    }
}

/// A local that starts a cache line. Its function then aligns the stack, so that no spilled vector straddles two.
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
    use crate::forms::{Task, on_one_message};
    use crate::primitive::one::{OneState, Scalar};
    use aeadkit_common::Backend;

    struct Keystream<'a> {
        first: u64,
        stream: &'a mut [u8],
    }

    impl Task for Keystream<'_> {
        #[inline(always)]
        fn run<W: Bulk, B: OneState>(self) {
            let call = Call { D: B::from_words([7; 16]), X: B::zeroed() };
            W::xor_keystream(4, &call, self.first, self.stream.into());
        }
    }

    #[test]
    fn block_numbers_carry() {
        type B = Scalar<aeadkit_common::cpu::Portable>;
        for backend in Backend::available() {
            for carry in [1 << 8, 1 << 16, 1 << 32] {
                let mut stream = [[0; BLOCK]; 20];
                on_one_message(
                    backend,
                    Keystream { first: carry - 3, stream: stream.as_flattened_mut() },
                );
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
