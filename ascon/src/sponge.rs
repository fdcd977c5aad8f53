//! The operations on one state, which every Ascon cipher and hash is built on.

use crate::assembly;
use crate::compact::{exchange_all, goes_by_bytes};
use crate::format::{Format, Hashing};
use crate::permutation::{State, StateWord, permute};
use aeadkit_common::cpu::target::{MANY_REGISTERS, SHORT_ROTATE};
use aeadkit_common::cpu::{Block, Simd, Vector};
use aeadkit_common::mode::{Data, Direction};
use aeadkit_common::secret::wipe;
use aeadkit_common::{array, inlined, repeat};
use core::marker::PhantomData;

/// Takes `input` into a word of the rate, and returns the output.
#[inline(always)]
pub fn exchange<T: StateWord>(rate: &mut T, input: T, direction: Direction) -> T {
    let output = *rate ^ input;
    *rate = direction.ciphertext(input, output);
    output
}

/// The operations on one state of words `T`, at the level `S`, in the format `F`.
///
/// Those that take [`Data`] absorb a `&[u8]`, which counts as encrypting it with no output.
pub struct Sponge<S, T, F>(PhantomData<(S, T, F)>);

impl<S: Simd, T: StateWord, F: Format> Sponge<S, T, F> {
    /// Takes in the whole blocks of `data`, with a permutation after each.
    #[inline(always)]
    pub fn blocks<D: Data>(state: &mut State<T>, mut data: D, direction: Direction) {
        if data.input().len() < F::RATE {
            return;
        }
        if const { T::SHARES_ROUNDS && !S::NEON_ASSEMBLY } {
            S::call(inlined!(move || {
                while data.input().len() >= F::RATE {
                    Self::block(
                        state,
                        &mut data,
                        if D::WRITABLE { direction } else { Direction::Encrypt },
                    );
                    T::permute_stored::<S>(state, F::ROUNDS);
                }
            }));
        } else if const { D::WRITABLE } && direction == Direction::Decrypt {
            Self::blocks_in_registers::<D, true>(state, data);
        } else {
            Self::blocks_in_registers::<D, false>(state, data);
        }
    }

    #[inline(always)]
    fn blocks_in_registers<D: Data, const DECRYPT: bool>(state: &mut State<T>, data: D) {
        if const { S::NEON_ASSEMBLY } {
            let mut x = array!(i => state[i].get());
            assembly::blocks::<S, F, D, DECRYPT>(&mut x, data);
            *state = array!(i => T::new(x[i]));
            return wipe(&mut x);
        }
        S::call(inlined!(move || {
            let (mut x, mut rest) = (*state, data);
            while rest.input().len() >= F::RATE {
                Self::block(
                    &mut x,
                    &mut rest,
                    if DECRYPT { Direction::Decrypt } else { Direction::Encrypt },
                );
                permute(&mut x, F::ROUNDS);
            }
            *state = x;
        }));
    }

    /// Takes in the first block of `data`. No permutation follows.
    #[inline(always)]
    pub fn block<D: Data>(state: &mut State<T>, data: &mut D, direction: Direction) {
        if const { MANY_REGISTERS && F::RATE == 16 } {
            // Both loads first. One that follows a store makes an in-order core wait.
            let input: [_; 2] = array!(i => T::new(F::read(data.input(), i)));
            let output: [_; 2] = array!(i => exchange(&mut state[i], input[i], direction));
            repeat!(i in 2 => if D::WRITABLE { F::write(output[i].get(), data.output(), i) });
            return data.skip(F::RATE);
        }
        repeat!(i in 2 => if i < F::RATE / 8 {
            let output = exchange(&mut state[i], T::new(F::read(data.input(), i)), direction);
            if D::WRITABLE {
                F::write(output.get(), data.output(), i);
            }
        });
        data.skip(F::RATE);
    }

