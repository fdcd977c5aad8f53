//! The permutation of one state, and the loops that feed it bytes.

use super::{Format, Hashing, State, StateWord, exchange};
use aeadkit_common::cpu::target::{COMPACT, MANY_REGISTERS, PREFERS_CALLS, SHORT_ROTATE};
use aeadkit_common::cpu::{Simd, Vector};
use aeadkit_common::mode::{Data, Direction};
use aeadkit_common::{array, each, inlined, repeat};
use core::marker::PhantomData;

/// One way to hold and permute a single state.
///
/// The methods that take [`Data`] encrypt or decrypt an `Io`. They absorb a `&[u8]`, which is the same
/// as encrypting it and dropping the output.
pub trait Permutation {
    type Level: Simd;
    type Word: StateWord;

    /// Applies the rounds that follow a block of the format `F`, by calling a subroutine.
    fn permute<F: Format>(state: &mut State<Self::Word>);

    /// Applies all twelve rounds, which are inlined if that is faster.
    #[inline(always)]
    fn permute_fully_inline(state: &mut State<Self::Word>) {
        Self::permute::<Hashing>(state);
    }

    /// Applies the round whose number, from 0 to 11, is `round`.
    #[inline(always)]
    fn round(state: &mut State<Self::Word>, round: usize) {
        Self::Word::round(state, round);
    }

    /// Takes in the whole blocks of `data`, with a permutation after each, by calling a subroutine.
    #[inline(always)]
    fn blocks<F: Format, D: Data>(
        state: &mut State<Self::Word>,
        mut data: D,
        direction: Direction,
    ) {
        if data.input().len() < F::RATE {
            return;
        }
        Self::Level::call(inlined!(move || {
            let direction = if D::WRITABLE { direction } else { Direction::Encrypt };
            while data.input().len() >= F::RATE {
                exchange_block::<_, F, D>(state, &mut data, direction);
                Self::permute::<F>(state);
            }
        }));
    }

    /// [`blocks`](Self::blocks), with the loop inlined if that is faster.
    #[inline(always)]
    fn blocks_inline<F: Format, D: Data>(
        state: &mut State<Self::Word>,
        data: D,
        direction: Direction,
    ) {
        Self::blocks::<F, D>(state, data, direction);
    }

    /// Takes in the bytes that [`blocks`](Self::blocks) has just left over. No permutation follows.
    #[inline(always)]
    fn exchange_bytes<F: Format, D: Data>(
        state: &mut State<Self::Word>,
        bytes: D,
        direction: Direction,
    ) {
        if const { SHORT_ROTATE } {
            exchange_bytes_in_turn::<_, F, D>(state, bytes, direction);
        } else {
            exchange_bytes_at_once::<Self::Level, _, F, D>(state, bytes, direction);
        }
    }
}

/// A [`Permutation`] that can also run two states at once.
pub trait PairPermutation: Permutation<Word = u64> {
    /// Takes in blocks while both strings have one, with a permutation after each. Returns the rest.
    fn blocks_of_pair<F: Format, D: Data, const DECRYPT: bool>(
        states: &mut [State<u64>; 2],
        strings: [D; 2],
    ) -> [D; 2];
}

/// The state stays in registers from block to block, so each loop has its own copy of the rounds.
pub struct InRegisters<S, T>(PhantomData<(S, T)>);

impl<S: Simd, T: StateWord> InRegisters<S, T> {
    #[inline(always)]
    fn block_loop<F: Format, D: Data, const DECRYPT: bool>(state: &mut State<T>, mut data: D) {
        let direction = if DECRYPT { Direction::Decrypt } else { Direction::Encrypt };
        let mut x = *state;
        while data.input().len() >= F::RATE {
            exchange_block::<T, F, D>(&mut x, &mut data, direction);
            T::last_rounds(&mut x, F::ROUNDS);
        }
        *state = x;
    }
}

impl<S: Simd, T: StateWord> Permutation for InRegisters<S, T> {
    type Level = S;
    type Word = T;

    /// All formats share the twelve rounds. Fewer rounds reuse the loop that absorbs, with a block of zeros.
    #[inline(always)]
    fn permute<F: Format>(state: &mut State<T>) {
        if const { F::ROUNDS == 12 } {
            rounds_subroutine::<S, T, true>(state, 12);
        } else {
            Self::blocks::<F, _>(state, &[0; 16][..F::RATE], Direction::Encrypt);
        }
    }

    #[inline(always)]
    fn permute_fully_inline(state: &mut State<T>) {
        if const { PREFERS_CALLS } {
            Self::permute::<Hashing>(state);
        } else {
            T::last_rounds(state, 12);
        }
    }

    #[inline(always)]
    fn blocks<F: Format, D: Data>(state: &mut State<T>, data: D, direction: Direction) {
        if data.input().len() < F::RATE {
            return;
        }
        if const { D::WRITABLE } && direction == Direction::Decrypt {
            S::call(inlined!(move || Self::block_loop::<F, D, true>(state, data)));
        } else {
            S::call(inlined!(move || Self::block_loop::<F, D, false>(state, data)));
        }
    }

    #[inline(always)]
    fn blocks_inline<F: Format, D: Data>(state: &mut State<T>, data: D, direction: Direction) {
        if const { PREFERS_CALLS } {
            Self::blocks::<F, D>(state, data, direction);
        } else if const { D::WRITABLE } && direction == Direction::Decrypt {
            Self::block_loop::<F, D, true>(state, data);
        } else {
            Self::block_loop::<F, D, false>(state, data);
        }
    }
}

