//! The permutation on 16 separate lanes: integers for one state, or vectors for many.

use super::{State, mix, sub_row};
use crate::block::Block;
use crate::size::Size;
use aeadkit_common::internal::{Bits, Packed, Simd, Vector, Word, Words, Zero};
use aeadkit_common::{array, each};
use core::marker::PhantomData;

/// How one lane, or the same lane of many states, is held.
pub trait Layout {
    /// The register.
    type Lane: Words;
    /// Whether an XOR of three takes one instruction.
    const TERNARY: bool;

    /// A round constant in every state.
    fn constant(word: u32) -> Self::Lane;
}

/// A state in each word of the widest vectors.
pub struct Sliced<P, S>(PhantomData<(P, S)>);

impl<P: Size, S: Simd> Layout for Sliced<P, S> {
    type Lane = Packed<P::Lane, S::Wide>;
    const TERNARY: bool = S::TERNARY;

    #[inline(always)]
    fn constant(word: u32) -> Self::Lane {
        Packed::new(S::Wide::splat_word(word))
    }
}

#[inline(always)]
fn sub_rows<T: Bits>(x: [T; 16]) -> [T; 16] {
    let rows: [_; 4] = array!(row => sub_row(array!(column => x[4 * row + column])));
    array!(j => rows[j / 4][j % 4])
}

#[inline(always)]
fn mix_slices<L: Layout>(x: [L::Lane; 16]) -> [L::Lane; 16] {
    if const { L::TERNARY } { mix::by_triples(x) } else { mix::by_pairs(x) }
}

/// The permutation.
#[inline(always)]
pub fn permute<P: Size, L: Layout>(state: &mut [L::Lane; 16]) {
    let mut x = *state;
    for rounds in P::CONSTANTS.as_chunks::<2>().0 {
        each!(parity in 2 => {
            let (y, shifts) = (mix_slices::<L>(sub_rows(x)), P::SHIFTS[parity]);
            x = array!(j => y[j].rotr(shifts[j / 4]) ^ L::constant(rounds[parity].lanes[j]));
        });
    }
    *state = x;
}

/// Its inverse.
#[inline(always)]
pub fn invert<P: Size, L: Layout>(state: &mut [L::Lane; 16]) {
    let mut x = *state;
    for rounds in P::CONSTANTS.as_chunks::<2>().0.iter().rev() {
        each!(step in 2 => {
            let (constants, shifts) = (&rounds[1 - step].lanes, P::SHIFTS[1 - step]);
            let y = array!(j => (x[j] ^ L::constant(constants[j])).rotl(shifts[j / 4]));
            x = sub_rows(mix_slices::<L>(y));
        });
    }
    *state = x;
}

/// One state in general registers.
///
/// A 16-bit lane fills both halves of its word. Every step keeps it so, and rotating the word then
/// rotates the lane: on ARM for free, inside the next instruction.
#[derive(Clone, Copy)]
pub struct Scalar<P>([u32; 16], PhantomData<P>);

impl<P> Layout for Scalar<P> {
    type Lane = u32;
    const TERNARY: bool = false;

    #[inline(always)]
    fn constant(word: u32) -> u32 {
        word
    }
}

impl<P: Size> State<P> for Scalar<P> {
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        let mut state = Self([0; 16], PhantomData);
        for (word, bytes) in state.0.iter_mut().zip(bytes.chunks_exact(P::Lane::BYTES)) {
            let lane = P::Lane::read_le(bytes).into() as u32;
            *word = lane | lane.unbounded_shl(P::Lane::BITS);
        }
        state
    }

    #[inline(always)]
    fn to_block(&self) -> Block<P> {
        let mut block = Block::zeroed();
        for (&word, bytes) in self.0.iter().zip(block.chunks_exact_mut(P::Lane::BYTES)) {
            P::Lane::truncate(word.into()).write_le(bytes);
        }
        block
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word ^= other);
    }

    #[inline(always)]
    fn set_low(&mut self, other: &Self) {
        self.0[..8].copy_from_slice(&other.0[..8]);
    }

    #[inline(never)]
    fn permute(&mut self) {
        permute::<P, Self>(&mut self.0);
    }

    #[inline(never)]
    fn invert(&mut self) {
        invert::<P, Self>(&mut self.0);
    }
}
