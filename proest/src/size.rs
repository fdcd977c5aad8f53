//! What tells the two permutations apart.

use aead::array::{Array, ArraySize};
use aead::consts::{U32, U64};
use aeadkit_common::internal::Word;
use aeadkit_common::masks::{Double256, Double512};

/// The parameters of one permutation.
pub trait Size: Copy + 'static {
    /// One of the 16 lanes.
    type Lane: Word;
    /// The size of the state.
    type Whole: ArraySize<ArrayType<u8>: Copy>;

    /// `Whole`, as a number.
    const BYTES: usize = 16 * Self::Lane::BYTES;
    /// How far each row rotates right, in even and in odd rounds.
    const SHIFTS: [[u32; 4]; 2];
    /// One entry a round.
    const CONSTANTS: &'static [RoundConstants];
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
    const CONSTANTS: &[RoundConstants] = &constants::<Self, 16>([0x7581_7581, 0xb2c5_b2c5]);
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
    const CONSTANTS: &[RoundConstants] = &constants::<Self, 18>([0x7581_7b9d, 0xb2c5_fef0]);
    const TAIL: u64 = Double512::TAIL;

    #[inline(always)]
    fn double(bytes: &Array<u8, U64>) -> Array<u8, U64> {
        Array(Double512::double_le(&bytes.0))
    }
}

/// What AddConstants adds in one round. A 16-bit lane is held twice over.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct RoundConstants {
    /// In the order of the lanes.
    pub lanes: [u32; 16],
    /// By columns, and rotated back so that they can be added before ShiftPlanes.
    pub columns: [[[u8; 4]; 4]; 4],
}

const fn constants<P: Size, const ROUNDS: usize>(seeds: [u32; 2]) -> [RoundConstants; ROUNDS] {
    let mut table = [RoundConstants { lanes: [0; 16], columns: [[[0; 4]; 4]; 4] }; ROUNDS];
    let mut entry = 0;
    while entry < 16 * ROUNDS {
        let (round, lane) = (entry / 16, entry % 16);
        let constant = seeds[lane % 2].rotate_left((round + lane) as u32);
        let unshifted = constant.rotate_left(P::SHIFTS[round % 2][lane / 4]);
        table[round].lanes[lane] = constant;
        table[round].columns[lane % 4][lane / 4] = unshifted.to_le_bytes();
        entry += 1;
    }
    table
}
