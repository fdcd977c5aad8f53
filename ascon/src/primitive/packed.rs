//! States as whole words in vectors: a register holds the same word of several states.

use super::{
    CONSTANTS, Format, ManyStates, ROTATIONS, State, StateWord, StoredStates, exchange,
    pinned_sbox, small_sbox,
};
use aeadkit_common::batch::Step;
use aeadkit_common::cpu::{Bits, Packed, Simd, Vector, Words};
use aeadkit_common::mode::{Data, Direction};
use aeadkit_common::{array, each, inlined};

/// A single state gains from vectors only if they have three-input logic, so this assumes it.
impl<V: Vector> StateWord for Packed<u64, V> {
    #[inline(always)]
    fn new(word: u64) -> Self {
        Self::splat(word)
    }

    #[inline(always)]
    fn get(self) -> u64 {
        u64::read_le(&self.0.to_block())
    }

    #[inline(always)]
    fn round(state: &mut State<Self>, round: usize) {
        *state = vector_round(*state, CONSTANTS[round], true);
    }

    #[inline(always)]
    fn last_rounds(state: &mut State<Self>, rounds: usize) {
        alternate_rounds(core::array::from_mut(state), rounds, true);
    }
}

/// A round. `ternary` says whether a three-input gate is one instruction.
#[inline(always)]
fn vector_round<T: Words<Word = u64>>(state: State<T>, constant: u64, ternary: bool) -> State<T> {
    let constant = T::splat(constant);
    let y = if ternary { small_sbox(state, constant) } else { pinned_sbox(state, constant) };
    array!(i => y[i].xor3(y[i].rotr(ROTATIONS[i].0), y[i].rotr(ROTATIONS[i].1)))
}

/// Applies the last `rounds` rounds to `N` sets of five registers, a round of each set in turn.
#[inline(always)]
fn alternate_rounds<T: Words<Word = u64>, const N: usize>(
    sets: &mut [State<T>; N],
    rounds: usize,
    ternary: bool,
) {
    // The loop costs nothing, since its counter runs in the scalar units, which are idle.
    for constants in CONSTANTS[12 - rounds..].as_chunks::<2>().0 {
        each!(i in 2 => each!(n in N => {
            sets[n] = vector_round(sets[n], constants[i], ternary);
            // Without `pin`, LLVM is free to run both rounds of one set before those of the other.
            if N > 1 {
                each!(j in 5 => sets[n][j] = sets[n][j].pin());
            }
        }));
    }
}

type Wide<S> = Packed<u64, <S as Simd>::Wide>;

/// `N` sets of five of the widest registers. One set alone leaves x86's vector units idle for a third
/// of the time or more.
pub struct PackedStates<S: Simd, const N: usize>([State<Wide<S>>; N]);

impl<S: Simd, const N: usize> ManyStates for PackedStates<S, N> {
    type Level = S;
    const LANES: usize = N * Wide::<S>::COUNT;

    /// It loads single words, because the mode has just stored single words, and a wider load would
    /// defeat store forwarding.
    #[inline(always)]
    fn load(states: &StoredStates) -> Self {
        Self(array!(n => array!(i => {
            let [even, odd] = array!(parity => S::Wide::from_lanes(inlined!(|pair| {
                S::V128::splat_word(states[n * Wide::<S>::COUNT + 2 * pair + parity][i]).hide()
            })));
            Packed::new(even.zip_low::<u64>(odd))
        })))
    }

    /// It stores two words at a time, and so x3 twice.
    #[inline(always)]
    fn store(&self, states: &mut StoredStates, chosen: u32) {
        const PAIRS: [usize; 3] = [0, 2, 3];
        each!(n in N => {
            let pairs: [_; 3] = array!(p => by_parity::<S>(array!(i => self.0[n][PAIRS[p] + i])));
            let first = n * Wide::<S>::COUNT;
            each!(lane in 8 => if lane < Wide::<S>::COUNT && chosen >> (first + lane) & 1 == 1 {
                each!(p in 3 => {
                    let words = pairs[p][lane % 2].lane(lane / 2).hide().to_block();
                    each!(i in 2 => states[first + lane][PAIRS[p] + i] = u64::read_le(&words[8 * i..]));
                });
            });
        });
    }

    #[inline(always)]
    fn last_rounds(&mut self, rounds: usize) {
        alternate_rounds(&mut self.0, rounds, S::TERNARY);
    }

    #[inline(always)]
    fn exchange_blocks<F: Format, D: Data>(
        &mut self,
        mut blocks: Step<'_, D>,
        direction: Direction,
    ) {
        each!(n in N => {
            let first = n * Wide::<S>::COUNT;
            let mut words = gather::<S>(inlined!(|i| Vector::load_nth(blocks.input(first + i), 0)));
            each!(i in 2 => if i < F::RATE / 8 {
                words[i] = F::order(exchange(&mut self.0[n][i], F::order(words[i]), direction));
            });
            if D::WRITABLE {
                scatter::<S>(words, inlined!(|i, block| block.store_nth(blocks.output(first + i), 0)));
            }
        });
    }
}

/// Turns a block of each lane into a vector of the blocks' first words, and one of their second words.
#[inline(always)]
fn gather<S: Simd>(block_of: impl Fn(usize) -> S::V128) -> [Wide<S>; 2] {
    let [even, odd] = array!(parity => S::Wide::from_lanes(inlined!(|i| block_of(2 * i + parity))));
    [Packed::new(even.zip_low::<u64>(odd)), Packed::new(even.zip_high::<u64>(odd))]
}

/// Undoes [`gather`].
#[inline(always)]
fn scatter<S: Simd>(words: [Wide<S>; 2], mut put: impl FnMut(usize, S::V128)) {
    let blocks = by_parity::<S>(words);
    each!(lane in 8 => if lane < Wide::<S>::COUNT {
        put(lane, blocks[lane % 2].lane(lane / 2));
    });
}

/// Joins two words of each lane into a block. The first vector has the even lanes, and the second the odd.
#[inline(always)]
fn by_parity<S: Simd>([first, second]: [Wide<S>; 2]) -> [S::Wide; 2] {
    [first.0.zip_low::<u64>(second.0), first.0.zip_high::<u64>(second.0)]
}
