//! The Ascon permutation (SP 800-232, section 3), on any way of holding its words.

use crate::format::Format;
use aeadkit_common::cpu::target::COMPACT;
use aeadkit_common::cpu::{Bits, Simd};
use aeadkit_common::{array, each, inlined};

/// The words x0 to x4, **with x2 complemented**.
///
/// The S-box ends by complementing x2, which passes through the linear layer unchanged, and the
/// next round starts by adding a constant to it. So we skip the first and complement the second.
/// No mode ever outputs x2.
pub type State<T> = [T; 5];

/// The state whose words are, by the specification, `x`.
#[inline(always)]
pub const fn state_of([x0, x1, x2, x3, x4]: [u64; 5]) -> State<u64> {
    [x0, x1, !x2, x3, x4]
}

/// The round constants, complemented.
pub const CONSTANTS: [u64; 12] =
    [!0xf0, !0xe1, !0xd2, !0xc3, !0xb4, !0xa5, !0x96, !0x87, !0x78, !0x69, !0x5a, !0x4b];

/// The two rotations that the linear layer adds to each word.
pub const ROTATIONS: [(u32, u32); 5] = [(19, 28), (61, 39), (1, 6), (10, 17), (7, 41)];

/// A word of one state, or the same word of several.
pub trait StateWord: Bits {
    /// Whether this is a vector, and so may have three-input logic.
    const IS_VECTOR: bool = false;
    /// Whether one copy of the rounds serves every caller, at the cost of storing the state.
    const SHARES_ROUNDS: bool = COMPACT;

    /// `word`, in every state.
    fn new(word: u64) -> Self;
    /// The word of the first state.
    fn get(self) -> u64;
    /// `self ^ (self >>> a) ^ (self >>> b)`
    fn diffuse(self, a: u32, b: u32) -> Self;

    /// One round.
    #[inline(always)]
    fn round(state: &mut State<Self>, constant: Self) {
        round(state, constant);
    }

    /// What a round adds to x2.
    #[inline(always)]
    fn constant(round: usize) -> Self {
        Self::new(CONSTANTS[round])
    }

    /// The permutation as a subroutine. Unless it is shared, there are always twelve rounds.
    #[inline(always)]
    fn permute_stored<S: Simd>(state: &mut State<Self>, rounds: usize) {
        compiled_subroutine::<S, Self>(state, rounds);
    }

    /// XORs `word` into a stored state.
    ///
    /// The optimiser would join neighbouring updates into a wide load, which stalls behind the
    /// narrow stores of the permutation before it.
    #[inline(always)]
    fn add_word(&mut self, word: u64) {
        let sum = *self ^ Self::new(word);
        *self = if const { COMPACT } { sum } else { sum.hide() };
    }

    /// XORs in a byte, counting from the least significant of x0, and returns what that becomes.
    #[inline(always)]
    fn add_byte(state: &mut State<Self>, index: usize, byte: u8) -> u8 {
        add_shifted_byte(state, index, byte)
    }
}

/// [`StateWord::add_byte`] for any word.
#[inline(always)]
pub fn add_shifted_byte(state: &mut State<impl StateWord>, index: usize, byte: u8) -> u8 {
    let (word, shift) = (&mut state[index / 8], 8 * (index % 8));
    word.add_word(u64::from(byte) << shift);
    (word.get() >> shift) as u8
}

/// XORs in one byte of the rate, and returns what that becomes.
#[inline(always)]
pub fn add_byte<T: StateWord, F: Format>(state: &mut State<T>, position: usize, byte: u8) -> u8 {
    T::add_byte(state, F::by_significance(position % F::RATE), byte)
}

/// [`StateWord::permute_stored`] for words that have no assembly.
#[inline(always)]
pub fn compiled_subroutine<S: Simd, T: StateWord>(state: &mut State<T>, rounds: usize) {
    S::call(inlined!(move || {
        if const { COMPACT } {
            return permute(state, rounds);
        }
        let mut x = *state;
        permute(&mut x, if T::SHARES_ROUNDS { rounds } else { 12 });
        // Hidden, or the optimiser works back from the stores and vectorises the last round.
        each!(i in 5 => state[i] = x[i].hide());
    }));
}

/// Runs the last `rounds` of the twelve rounds: 6, 8 or 12.
#[inline(always)]
pub fn permute<T: StateWord>(state: &mut State<T>, rounds: usize) {
    if const { COMPACT } {
        let mut i = 12 - rounds;
        // Unlike a range, this has no code for skipping every round.
        loop {
            T::round(state, T::constant(i));
            i += 1;
            if i == 12 {
                break;
            }
        }
    } else if const { T::IS_VECTOR } {
        permute_together(core::array::from_mut(state), rounds);
    } else {
        if rounds > 6 {
            if rounds > 8 {
                each!(i in 4 => T::round(state, T::constant(i)));
            }
            each!(i in 2 => T::round(state, T::constant(4 + i)));
        }
        each!(i in 6 => T::round(state, T::constant(6 + i)));
    }
}

/// [`permute`] on `N` sets of vectors, whose instructions take turns.
#[inline(always)]
pub fn permute_together<T: StateWord, const N: usize>(sets: &mut [State<T>; N], rounds: usize) {
    // Counting runs in the scalar units, which are idle.
    for pair in CONSTANTS[12 - rounds..].as_chunks::<2>().0 {
        each!(i in 2 => each!(n in N => {
            round(&mut sets[n], T::new(pair[i]));
            if N > 1 {
                each!(j in 5 => sets[n][j] = sets[n][j].pin());
            }
        }));
    }
}

#[inline(always)]
pub fn round<T: StateWord>(state: &mut State<T>, constant: T) {
    let y = substitute(*state, constant, T::IS_VECTOR);
    *state = array!(i => y[i].diffuse(ROTATIONS[i].0, ROTATIONS[i].1));
}

/// Adds the constant and applies the S-box, in 16 two-input gates.
#[inline(always)]
pub fn substitute<T: Bits>(
    [x0, x1, x2, x3, x4]: State<T>,
    constant: T,
    fewest_gates: bool,
) -> State<T> {
    let (e, g) = (x3 ^ x4, x0 ^ x4);
    let (u, y0, y1);
    if fewest_gates {
        // Sharing `t` brings the whole to nine three-input gates.
        u = x1.xor3(x2, constant);
        let t = g.xor_or(x1, u);
        (y0, y1) = (e.xor_or(x1, t), t.xor_and_not(x3, u));
    } else {
        // This way no output is more than four gates deep.
        let x2 = x2 ^ constant;
        u = x1 ^ x2;
        (y0, y1) = (e.xor_or(x1, g ^ x2), g.xor_or(u, x1 ^ x3));
    }
    [y0, y1, u.xor_and_not(x4, x3), u.xor_or(x0, e), e.xor_and_not(x1, g)]
}
