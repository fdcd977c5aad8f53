//! What tells the two permutations apart.

use aead::array::{Array, ArraySize};
use aead::consts::{U32, U64};
use aeadkit_common::cpu::Word;
use aeadkit_common::masks::{Double256, Double512};

/// The number of rounds of Prøst-256, which has more.
pub const MAX_ROUNDS: usize = 18;

/// The parameters of one permutation.
pub trait Size: Copy + 'static {
    /// One of the 16 lanes.
    type Lane: Word;
    /// The size of the state.
    type Whole: ArraySize<ArrayType<u8>: Copy>;

    /// `Whole`, as a number.
    const BYTES: usize = 16 * Self::Lane::BYTES;
    /// Half of that: the size of a tag, and of a block of APE.
    const HALF: usize = Self::BYTES / 2;
    /// How far each row rotates right, in even and in odd rounds.
    const SHIFTS: [[u32; 4]; 2];
    /// The number of rounds.
    const ROUNDS: usize;
    /// The constants of even and odd lanes. Here and below, a 16-bit lane fills both halves of a word.
    const SEEDS: [u32; 2];
    /// Both, rotated left by the index. Lane j gets `ROTATED_SEEDS[round + j][j % 2]`.
    const ROTATED_SEEDS: &'static [[u32; 2]] = &rotated_seeds::<Self>();
    /// The field's polynomial, without its leading term.
    const TAIL: u64;

    /// Multiplies a little-endian element of the field by x.
    fn double(bytes: &Array<u8, Self::Whole>) -> Array<u8, Self::Whole>;
}

/// Prøst-128, of 256 bits.
#[derive(Clone, Copy)]
pub struct P128;

impl Size for P128 {
    type Lane = u16;
    type Whole = U32;
    const SHIFTS: [[u32; 4]; 2] = [[0, 2, 4, 6], [0, 1, 8, 9]];
    const ROUNDS: usize = 16;
    const SEEDS: [u32; 2] = [0x7581_7581, 0xb2c5_b2c5];
    const TAIL: u64 = Double256::TAIL;

    #[inline(always)]
    fn double(bytes: &Array<u8, U32>) -> Array<u8, U32> {
        Array(Double256::double_le(&bytes.0))
    }
}

/// Prøst-256, of 512 bits.
#[derive(Clone, Copy)]
pub struct P256;

impl Size for P256 {
    type Lane = u32;
    type Whole = U64;
    const SHIFTS: [[u32; 4]; 2] = [[0, 4, 12, 26], [1, 24, 26, 31]];
    const ROUNDS: usize = MAX_ROUNDS;
    const SEEDS: [u32; 2] = [0x7581_7b9d, 0xb2c5_fef0];
    const TAIL: u64 = Double512::TAIL;

    #[inline(always)]
    fn double(bytes: &Array<u8, U64>) -> Array<u8, U64> {
        Array(Double512::double_le(&bytes.0))
    }
}

/// What AddConstants adds to a lane.
pub const fn constant<P: Size>(round: usize, lane: usize) -> u32 {
    P::SEEDS[lane % 2].rotate_left((round + lane) as u32)
}

const fn rotated_seeds<P: Size>() -> [[u32; 2]; MAX_ROUNDS + 15] {
    let (mut table, mut by) = ([[0; 2]; _], 0);
    while by < table.len() {
        table[by] = [P::SEEDS[0].rotate_left(by as u32), P::SEEDS[1].rotate_left(by as u32)];
        by += 1;
    }
    table
}
