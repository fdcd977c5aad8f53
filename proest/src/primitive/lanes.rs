//! The permutation on 16 separate lanes: integers for one state, or vectors for many.

use super::mix;
use super::sbox::sub_row;
use crate::primitive::block::Block;
use crate::primitive::size::{P256, Size};
use crate::primitive::state::State;
use aeadkit_common::cpu::bits::InOrder;
use aeadkit_common::cpu::{Bits, Packed, Simd, Vector, Words};
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, repeat};
use core::marker::PhantomData;

/// How one lane, or the same lane of many states, is held.
pub trait Layout {
    /// The register.
    type Lane: Words;

    /// A round constant in every state.
    fn constant(word: u32) -> Self::Lane;
    /// SubRows.
    fn sub_rows(x: [Self::Lane; 16]) -> [Self::Lane; 16];
    /// MixSlices.
    fn mix_slices(x: [Self::Lane; 16]) -> [Self::Lane; 16];
}

/// A state in each word of the widest vectors.
pub struct Sliced<P, S>(PhantomData<(P, S)>);

impl<P: Size, S: Simd> Layout for Sliced<P, S> {
    type Lane = Packed<P::Lane, S::Wide>;

    #[inline(always)]
    fn constant(word: u32) -> Self::Lane {
        Packed::new(S::Wide::splat_word(word))
    }

    #[inline(always)]
    fn sub_rows(x: [Self::Lane; 16]) -> [Self::Lane; 16] {
        sub_rows(x)
    }

    #[inline(always)]
    fn mix_slices(x: [Self::Lane; 16]) -> [Self::Lane; 16] {
        if const { S::TERNARY } { mix::by_triples(x) } else { mix::by_pairs(x) }
    }
}

#[inline(always)]
fn sub_rows<T: Bits>(x: [T; 16]) -> [T; 16] {
    let rows: [_; 4] = array!(row => sub_row(array!(column => x[4 * row + column])));
    array!(j => rows[j / 4][j % 4])
}

/// The constants of an even round and the next.
#[inline(always)]
fn constants<P: Size>(round: usize) -> &'static [[u32; 2]] {
    &P::ROTATED_SEEDS[round..][..17]
}

/// The permutation.
#[inline(always)]
pub fn permute<P: Size, L: Layout>(state: &mut [L::Lane; 16]) {
    let mut x = *state;
    for round_pair in 0..P::ROUNDS / 2 {
        let constants = constants::<P>(2 * round_pair);
        repeat!(parity in 2 => {
            let (y, shifts) = (L::mix_slices(L::sub_rows(x)), &P::SHIFTS[parity]);
            x = array!(j => y[j].rotr(shifts[j / 4]) ^ L::constant(constants[parity + j][j % 2]));
        });
    }
    *state = x;
}

/// Its inverse.
#[inline(always)]
pub fn invert<P: Size, L: Layout>(state: &mut [L::Lane; 16]) {
    let mut x = *state;
    for round_pair in (0..P::ROUNDS / 2).rev() {
        let constants = constants::<P>(2 * round_pair);
        repeat!(step in 2 => {
            let (constants, shifts) = (&constants[1 - step..], &P::SHIFTS[1 - step]);
            let y = array!(j => (x[j] ^ L::constant(constants[j][j % 2])).rotl(shifts[j / 4]));
            x = L::sub_rows(L::mix_slices(y));
        });
    }
    *state = x;
}

/// One Prøst-256 state in general registers. ARM rotates a lane for free, as it adds the constant.
#[derive(Clone, Copy)]
pub struct Scalar([u32; 16]);

impl Layout for Scalar {
    type Lane = u32;

    #[inline(always)]
    fn constant(word: u32) -> u32 {
        word
    }

    #[inline(always)]
    fn sub_rows(x: [u32; 16]) -> [u32; 16] {
        InOrder::leave(sub_rows(InOrder::enter(x)))
    }

    #[inline(always)]
    fn mix_slices(x: [u32; 16]) -> [u32; 16] {
        InOrder::leave(mix::by_pairs(InOrder::enter(x)))
    }
}

impl State<P256> for Scalar {
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        let mut state = Self([0; 16]);
        for (word, bytes) in state.0.iter_mut().zip(bytes.as_chunks().0) {
            *word = u32::from_le_bytes(*bytes);
        }
        state
    }

    #[inline(always)]
    fn to_block(&self) -> Block<P256> {
        let mut block = Block::zeroed();
        for (word, bytes) in self.0.iter().zip(block.as_chunks_mut().0) {
            *bytes = word.to_le_bytes();
        }
        block
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word ^= other);
    }

    #[inline(always)]
    fn set_low(&mut self, other: &Self) {
        self.0[..8].copy_from_slice(&other.0[..8]);
    }

    #[inline(never)]
    fn permute(&mut self) {
        permute::<P256, Self>(&mut self.0);
    }

    #[inline(never)]
    fn invert(&mut self) {
        invert::<P256, Self>(&mut self.0);
    }
}
