//! The loops of the hash, the XOFs, the MAC and the PRF, and the bare permutation.

use super::Task;
use crate::primitive::{Format, Hashing, Permutation, Standard, State, StateWord, state_of};
use aeadkit_common::cpu::target::PREFERS_CALLS;
use aeadkit_common::mode::Direction;
use aeadkit_common::{array, each, inlined};

/// XORs each block of 8 bytes into the first word, and then applies twelve rounds.
pub struct AbsorbHashed<'a> {
    pub state: &'a mut State<u64>,
    pub blocks: &'a [u8],
}

impl Task for AbsorbHashed<'_> {
    #[inline(always)]
    fn run<P: Permutation>(self) {
        P::Word::with_stored(
            self.state,
            inlined!(|x| P::blocks_inline::<Hashing, _>(x, self.blocks, Direction::Encrypt)),
        );
    }
}

/// XORs each block into the first four words, and then applies twelve rounds.
pub struct AbsorbKeyed<'a> {
    pub state: &'a mut State<u64>,
    pub blocks: &'a [[u8; 32]],
}

impl Task for AbsorbKeyed<'_> {
    #[inline(always)]
    fn run<P: Permutation>(self) {
        on_local_copy::<P>(
            self.state,
            inlined!(|x| {
                for block in self.blocks {
                    each!(i in 4 => x[i] = x[i] ^ P::Word::new(Standard::read(block, i)));
                    P::permute_fully_inline(x);
                }
            }),
        );
    }
}

/// Applies twelve rounds and outputs the first `RATE` bytes of the state, until `output` is full.
pub struct Squeeze<'a, const RATE: usize> {
    pub state: &'a mut State<u64>,
    pub output: &'a mut [u8],
}

impl<const RATE: usize> Task for Squeeze<'_, RATE> {
    #[inline(always)]
    fn run<P: Permutation>(self) {
        on_local_copy::<P>(
            self.state,
            inlined!(|x| {
                for block in self.output.chunks_mut(RATE) {
                    P::permute_fully_inline(x);
                    each!(i in 2 => if i < RATE / 8 {
                        write_front(x[i].get(), block.get_mut(8 * i..).unwrap_or_default());
                    });
                }
            }),
        );
    }
}

/// Writes as many of the little-endian bytes of `word` as fit.
#[inline(always)]
fn write_front(mut word: u64, bytes: &mut [u8]) {
    if let Some(whole) = bytes.first_chunk_mut() {
        *whole = word.to_le_bytes();
        return;
    }
    for byte in bytes {
        *byte = word as u8;
        word >>= 8;
    }
}

/// Applies the last `rounds` rounds to the specification's five words.
pub struct LastRounds<'a> {
    pub words: &'a mut [u64; 5],
    pub rounds: usize,
}

impl Task for LastRounds<'_> {
    #[inline(always)]
    fn run<P: Permutation>(self) {
        *self.words = state_of(*self.words);
        on_local_copy::<P>(
            self.words,
            inlined!(|x| {
                for round in 12 - self.rounds..12 {
                    P::round(x, round);
                }
            }),
        );
        *self.words = state_of(*self.words);
    }
}

/// Runs `body` on a stored state. If it inlines the rounds, it gets a copy that can stay in registers.
#[inline(always)]
fn on_local_copy<P: Permutation>(stored: &mut State<u64>, body: impl FnOnce(&mut State<P::Word>)) {
    if const { PREFERS_CALLS } {
        return P::Word::with_stored(stored, body);
    }
    let mut state = array!(i => P::Word::new(stored[i]));
    body(&mut state);
    each!(i in 5 => stored[i] = state[i].get());
}
