//! A slice in each of four general registers.

use super::moves::{move_and_add, move_bits};
use super::variant::{Variant, each_row};
use super::{Layout, Schedule, Serial, sbox};
use aeadkit_common::internal::nibbles::{BYTE_OF_SLICE, bytes_to_nibbles, nibbles_to_bytes};
use aeadkit_common::internal::{Block, InOrder, Simd, Vector};
use aeadkit_common::{array, each};
use core::{marker::PhantomData, ops::BitXor};

#[derive(Clone, Copy)]
pub struct Slices([u32; 4]);

impl BitXor for Slices {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(array!(j => self.0[j] ^ other.0[j]))
    }
}

impl Slices {
    #[inline(always)]
    fn from_be_bytes(block: Block) -> Self {
        Self(array!(j => u32::from_be_bytes(block.as_chunks().0[j])))
    }

    #[inline(always)]
    fn to_be_bytes(self) -> Block {
        let mut block = [0; 16];
        each!(j in 4 => block.as_chunks_mut().0[j] = self.0[j].to_be_bytes());
        block
    }

    /// Each word of the block holds one byte of every slice.
    #[inline(always)]
    fn from_nibbles(block: Block) -> Self {
        let Self(words) = Self::from_be_bytes(block);
        let by_byte = transpose_bytes(array!(i => nibbles_to_bytes(words[3 - i])));
        Self(array!(slice => by_byte[BYTE_OF_SLICE[slice]]))
    }

    #[inline(always)]
    fn to_nibbles(self) -> Block {
        let words = transpose_bytes(array!(byte => self.0[BYTE_OF_SLICE[byte]]));
        Self(array!(i => bytes_to_nibbles(words[3 - i]))).to_be_bytes()
    }
}

/// Exchanges byte i of `words[j]` with byte j of `words[i]`.
#[inline(always)]
fn transpose_bytes(mut words: [u32; 4]) -> [u32; 4] {
    each!(step in 2 => each!(i in 4 => if i >> step & 1 == 0 {
        let (other, distance) = (i | 1 << step, 8 << step);
        let change = (words[i] >> distance ^ words[other]) & [0x00ff_00ff, 0x0000_ffff][step];
        words[i] ^= change << distance;
        words[other] ^= change;
    }));
    words
}

/// See [`sbox`].
const COMPLEMENT: Slices = Slices([0, !0, 0, 0]);

/// A key, used as it is stored.
pub struct Scalar<'a, S, G>(&'a Schedule<G>, PhantomData<S>);

impl<'a, S, G> Scalar<'a, S, G> {
    #[inline(always)]
    pub fn new(key: &'a Schedule<G>) -> Self {
        Self(key, PhantomData)
    }
}

#[inline(always)]
fn round_key<G: Variant>(key: &Schedule<G>, row: usize, lap: usize) -> Slices {
    let [v, u] = key.words(row, lap);
    Slices(sbox::round_key::<G, _>(v, u, G::CONSTANTS[row][lap]))
}

#[inline(never)]
fn encrypt<G: Variant, const N: usize>(key: &Schedule<G>, states: [Slices; N]) -> [Slices; N] {
    let mut states: [_; N] = array!(n => (states[n] ^ COMPLEMENT).0);
    for lap in 0..G::LAPS {
        each_row!(ROW => each!(n in N => {
            let substituted = InOrder::leave(sbox::forward(InOrder::enter(states[n]), None));
            states[n] = move_and_add::<G, ROW>(substituted, round_key(key, ROW, lap).0);
        }));
    }
    array!(n => Slices(states[n]) ^ COMPLEMENT)
}

#[inline(never)]
fn decrypt<G: Variant>(key: &Schedule<G>, state: Slices) -> Slices {
    let mut slices = (state ^ COMPLEMENT).0;
    for lap in (0..G::LAPS).rev() {
        each_row!(ROW in [4 3 2 1 0] => {
            let keyed = Slices(slices) ^ round_key(key, ROW, lap);
            slices = sbox::inverse(move_bits::<G, ROW, true>(keyed.0), [0; 4]);
        });
    }
    Slices(slices) ^ COMPLEMENT
}

impl<S: Simd, G: Variant> Serial for Scalar<'_, S, G> {
    type Block = S::V128;
    type State = Slices;
    /// Smaller CPUs have neither the registers nor the idle units for a second state.
    const OVERLAPS: bool = usize::BITS >= 64 && !cfg!(aeadkit_compact);

    #[inline(always)]
    fn enter(layout: Layout, block: S::V128) -> Slices {
        match layout {
            Layout::Slices => Slices::from_be_bytes(block.to_block()),
            Layout::Nibbles => Slices::from_nibbles(block.to_block()),
        }
    }

    #[inline(always)]
    fn leave(layout: Layout, state: Slices) -> S::V128 {
        Vector::splat_block(&match layout {
            Layout::Slices => state.to_be_bytes(),
            Layout::Nibbles => state.to_nibbles(),
        })
    }

    #[inline(always)]
    fn encrypt(&self, state: Slices) -> Slices {
        encrypt(self.0, [state])[0]
    }

    #[inline(always)]
    fn encrypt_two(&self, states: [Slices; 2]) -> [Slices; 2] {
        if const { !Self::OVERLAPS } {
            return [self.encrypt(states[0]), self.encrypt(states[1])];
        }
        encrypt(self.0, states)
    }

    #[inline(always)]
    fn decrypt(&self, state: Slices) -> Slices {
        decrypt(self.0, state)
    }

    #[inline(always)]
    fn feedback(Slices([a, b, c, d]): Slices) -> Slices {
        Slices([c, d, a << 1 | b >> 31, b << 1 | a >> 31])
    }
}
