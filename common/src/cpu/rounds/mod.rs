//! The AES round of each back end: by instructions, by byte shuffles, or bitsliced.

#[allow(dead_code, reason = "only 32-bit ARM uses it")]
pub(super) mod assembled;
pub mod field;
pub(crate) mod sbox;
#[allow(dead_code, reason = "only some architectures shuffle bytes")]
pub(crate) mod shuffled;
mod sliced;

use crate::cpu::target::{COMPACT, UNOPTIMISED};
use crate::cpu::{Block, Simd, Vector};
use crate::secret::Zero;
use core::ops::BitXor;
use shuffled::movement;

/// A CPU level, as a kernel that uses AES sees it.
pub trait Aes: Simd {
    /// Rounds on as many blocks as one operation takes: one, two or four.
    type Many: Rounds<Blocks: Vector<Lane = Self::V128>>;
    /// Rounds on a single block. It reads the same stored keys as `Many`.
    type One: Rounds<Blocks = Self::V128>;
    /// Whether a round is an instruction. About eight states in flight then keep the CPU busy;
    /// otherwise one does, and a round is too long to unroll.
    const HARDWARE: bool;
    /// How many registers a round can name.
    const ROUND_REGISTERS: usize = Self::REGISTERS;
    /// Whether eight vectors are worth turning into bit planes.
    const BITSLICES: bool = Self::HAS_VECTORS && !Self::HARDWARE && !COMPACT && !UNOPTIMISED;
    /// Whether a subroutine takes eight vectors far faster than one at a time.
    const IN_EIGHTS: bool = Self::BITSLICES || Self::AES_ASSEMBLY;
}

/// As many blocks as one round takes at the level `A`.
pub type Blocks<A> = <<A as Aes>::Many as Rounds>::Blocks;

/// The AES round on one block in each lane, in constant time.
///
/// A [`State`](Self::State) may be laid out differently after each round, so every method is told
/// the `phase` of its result: the number of ShiftRows steps since the plaintext. States and keys
/// that are XORed must be in the same phase.
pub trait Rounds: 'static {
    /// The token, for `Simd::call`.
    type Cpu: Simd;
    /// Blocks as they are in memory.
    type Blocks: Vector;
    /// Blocks as the rounds want them. The change of form is linear.
    type State: Copy + Zero + BitXor<Output = Self::State>;
    /// Whether a round is an instruction.
    const HARDWARE: bool;
    /// Whether the instruction adds its key before the round (ARM) and not after (x86). In a loop
    /// that is not unrolled, write `round(state ^ key, zero)` for such a CPU.
    const KEY_FIRST: bool;

    /// Changes blocks to a state.
    fn enter(blocks: Self::Blocks, phase: usize) -> Self::State;
    /// Changes a state to blocks.
    fn leave(state: Self::State, phase: usize) -> Self::Blocks;
    /// The form in which a key object stores a round key.
    fn pack_key(key: Block, phase: usize) -> Block;
    /// A stored round key, for every lane.
    fn unpack_key(packed: &Block) -> Self::State;
    /// A stored round key for each lane.
    fn unpack_keys<'k>(packed: impl Fn(usize) -> &'k Block) -> Self::State;

    /// SubBytes, ShiftRows, MixColumns, then the key.
    fn round(state: Self::State, key: Self::State, phase: usize) -> Self::State;
    /// SubBytes, ShiftRows, then the key.
    fn last_round(state: Self::State, key: Self::State) -> Self::State;
    /// InvShiftRows, InvSubBytes, InvMixColumns, then the key.
    fn inverse_round(state: Self::State, key: Self::State, phase: usize) -> Self::State;
    /// InvShiftRows, InvSubBytes, then the key.
    fn inverse_last_round(state: Self::State, key: Self::State) -> Self::State;
    /// InvMixColumns.
    fn unmix(state: Self::State, phase: usize) -> Self::State;

    /// ShiftRows alone, `times` times. The phase goes up by as much.
    fn shift_rows(state: Self::State, times: usize) -> Self::State;
    /// Moves each column up by `rows` bytes, with those at the top wrapping round.
    fn roll_columns(state: Self::State, rows: usize, phase: usize) -> Self::State;
}

/// Rounds that work on blocks in memory order, and so have no phases.
pub trait ByteRounds: 'static {
    type Cpu: Simd;
    type Vector: Vector;
    const INSTRUCTIONS: bool;
    const KEY_FIRST: bool = false;

    fn forward(state: Self::Vector, key: Self::Vector) -> Self::Vector;
    fn forward_last(state: Self::Vector, key: Self::Vector) -> Self::Vector;
    fn backward(state: Self::Vector, key: Self::Vector) -> Self::Vector;
    fn backward_last(state: Self::Vector, key: Self::Vector) -> Self::Vector;
    fn inverse_mix_columns(state: Self::Vector) -> Self::Vector;
}

impl<T: ByteRounds> Rounds for T {
    type Cpu = T::Cpu;
    type Blocks = T::Vector;
    type State = T::Vector;
    const HARDWARE: bool = T::INSTRUCTIONS;
    const KEY_FIRST: bool = <T as ByteRounds>::KEY_FIRST;

    #[inline(always)]
    fn enter(blocks: T::Vector, _: usize) -> T::Vector {
        blocks
    }

    #[inline(always)]
    fn leave(state: T::Vector, _: usize) -> T::Vector {
        state
    }

    #[inline(always)]
    fn pack_key(key: Block, _: usize) -> Block {
        key
    }

    #[inline(always)]
    fn unpack_key(packed: &Block) -> T::Vector {
        Vector::splat_block(packed)
    }

    #[inline(always)]
    fn unpack_keys<'k>(packed: impl Fn(usize) -> &'k Block) -> T::Vector {
        Vector::from_lanes(crate::inlined!(|lane| Vector::load(packed(lane))))
    }

    #[inline(always)]
    fn round(state: T::Vector, key: T::Vector, _: usize) -> T::Vector {
        T::forward(state, key)
    }

    #[inline(always)]
    fn last_round(state: T::Vector, key: T::Vector) -> T::Vector {
        T::forward_last(state, key)
    }

    #[inline(always)]
    fn inverse_round(state: T::Vector, key: T::Vector, _: usize) -> T::Vector {
        T::backward(state, key)
    }

    #[inline(always)]
    fn inverse_last_round(state: T::Vector, key: T::Vector) -> T::Vector {
        T::backward_last(state, key)
    }

    #[inline(always)]
    fn unmix(state: T::Vector, _: usize) -> T::Vector {
        T::inverse_mix_columns(state)
    }

    #[inline(always)]
    fn shift_rows(state: T::Vector, times: usize) -> T::Vector {
        state.shuffle_bytes(Vector::splat_block(
            &const { [movement(0, 0), movement(1, 0), movement(2, 0), movement(3, 0)] }[times],
        ))
    }

    #[inline(always)]
    fn roll_columns(state: T::Vector, rows: usize, _: usize) -> T::Vector {
        state.shuffle_bytes(Vector::splat_block(
            &const { [movement(0, 0), movement(0, 1), movement(0, 2), movement(0, 3)] }[rows],
        ))
    }
}
