//! A set of states side by side: register j holds word j of each, so P needs no shuffles.
//!
//! A set is 16 registers in either of two orders: *by blocks*, as it lies in memory, or *by
//! words*, as P wants it.

use super::one::in_subroutine;
use super::round::{each_round, round};
use crate::primitive::block::{BLOCK, Bytes};
use aeadkit_common::cpu::target::PREFERS_CALLS;
use aeadkit_common::cpu::{Packed, Simd, Vector, Words, array, unroll};
use aeadkit_common::mode::Io;
use aeadkit_common::{array, each, inlined};

/// Calls `body` with each number below `N`.
///
/// Vectors must stay in registers even at opt-level "s". Integers live in memory anyway.
#[inline(always)]
fn up_to<T: SetWord, const N: usize>(mut body: impl FnMut(usize)) {
    if const { T::COUNT > 1 } {
        unroll::<N>(body);
    } else {
        for i in 0..N {
            body(i);
        }
    }
}

/// [`up_to`] for the words `$t` and a power of two that depends on them. Unrolling to 16 and skipping
/// the excess would give the same code, but take far longer to compile.
macro_rules! up_to {
    ($t:ty, $i:ident in $count:expr => $body:expr) => {{
        let body = core::convert::identity(inlined!(|$i: usize| $body));
        match () {
            _ if const { $count == 1 } => up_to::<$t, 1>(body),
            _ if const { $count == 2 } => up_to::<$t, 2>(body),
            _ if const { $count == 4 } => up_to::<$t, 4>(body),
            _ if const { $count == 8 } => up_to::<$t, 8>(body),
            _ => up_to::<$t, 16>(body),
        }
    }};
}

/// One word of each state of a set.
pub trait SetWord: Words<Word = u64> {
    /// The size in bytes.
    const BYTES: usize = 8 * Self::COUNT;
    /// How many registers a block fills.
    const PER_BLOCK: usize = 16 / Self::COUNT;

    /// Transposes each `COUNT` registers as a square of words.
    fn transpose(squares: &mut [Self; 16]);

    /// Ones for the first `count` states, and zeros for the others.
    #[inline(always)]
    fn first_words(count: usize) -> Self {
        Self::read_le(&const { [[0xff; 64], [0; 64]] }.as_flattened()[64 - 8 * count..])
    }

    /// `first` for the first state, one more for the second, and so on.
    #[inline(always)]
    fn counting_from(first: u64) -> Self {
        let steps: [_; 8] = core::array::from_fn(|i| (i as u64).to_le_bytes());
        Self::splat(first).add(Self::read_le(steps.as_flattened()))
    }

    /// From blocks to words.
    #[inline(always)]
    fn by_words(blocks: [Self; 16]) -> [Self; 16] {
        let mut words = blocks;
        up_to!(Self, i in 16 => words[i] = blocks[i % Self::COUNT * Self::PER_BLOCK + i / Self::COUNT]);
        Self::transpose(&mut words);
        words
    }

    /// From words to blocks.
    #[inline(always)]
    fn by_blocks(mut words: [Self; 16]) -> [Self; 16] {
        Self::transpose(&mut words);
        let mut blocks = words;
        up_to!(Self, i in 16 => blocks[i % Self::COUNT * Self::PER_BLOCK + i / Self::COUNT] = words[i]);
        blocks
    }

    /// The XOR of two sets in the same order.
    #[inline(always)]
    fn xor(mut a: [Self; 16], b: [Self; 16]) -> [Self; 16] {
        up_to!(Self, i in 16 => a[i] = a[i] ^ b[i]);
        a
    }

    /// The set whose `i`th register is `register(i)`.
    #[inline(always)]
    fn from_fn(mut register: impl FnMut(usize) -> Self) -> [Self; 16] {
        if const { Self::COUNT > 1 } {
            array(register)
        } else {
            core::array::from_fn(&mut register)
        }
    }

    /// Reads the blocks that there are, and takes zeros for the rest of the set.
    #[inline(always)]
    fn load_blocks(bytes: &[u8]) -> [Self; 16] {
        let mut blocks = Self::from_fn(inlined!(|_| Self::zeroed()));
        up_to!(Self, i in Self::COUNT => if let Some(bytes) = bytes.as_chunks::<BLOCK>().0.get(i) {
            up_to!(Self, part in Self::PER_BLOCK => {
                blocks[i * Self::PER_BLOCK + part] = Self::read_le(&bytes[part * Self::BYTES..]);
            });
        });
        blocks
    }

    /// Writes as many blocks as fit.
    #[inline(always)]
    fn store_blocks(blocks: [Self; 16], bytes: &mut [u8]) {
        up_to!(Self, i in Self::COUNT => if let Some(bytes) = bytes.as_chunks_mut::<BLOCK>().0.get_mut(i) {
            up_to!(Self, part in Self::PER_BLOCK => {
                blocks[i * Self::PER_BLOCK + part].write_le(&mut bytes[part * Self::BYTES..]);
            });
        });
    }