    /// Takes in less than a block. No permutation follows.
    #[inline(always)]
    pub fn exchange_bytes<D: Data>(state: &mut State<T>, mut data: D, direction: Direction) {
        let len = data.input().len() % F::RATE;
        if len == 0 {
            return;
        }
        if const { SHORT_ROTATE } {
            // Shifts of 128 bits would take such a CPU more time and more code than this loop.
            let mut word = 0;
            for i in 0..len {
                if D::WRITABLE && i % 8 == 0 {
                    word = F::order(state[i / 8].get());
                }
                let (input, output) = (data.input()[i], data.input()[i] ^ word as u8);
                if D::WRITABLE {
                    data.output()[i] = output;
                }
                let plaintext = direction.plaintext(input, output);
                word = word >> 8 | u64::from(plaintext) << 56;
                if i % 8 == 7 || i == len - 1 {
                    state[i / 8].add_word(F::order(word >> (56 - i % 8 * 8)));
                }
            }
            return;
        }
        let mut plaintext = S::V128::load_short(&data.input()[..len]);
        if D::WRITABLE {
            let [low, high] = array!(i => S::V128::splat_word(F::order(state[i].hide().get())));
            let output = plaintext ^ low.zip_low::<u64>(high);
            output.store_short(&mut data.output()[..len]);
            plaintext = direction.plaintext(plaintext, output & S::V128::first_bytes(len));
        }
        Self::add_block(state, &plaintext.to_block());
    }

    /// Absorbs a piece of any length, where `position` bytes of the block have come before.
    #[inline(always)]
    pub fn absorb_piece(state: &mut State<T>, position: &mut usize, mut piece: &[u8]) {
        if const { goes_by_bytes::<S>() } {
            exchange_all::<S, T, F, _>(state, *position, piece, Direction::Encrypt);
            *position = (*position + piece.len()) % F::RATE;
            return;
        }
        if *position > 0 && piece.len() >= F::RATE - *position {
            let filling;
            (filling, piece) = piece.split_at(F::RATE - *position);
            Self::add_bytes(state, core::mem::take(position), filling);
            Self::permute(state);
        }
        Self::blocks(state, piece, Direction::Encrypt);
        Self::add_bytes(state, *position, &piece[piece.len() / F::RATE * F::RATE..]);
        *position += piece.len() % F::RATE;
    }

    /// XORs `bytes` into the rate from `position` on. They must not reach past the block.
    #[inline(always)]
    fn add_bytes(state: &mut State<T>, position: usize, bytes: &[u8]) {
        let mut block = [0; 16];
        if const { SHORT_ROTATE } {
            block[position..][..bytes.len()].copy_from_slice(bytes);
        } else {
            block = S::V128::load_nth(bytes, 0).shift_bytes_up(position).to_block();
        }
        Self::add_block(state, &block);
    }

    #[inline(always)]
    fn add_block(state: &mut State<T>, block: &Block) {
        repeat!(i in 2 => if i < F::RATE / 8 {
            state[i].add_word(F::read(block, i));
        });
    }

    /// The permutation that follows a block.
    #[inline(always)]
    pub fn permute(state: &mut State<T>) {
        if const { T::SHARES_ROUNDS && !S::NEON_ASSEMBLY } {
            T::permute_stored::<S>(state, F::ROUNDS);
        } else {
            Self::blocks(state, &[0; 16][..F::RATE], Direction::Encrypt);
        }
    }
}

/// The permutation with all twelve rounds, in one copy for every format.
#[inline(always)]
pub fn permute_fully<S: Simd, T: StateWord>(state: &mut State<T>) {
    if const { S::NEON_ASSEMBLY } {
        Sponge::<S, T, Hashing>::permute(state);
    } else {
        T::permute_stored::<S>(state, 12);
    }
}

/// Runs `body` on a stored state, in the words `T`.
#[inline(always)]
pub fn in_words<T: StateWord>(stored: &mut State<u64>, body: impl FnOnce(&mut State<T>)) {
    let mut state = array!(i => T::new(stored[i]));
    body(&mut state);
    *stored = array!(i => state[i].get());
    wipe(&mut state);
}
