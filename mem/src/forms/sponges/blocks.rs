//! One state of MRS over the whole blocks of a string.

use crate::mode::mrs::RATE;
use crate::primitive::block::{BLOCK, Bytes, words};
use crate::primitive::one::{OneState, in_integers};
use aeadkit_common::cpu::{Bits, Portable, Simd, Words};
use aeadkit_common::mode::{Data, Direction, Io};
use aeadkit_common::{each, inlined};

/// Whole blocks for a sponge: an input of the hash, or a text to encrypt or decrypt.
pub trait Blocks: Data {
    /// The bytes in a block.
    const SIZE: usize;

    /// Takes in each block, after a call of P on the state in its own representation.
    fn step_by_step<B: OneState>(self, state: &mut B, rounds: u8, direction: Direction);
}

impl Blocks for &[u8] {
    const SIZE: usize = BLOCK;

    #[inline(always)]
    fn step_by_step<B: OneState>(self, state: &mut B, rounds: u8, _: Direction) {
        B::shared(inlined!(move || for block in self.chunks_exact(BLOCK) {
            state.permute::<false>(rounds);
            *state ^= &B::load(block);
        }));
    }
}

impl Blocks for Io<'_> {
    const SIZE: usize = RATE;

    #[inline(always)]
    fn step_by_step<B: OneState>(mut self, state: &mut B, rounds: u8, direction: Direction) {
        B::shared(inlined!(move || while self.len() >= RATE {
            state.permute::<false>(rounds);
            exchange(state, self.take(RATE), direction);
        }));
    }
}

/// Encrypts or decrypts `RATE` bytes. The ciphertext becomes the front of the state.
#[inline(always)]
pub fn exchange<B: OneState>(state: &mut B, mut text: Io<'_>, direction: Direction) {
    let input = &mut B::load(text.input());
    if direction == Direction::Encrypt {
        *state ^= input;
        state.store(text.output());
    } else {
        *input ^= state;
        input.store(text.output());
        *state ^= &B::load(text.output());
    }
}

/// Takes in each block with the state in general registers throughout. A vector that loaded the words
/// which P had just stored would defeat store forwarding.
#[inline(always)]
pub fn by_words<B: OneState, D: Blocks>(state: &mut B, data: D, rounds: u8, direction: Direction) {
    if data.input().len() >= D::SIZE {
        let mut bytes = state.first();
        blocks_in_integers(&mut bytes, data, rounds, direction);
        *state = B::load(&bytes);
    }
}

#[inline(always)]
fn blocks_in_integers<D: Blocks>(bytes: &mut Bytes, mut data: D, rounds: u8, direction: Direction) {
    Portable::call(inlined!(move || {
        let mut state = words(bytes);
        while data.input().len() >= D::SIZE {
            state = in_integers::<false>(state, rounds);
            each!(i in 16 => if i < D::SIZE / 8 {
                let input = u64::read_le(&data.input()[8 * i..]);
                // Without `hide`, LLVM moves these XORs into vectors.
                let output = (state[i] ^ input).hide();
                if D::WRITABLE {
                    output.write_le(&mut data.output()[8 * i..]);
                }
                state[i] = if D::WRITABLE { direction.ciphertext(input, output) } else { output };
            });
            data.skip(D::SIZE);
        }
        each!(i in 16 => state[i].write_le(&mut bytes[8 * i..]));
    }))
}