    /// XORs each block and `extra` into as many blocks as `io` has.
    #[inline(always)]
    fn xor_blocks_into(blocks: [Self; 16], extra: &Bytes, mut io: Io<'_>) {
        up_to!(Self, i in Self::COUNT => if io.len() >= BLOCK {
            let mut io = io.take(BLOCK);
            up_to!(Self, part in Self::PER_BLOCK => {
                let (at, block) = (part * Self::BYTES, blocks[i * Self::PER_BLOCK + part]);
                let input = Self::read_le(&io.input()[at..]);
                input.xor3(block, Self::read_le(&extra[at..])).write_le(&mut io.output()[at..]);
            });
        });
    }

    /// XORs all blocks into `sum`.
    #[inline(always)]
    fn add_blocks(blocks: [Self; 16], sum: &mut Bytes) {
        up_to!(Self, part in Self::PER_BLOCK => {
            let mut total = Self::read_le(&sum[part * Self::BYTES..]);
            up_to!(Self, i in Self::COUNT => total = total ^ blocks[i * Self::PER_BLOCK + part]);
            total.write_le(&mut sum[part * Self::BYTES..]);
        });
    }

    /// Zeroes all but the first `count` states of a set that is held by words.
    #[inline(always)]
    fn keep_first(mut words: [Self; 16], count: usize) -> [Self; 16] {
        if count < Self::COUNT {
            // Without `black_box`, LLVM removes the branch, and a full set pays for this too.
            let wanted = Self::first_words(core::hint::black_box(count));
            up_to!(Self, i in 16 => words[i] = words[i] & wanted);
        }
        words
    }

    /// The set, by words, whose `i`th state is `state(i)`.
    #[inline(always)]
    fn gather(mut state: impl FnMut(usize) -> Bytes) -> [Self; 16] {
        let mut blocks = Self::from_fn(inlined!(|_| Self::zeroed()));
        up_to!(Self, i in Self::COUNT => {
            let bytes = state(i);
            up_to!(Self, part in Self::PER_BLOCK => {
                blocks[i * Self::PER_BLOCK + part] = Self::read_le(&bytes[part * Self::BYTES..]);
            });
        });
        Self::by_words(blocks)
    }

    /// Hands out each state of a set that is held by words.
    #[inline(always)]
    fn scatter(words: [Self; 16], mut take: impl FnMut(usize, &Bytes)) {
        let blocks = Self::by_blocks(words);
        up_to!(Self, i in Self::COUNT => {
            let mut bytes = [0; BLOCK];
            up_to!(Self, part in Self::PER_BLOCK => {
                blocks[i * Self::PER_BLOCK + part].write_le(&mut bytes[part * Self::BYTES..]);
            });
            take(i, &bytes);
        });
    }

    /// Rounds of P or of its inverse, by words.
    #[inline(always)]
    fn permute<S: Simd, const INVERSE: bool>(words: [Self; 16], rounds: u8) -> [Self; 16] {
        by_words::<S, Self, INVERSE>(words, rounds)
    }
}

#[inline(always)]
fn by_words<S: Simd, T: SetWord, const INVERSE: bool>(mut words: [T; 16], rounds: u8) -> [T; 16] {
    for _ in each_round(rounds) {
        round::<T, INVERSE>(&mut words, together::<S>());
    }
    words
}

/// How many calls of G to overlap.
const fn together<S: Simd>() -> usize {
    match S::REGISTERS {
        32 => 4,
        16 => 2,
        _ => 1,
    }
}

impl SetWord for u64 {
    #[inline(always)]
    fn transpose(_: &mut [Self; 16]) {}

    #[inline(always)]
    fn permute<S: Simd, const INVERSE: bool>(words: [Self; 16], rounds: u8) -> [Self; 16] {
        if const { PREFERS_CALLS } {
            let mut state = words;
            in_subroutine::<S, INVERSE>(&mut state, rounds);
            state
        } else {
            by_words::<S, Self, INVERSE>(words, rounds)
        }
    }
}

impl<V: Vector> SetWord for Packed<u64, V> {
    #[inline(always)]
    fn transpose(squares: &mut [Self; 16]) {
        each!(square in 8 => if square < Self::PER_BLOCK {
            let rows = &mut squares[square * Self::COUNT..];
            let pairs: [[V; 2]; 4] = array!(i => array!(j => rows[2 * (i % V::LANES) + j].0));
            let mut even: [V; 4] = array!(i => pairs[i][0].zip_low::<u64>(pairs[i][1]));
            let mut odd: [V; 4] = array!(i => pairs[i][0].zip_high::<u64>(pairs[i][1]));
            V::transpose_lanes(&mut even);
            V::transpose_lanes(&mut odd);
            each!(i in 4 => if i < V::LANES {
                (rows[2 * i], rows[2 * i + 1]) = (Packed::new(even[i]), Packed::new(odd[i]));
            });
        });
    }
}
