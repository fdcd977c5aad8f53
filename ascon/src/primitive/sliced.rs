//! States sliced into bytes, so that rotating a word takes one byte shuffle.
//!
//! Each 128 bits of a vector serve eight states, and a byte holds the same bit of all eight. A word's
//! 64 bits are dealt out to four vectors, its planes:
//!
//! ```text
//! bit i of byte j of plane k  =  bit 4j + k of the word, in state i
//! plane k of (word >>> n)     =  plane (k + n) % 4, rotated by (k + n) / 4 bytes
//! ```
//!
//! A round takes 137 operations, and transposing a block in and out about 170. On the same states as
//! whole words, where a rotation is two shifts and an OR, a round takes 224.

use super::{
    CONSTANTS, Format, ManyStates, ROTATIONS, State, StoredStates, WORD_ORDER, exchange,
    pinned_sbox,
};
use aeadkit_common::batch::Step;
use aeadkit_common::cpu::bits::transpose_bits;
use aeadkit_common::cpu::{Bits, Block, Packed, Simd, Vector, Words};
use aeadkit_common::mode::{Data, Direction};
use aeadkit_common::secret::{Scratch, Zero};
use aeadkit_common::{array, each, inlined};
use core::hint::black_box;

/// One word of every state.
type Planes<V> = [V; 4];

/// Plane k is kept rotated by `OFFSETS[k]` bytes. These offsets cancel 7 of a round's 40 rotations, where
/// all zeros would cancel 4.
const OFFSETS: Planes<usize> = [0, 0, 2, 1];

/// The round constants as planes, the same in all eight states.
const SLICED_CONSTANTS: [Planes<Block>; 12] = {
    let (mut planes, mut at) = ([[[0; 16]; 4]; 12], 0);
    while at < 12 * 64 {
        let (round, bit) = (at / 64, at % 64);
        let (k, j) = (bit % 4, (16 + bit / 4 - OFFSETS[bit % 4]) % 16);
        planes[round][k][j] = if CONSTANTS[round] >> bit & 1 == 1 { 0xff } else { 0 };
        at += 1;
    }
    planes
};

/// Eight states in vectors of 128 bits, or sixteen in vectors of 256.
pub struct SlicedStates<S: Simd>(State<Planes<S::UpTo256>>);

impl<S: Simd> ManyStates for SlicedStates<S> {
    type Level = S;
    const LANES: usize = 8 * S::UpTo256::LANES;

    #[inline(always)]
    fn load(states: &StoredStates) -> Self {
        S::call(inlined!(move || {
            // The words go two at a time, so x4 is paired with itself.
            let pairs: [_; 3] = array!(pair => slice::<S>(rows::<S>(inlined!(|lane| {
                let [low, high] = array!(i => S::V128::splat_word(states[lane][(2 * pair + i).min(4)]));
                low.zip_low::<u64>(high)
            }))));
            Self(array!(i => pairs[i / 2][i % 2]))
        }))
    }

    #[inline(always)]
    fn store(&self, states: &mut StoredStates, mut chosen: u32) {
        S::call(inlined!(move || {
            let mut bytes = Scratch::<[[[u8; 32]; 8]; 3]>::default();
            each!(pair in 3 => {
                let rows = unslice::<S>(array!(i => self.0[(2 * pair + i).min(4)]));
                each!(row in 8 => rows[row].store(&mut bytes[pair][row]));
            });
            while chosen != 0 {
                let lane = chosen.trailing_zeros() as usize % Self::LANES;
                chosen &= chosen - 1;
                let (row, start) = (lane % 8, 16 * (lane / 8));
                states[lane] = array!(i => u64::read_le(&bytes[i / 2][row][start + 8 * (i % 2)..]));
            }
        }));
    }

    /// The twenty planes do not fit in sixteen registers. Left to itself, LLVM spills planes that are
    /// needed again at once, and a round takes 49 cycles on Zen 5 in place of 42. So here the two planes
    /// of each word that are needed later wait in `self`, and `black_box` keeps them there.
    #[inline(always)]
    fn last_rounds(&mut self, rounds: usize) {
        let mut front: State<[_; 2]> = array!(i => [self.0[i][0], self.0[i][1]]);
        for constant in &const { &SLICED_CONSTANTS }[12 - rounds..] {
            // The S-box takes planes 0 and 1 from registers to memory.
            each!(k in 2 => {
                let y = substitute(array!(i => front[i][k]), &constant[k]);
                each!(i in 5 => self.0[i][k] = y[i]);
            });
            black_box(&mut *self);
            // It takes planes 2 and 3 from memory to registers.
            let back: [_; 2] =
                array!(k => substitute(array!(i => self.0[i][2 + k]), &constant[2 + k]));
            // The linear layer leaves each plane where the round found it.
            each!(turn in 5 => {
                let i = WORD_ORDER[turn];
                let x = diffuse([self.0[i][0], self.0[i][1], back[0][i], back[1][i]], ROTATIONS[i]);
                (front[i], self.0[i][2], self.0[i][3]) = ([x[0], x[1]], x[2], x[3]);
            });
            black_box(&mut *self);
        }
        each!(i in 5 => [self.0[i][0], self.0[i][1]] = front[i]);
    }

