//! A slice in each of four general registers.

use super::layout::Layout;
use super::moves::{move_and_add, move_bits};
use super::sbox;
use super::schedule::Schedule;
use super::single::{OneAtATime, State};
use super::variant::{Variant, each_phase};
use aeadkit_common::cpu::bits::InOrder;
use aeadkit_common::cpu::bits::nibbles::{BYTE_OF_SLICE, bytes_to_nibbles, nibbles_to_bytes};
use aeadkit_common::cpu::target::PREFERS_CALLS;
use aeadkit_common::cpu::{Block, Portable, Simd, Vector};
use aeadkit_common::{array, each};
use core::ops::BitXor;

/// One state.
#[derive(Clone, Copy)]
pub struct Slices(pub(crate) [u32; 4]);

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

impl State for Slices {
    type Block = <Portable as Simd>::V128;

    #[inline(always)]
    fn enter(layout: Layout, block: Self::Block) -> Self {
        match layout {
            Layout::Slices => Self::from_be_bytes(block.to_block()),
            Layout::Nibbles => Self::from_nibbles(block.to_block()),
        }
    }

    #[inline(always)]
    fn leave(self, layout: Layout) -> Self::Block {
        Vector::splat_block(&match layout {
            Layout::Slices => self.to_be_bytes(),
            Layout::Nibbles => self.to_nibbles(),
        })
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

/// Complements slice 1, as [`sbox`] expects between rounds.
const COMPLEMENT: Slices = Slices([0, !0, 0, 0]);

/// A key, used as it is stored.
pub struct Scalar<'a, G>(pub &'a Schedule<G>);

#[inline(always)]
fn round_key<G: Variant>(key: &Schedule<G>, phase: usize, period: usize) -> Slices {
    let [v, u] = key.words(phase, period);
    Slices(sbox::round_key::<G, _>(v, u, G::CONSTANTS[phase][period]))
}

#[inline(never)]
fn encrypt<G: Variant, const N: usize>(key: &Schedule<G>, states: [Slices; N]) -> [Slices; N] {
    let mut states: [_; N] = array!(n => (states[n] ^ COMPLEMENT).0);
    for period in 0..G::PERIODS {
        each_phase!(PHASE => each!(n in N => {
            let substituted = InOrder::leave(sbox::forward(InOrder::enter(states[n]), None));
            states[n] = move_and_add::<G, PHASE>(substituted, round_key(key, PHASE, period).0);
        }));
    }
    array!(n => Slices(states[n]) ^ COMPLEMENT)
}

/// Decrypts one state. The inverse round has a lower latency on words than on columns.
#[inline(never)]
pub fn decrypt<G: Variant>(key: &Schedule<G>, state: Slices) -> Slices {
    let mut slices = (state ^ COMPLEMENT).0;
    for period in (0..G::PERIODS).rev() {
        each_phase!(PHASE in [4 3 2 1 0] => {
            let keyed = Slices(slices) ^ round_key(key, PHASE, period);
            slices = sbox::inverse(move_bits::<G, PHASE, true>(keyed.0), [0; 4]);
        });
    }
    Slices(slices) ^ COMPLEMENT
}

impl<G: Variant> OneAtATime for Scalar<'_, G> {
    type State = Slices;
    /// Smaller CPUs have neither the registers nor the idle units for a second state.
    const OVERLAPS: bool = !PREFERS_CALLS;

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
}
