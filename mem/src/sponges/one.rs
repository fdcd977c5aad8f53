//! One state of MRS over the whole blocks of a string.

use crate::block::{BLOCK, Bytes, words};
use crate::mrs::RATE;
use crate::permutation::{One, in_integers};
use aeadkit_common::cpu::target::PREFERS_CALLS;
use aeadkit_common::cpu::{Bits, Portable, Simd, Words};
use aeadkit_common::mode::{Data, Direction, Io};
use aeadkit_common::{each, inlined};

#[inline(always)]
pub fn absorb<B: One>(state: &mut B, string: &[u8], rounds: u8) {
    if const { !PREFERS_CALLS && !B::PAIRS_WELL } {
        return by_words::<B, _, BLOCK>(state, string, rounds, Direction::Encrypt);
    }
    B::shared(inlined!(move || for block in string.chunks_exact(BLOCK) {
        state.permute::<false>(rounds);
        *state ^= &B::load(block);
    }));
}

#[inline(always)]
pub fn crypt<B: One>(state: &mut B, mut text: Io<'_>, rounds: u8, direction: Direction) {
    if const { !PREFERS_CALLS && !B::PAIRS_WELL } {
        return by_words::<B, _, RATE>(state, text, rounds, direction);
    }
    B::shared(inlined!(move || while text.len() >= RATE {
        state.permute::<false>(rounds);
        exchange(state, text.take(RATE), direction);
    }));
}

/// Encrypts or decrypts `RATE` bytes. The ciphertext becomes the front of the state.
#[inline(always)]
pub fn exchange<B: One>(state: &mut B, mut text: Io<'_>, direction: Direction) {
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

/// Takes in each `SIZE` bytes with the state in general registers throughout. A vector that read what
/// P had stored from them would stall.
#[inline(always)]
fn by_words<B: One, D: Data, const SIZE: usize>(
    state: &mut B,
    data: D,
    rounds: u8,
    direction: Direction,
) {
    if data.input().len() >= SIZE {
        let mut bytes = state.first();
        blocks_in_integers::<D, SIZE>(&mut bytes, data, rounds, direction);
        *state = B::load(&bytes);
    }
}

#[inline(always)]
fn blocks_in_integers<D: Data, const SIZE: usize>(
    bytes: &mut Bytes,
    mut data: D,
    rounds: u8,
    direction: Direction,
) {
    Portable::call(inlined!(move || {
        let mut state = words(bytes);
        while data.input().len() >= SIZE {
            state = in_integers::<false>(state, rounds);
            each!(i in 16 => if i < SIZE / 8 {
                let input = u64::read_le(&data.input()[8 * i..]);
                // Hidden, or the compiler moves these XORs into vectors.
                let output = (state[i] ^ input).hide();
                if D::WRITABLE {
                    output.write_le(&mut data.output()[8 * i..]);
                }
                state[i] = if D::WRITABLE { direction.ciphertext(input, output) } else { output };
            });
            data.skip(SIZE);
        }
        each!(i in 16 => state[i].write_le(&mut bytes[8 * i..]));
    }))
}