    #[inline(always)]
    fn exchange_blocks<F: Format, D: Data>(
        &mut self,
        mut blocks: Step<'_, D>,
        direction: Direction,
    ) {
        let input = rows::<S>(inlined!(|lane| Vector::load_nth(blocks.input(lane), 0)));
        let mut words = slice::<S>(array!(i => in_byte_order::<F, _>(input[i])));
        // With `direction` itself as the argument, LLVM would branch on it once for each plane.
        match direction {
            Direction::Encrypt => self.exchange_words::<F>(&mut words, Direction::Encrypt),
            Direction::Decrypt => self.exchange_words::<F>(&mut words, Direction::Decrypt),
        }
        if D::WRITABLE {
            let output = unslice::<S>(words);
            each!(lane in 16 => if lane < Self::LANES {
                let row = in_byte_order::<F, _>(output[lane % 8]);
                row.lane(lane / 8).store_nth(blocks.output(lane), 0);
            });
        }
    }
}

impl<S: Simd> SlicedStates<S> {
    /// Replaces the words of a block's input with those of its output.
    #[inline(always)]
    fn exchange_words<F: Format>(
        &mut self,
        words: &mut [Planes<S::UpTo256>; 2],
        direction: Direction,
    ) {
        each!(i in 2 => if i < F::RATE / 8 {
            each!(k in 4 => words[i][k] = exchange(&mut self.0[i][k], words[i][k], direction));
        });
    }
}

/// The S-box on one plane of each word.
#[inline(always)]
fn substitute<V: Vector>(x: State<V>, constant: &Block) -> State<V> {
    pinned_sbox(x, V::splat_block(constant))
}

/// The linear layer on one word.
#[inline(always)]
fn diffuse<V: Vector>(y: Planes<V>, (a, b): (u32, u32)) -> Planes<V> {
    array!(k => y[k].xor3(rotated_plane(y, k, a), rotated_plane(y, k, b)))
}

/// Plane `k` of `word >>> count`.
#[inline(always)]
fn rotated_plane<V: Vector>(word: Planes<V>, k: usize, count: u32) -> V {
    let (source, bytes) = ((k + count as usize) % 4, (k + count as usize) / 4);
    rotate_bytes(word[source], 16 + bytes + OFFSETS[k] - OFFSETS[source])
}

/// Moves byte `j + count` to position j, modulo 16.
#[inline(always)]
fn rotate_bytes<V: Vector>(plane: V, count: usize) -> V {
    // `align_bytes` takes its count as a constant parameter. Inlining removes all the arms but one.
    macro_rules! rotate_by {
        ($($bytes:literal)*) => {
            match count % 16 {
                $($bytes => plane.align_bytes::<$bytes>(plane),)*
                _ => plane,
            }
        };
    }
    rotate_by!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
}

/// Eight vectors that hold 16 bytes of each lane. Row i has the lanes i, i + 8 and so on.
#[inline(always)]
fn rows<S: Simd>(bytes_of: impl Fn(usize) -> S::V128) -> [S::UpTo256; 8] {
    array!(row => S::UpTo256::from_lanes(inlined!(|i| bytes_of(8 * i + row))))
}

/// Converts [`rows`] of two little-endian words each to the planes of both words.
#[inline(always)]
fn slice<S: Simd>(rows: [S::UpTo256; 8]) -> [Planes<S::UpTo256>; 2] {
    // Now `bits[k]` has bit k of every byte. Plane k alternates between bits k and k + 4.
    let bits = transposed::<S>(rows);
    array!(i => array!(k => {
        let (even, odd) = (bits[k], bits[k + 4]);
        let plane = if i == 0 { even.zip_low::<u8>(odd) } else { even.zip_high::<u8>(odd) };
        // Without `hide`, LLVM merges the zip and the rotation into a longer sequence.
        rotate_bytes(plane.hide(), OFFSETS[k])
    }))
}

/// Undoes [`slice()`].
#[inline(always)]
fn unslice<S: Simd>(words: [Planes<S::UpTo256>; 2]) -> [S::UpTo256; 8] {
    /// For each plane, the shuffle that undoes its offset and puts the even bytes before the odd ones.
    const UNZIP: Planes<Block> = {
        let (mut orders, mut at) = ([[0; 16]; 4], 0);
        while at < 4 * 16 {
            let (k, j) = (at / 16, at % 16);
            orders[k][j] = ((16 + 2 * (j % 8) + j / 8 - OFFSETS[k]) % 16) as u8;
            at += 1;
        }
        orders
    };
    let mut bits = [Zero::zeroed(); 8];
    each!(k in 4 => {
        // Without `hide`, LLVM merges the shuffles and the zips into a longer sequence.
        let order = S::UpTo256::splat_block(&UNZIP[k]).hide();
        let [first, second] = array!(i => words[i][k].shuffle_bytes(order));
        (bits[k], bits[k + 4]) = (first.zip_low::<u64>(second), first.zip_high::<u64>(second));
    });
    transposed::<S>(bits)
}

#[inline(always)]
fn transposed<S: Simd>(rows: [S::UpTo256; 8]) -> [S::UpTo256; 8] {
    let mut rows = array!(i => Packed::<u32, _>::new(rows[i]));
    transpose_bits::<S, _>(&mut rows);
    array!(i => rows[i].0)
}

/// Converts between little-endian words and those of the format `F`.
#[inline(always)]
fn in_byte_order<F: Format, V: Vector>(words: V) -> V {
    F::order(Packed::<u64, V>::new(words)).0
}