/// The rounds of the two states alternate, so that a wide core has two chains to work on.
impl<S: Simd> PairPermutation for InRegisters<S, u64> {
    #[inline(always)]
    fn blocks_of_pair<F: Format, D: Data, const DECRYPT: bool>(
        states: &mut [State<u64>; 2],
        strings: [D; 2],
    ) -> [D; 2] {
        S::call(inlined!(move || {
            let direction = if DECRYPT { Direction::Decrypt } else { Direction::Encrypt };
            let (mut x, mut strings) = (*states, strings);
            while strings.iter().all(|string| string.input().len() >= F::RATE) {
                each!(n in 2 => exchange_block::<u64, F, D>(&mut x[n], &mut strings[n], direction));
                each!(round in 12 => if round >= 12 - F::ROUNDS {
                    each!(n in 2 => u64::round(&mut x[n], round));
                });
            }
            *states = x;
            strings
        }))
    }
}

/// One copy of the rounds serves every caller, so the state goes through memory after each block.
pub struct InMemory<S, T>(PhantomData<(S, T)>);

impl<S: Simd, T: StateWord> Permutation for InMemory<S, T> {
    type Level = S;
    type Word = T;

    #[inline(always)]
    fn permute<F: Format>(state: &mut State<T>) {
        rounds_subroutine::<S, T, false>(state, F::ROUNDS);
    }
}

/// [`StateWord::last_rounds`] as a subroutine. With `ALWAYS_12`, it does not test `rounds`.
#[inline(always)]
fn rounds_subroutine<S: Simd, T: StateWord, const ALWAYS_12: bool>(
    state: &mut State<T>,
    rounds: usize,
) {
    S::call(inlined!(move || {
        if const { COMPACT } {
            return looped_rounds(rounds, inlined!(|round| T::round(state, round)));
        }
        let mut x = *state;
        T::last_rounds(&mut x, if ALWAYS_12 { 12 } else { rounds });
        // Without `hide`, LLVM works back from these stores and vectorises the last round.
        each!(i in 5 => state[i] = x[i].hide());
    }));
}

/// The default of [`StateWord::last_rounds`].
#[inline(always)]
pub fn unrolled_rounds<T: StateWord>(state: &mut State<T>, rounds: usize) {
    if rounds > 6 {
        if rounds > 8 {
            each!(i in 4 => T::round(state, i));
        }
        each!(i in 2 => T::round(state, 4 + i));
    }
    each!(i in 6 => T::round(state, 6 + i));
}

/// Calls `round` with the numbers of the last `rounds` rounds. Unlike a `for` loop, this has no code for
/// the case of no rounds.
#[inline(always)]
pub fn looped_rounds(rounds: usize, mut round: impl FnMut(usize)) {
    let mut number = 12 - rounds;
    loop {
        round(number);
        number += 1;
        if number == 12 {
            return;
        }
    }
}

/// Takes in the first block of `data`, and moves past it. No permutation follows.
#[inline(always)]
fn exchange_block<T: StateWord, F: Format, D: Data>(
    state: &mut State<T>,
    data: &mut D,
    direction: Direction,
) {
    if const { MANY_REGISTERS && F::RATE == 16 } {
        // Both loads come first, because a load that follows a store stalls an in-order core.
        let input: [_; 2] = array!(i => T::new(F::read(data.input(), i)));
        let output: [_; 2] = array!(i => exchange(&mut state[i], input[i], direction));
        repeat!(i in 2 => if D::WRITABLE { F::write(output[i].get(), data.output(), i) });
    } else {
        repeat!(i in 2 => if i < F::RATE / 8 {
            let output = exchange(&mut state[i], T::new(F::read(data.input(), i)), direction);
            if D::WRITABLE {
                F::write(output.get(), data.output(), i);
            }
        });
    }
    data.skip(F::RATE);
}

/// Takes in less than a block, as one vector.
#[inline(always)]
fn exchange_bytes_at_once<S: Simd, T: StateWord, F: Format, D: Data>(
    state: &mut State<T>,
    mut bytes: D,
    direction: Direction,
) {
    let len = bytes.input().len() % F::RATE;
    if len == 0 {
        return;
    }
    let mut plaintext = S::V128::load_short(&bytes.input()[..len]);
    if D::WRITABLE {
        let [low, high] = array!(i => S::V128::splat_word(F::order(state[i].hide().get())));
        let output = plaintext ^ low.zip_low::<u64>(high);
        output.store_short(&mut bytes.output()[..len]);
        plaintext = direction.plaintext(plaintext, output & S::V128::first_bytes(len));
    }
    let block = plaintext.to_block();
    repeat!(i in 2 => if i < F::RATE / 8 {
        state[i].add_word(F::read(&block, i));
    });
}

/// Takes in less than a block, a byte at a time. On a 32-bit CPU, that is faster and smaller than the
/// 128-bit shifts of an emulated vector.
#[inline(always)]
fn exchange_bytes_in_turn<T: StateWord, F: Format, D: Data>(
    state: &mut State<T>,
    mut bytes: D,
    direction: Direction,
) {
    let len = bytes.input().len() % F::RATE;
    // The keystream leaves this word at the bottom, while the plaintext enters it at the top.
    let mut word = 0;
    for i in 0..len {
        if D::WRITABLE && i % 8 == 0 {
            word = F::order(state[i / 8].get());
        }
        let (input, output) = (bytes.input()[i], bytes.input()[i] ^ word as u8);
        if D::WRITABLE {
            bytes.output()[i] = output;
        }
        let plaintext = direction.plaintext(input, output);
        word = word >> 8 | u64::from(plaintext) << 56;
        if i % 8 == 7 || i == len - 1 {
            state[i / 8].add_word(F::order(word >> (56 - i % 8 * 8)));
        }
    }
}
