//! The Ascon permutation (SP 800-232, section 3) and the key, in each representation.
//!
//! This file defines a round. [`Permutation`] runs rounds on one state, and [`ManyStates`] on several.

mod compact;
mod format;
mod integer;
mod interleaved;
mod key;
mod many_states;
mod one_state;
mod packed;
mod sliced;

pub use compact::ByteByByte;
pub use format::{Format, Hashing, OldRate8, OldRate16, Standard};
pub use interleaved::Interleaved;
pub use key::Key;
pub use many_states::{ManyStates, StoredStates};
pub use one_state::{InMemory, InRegisters, PairPermutation, Permutation};
pub use packed::PackedStates;
pub use sliced::SlicedStates;

use aeadkit_common::cpu::Bits;
use aeadkit_common::cpu::target::{COMPACT, PREFERS_CALLS};
use aeadkit_common::mode::Direction;
use aeadkit_common::secret::wipe;
use aeadkit_common::{array, each};

/// The words x0 to x4, **with x2 complemented**.
///
/// The S-box ends by complementing x2, which passes through the linear layer unchanged, and the
/// next round starts by adding a constant to it. So we skip the NOT, and complement the constant.
/// No mode ever outputs x2.
pub type State<T> = [T; 5];

/// Converts between the specification's words and a [`State`], in either direction.
#[inline(always)]
pub const fn state_of([x0, x1, x2, x3, x4]: [u64; 5]) -> State<u64> {
    [x0, x1, !x2, x3, x4]
}

/// The round constants, complemented.
pub const CONSTANTS: [u64; 12] =
    [!0xf0, !0xe1, !0xd2, !0xc3, !0xb4, !0xa5, !0x96, !0x87, !0x78, !0x69, !0x5a, !0x4b];

/// The two rotations that the linear layer adds to each word.
const ROTATIONS: [(u32, u32); 5] = [(19, 28), (61, 39), (1, 6), (10, 17), (7, 41)];

/// A word of one state, or the same word of several states.
pub trait StateWord: Bits {
    /// `word`, in every state.
    fn new(word: u64) -> Self;
    /// The word of the first state.
    fn get(self) -> u64;
    /// Applies the round whose number, from 0 to 11, is `round`.
    fn round(state: &mut State<Self>, round: usize);

    /// Applies the last `rounds` of the twelve rounds, which must be 6, 8 or 12.
    #[inline(always)]
    fn last_rounds(state: &mut State<Self>, rounds: usize) {
        one_state::unrolled_rounds(state, rounds);
    }

    /// XORs in `word`, where `self` is part of a state in memory.
    ///
    /// Without `hide`, LLVM joins neighbouring updates into one wide load. That defeats store
    /// forwarding, since the permutation has just stored single words.
    #[inline(always)]
    fn add_word(&mut self, word: u64) {
        let sum = *self ^ Self::new(word);
        *self = if const { COMPACT } { sum } else { sum.hide() };
    }

    /// XORs in a byte, and returns the new value of that byte of the state. `index` counts from the
    /// least significant byte of x0.
    #[inline(always)]
    fn add_byte(state: &mut State<Self>, index: usize, byte: u8) -> u8 {
        add_shifted_byte(state, index, byte)
    }

    /// Converts a state that is kept between calls to these words, runs `body`, and converts it back.
    #[inline(always)]
    fn with_stored(stored: &mut State<u64>, body: impl FnOnce(&mut State<Self>)) {
        let mut state = array!(i => Self::new(stored[i]));
        body(&mut state);
        *stored = array!(i => state[i].get());
        wipe(&mut state);
    }
}

/// The default of [`StateWord::add_byte`].
#[inline(always)]
fn add_shifted_byte(state: &mut State<impl StateWord>, index: usize, byte: u8) -> u8 {
    let (word, shift) = (&mut state[index / 8], 8 * (index % 8));
    word.add_word(u64::from(byte) << shift);
    (word.get() >> shift) as u8
}

/// XORs a byte of a string into the rate, and returns the new value of that byte of the rate.
#[inline(always)]
pub fn add_byte<T: StateWord, F: Format>(state: &mut State<T>, position: usize, byte: u8) -> u8 {
    T::add_byte(state, F::by_significance(position % F::RATE), byte)
}

/// XORs the format's padding into the rate, after a string of `len` bytes.
#[inline(always)]
pub fn add_padding<T: StateWord, F: Format>(state: &mut State<T>, len: usize) {
    if const { PREFERS_CALLS } {
        add_byte::<T, F>(state, len % F::RATE, F::PADDING);
        return;
    }
    // A variable index would put the state in memory, where Zen 5 can mispredict which word the store changes.
    let index = F::by_significance(len % F::RATE);
    let word = u64::from(F::PADDING) << (8 * (index % 8));
    each!(i in 2 => if i < F::RATE / 8 {
        state[i].add_word(if index / 8 == i { word } else { 0 });
    });
}

/// Starts to fill `output` from a sponge that is being squeezed, `RATE` bytes for each permutation.
///
/// This copies the bytes of the rate from `position` on, and returns the rest of `output` for the caller
/// to squeeze. It sets `position` to what it will be after that.
#[inline(always)]
pub fn read_output<'a, const RATE: usize>(
    state: &State<u64>,
    position: &mut usize,
    output: &'a mut [u8],
) -> &'a mut [u8] {
    let (front, rest) = output.split_at_mut(output.len().min(RATE - *position));
    for (i, byte) in front.iter_mut().enumerate() {
        let at = (*position + i) % RATE;
        *byte = (state[at / 8] >> (8 * (at % 8))) as u8;
    }
    *position = if rest.is_empty() { *position + front.len() } else { (rest.len() - 1) % RATE + 1 };
    rest
}

/// Encrypts or decrypts `input` with a word of the rate, which becomes the ciphertext. Returns the output.
#[inline(always)]
fn exchange<T: Bits>(rate: &mut T, input: T, direction: Direction) -> T {
    let output = *rate ^ input;
    *rate = direction.ciphertext(input, output);
    output
}

/// Adds the constant and applies the S-box, in 16 two-input gates. No output is over four gates deep.
#[inline(always)]
fn shallow_sbox<T: Bits>([x0, x1, x2, x3, x4]: State<T>, constant: T) -> State<T> {
    let (e, g) = (x3 ^ x4, x0 ^ x4);
    let x2 = x2 ^ constant;
    let u = x1 ^ x2;
    let (y0, y1) = (e.xor_or(x1, g ^ x2), g.xor_or(u, x1 ^ x3));
    [y0, y1, u.xor_and_not(x4, x3), u.xor_or(x0, e), e.xor_and_not(x1, g)]
}

/// The words in the order in which [`shallow_sbox`] finishes them.
const WORD_ORDER: [usize; 5] = [2, 3, 4, 0, 1];

/// [`shallow_sbox`] for vectors that must share sixteen registers. Without `pin`, LLVM mixes it with the
/// work around it, and a block takes 3 or 4% longer on Zen 5.
#[inline(always)]
fn pinned_sbox<T: Bits>(x: State<T>, constant: T) -> State<T> {
    let mut y = shallow_sbox(x, constant);
    each!(turn in 5 => y[WORD_ORDER[turn]] = y[WORD_ORDER[turn]].pin());
    y
}

/// The same function as [`shallow_sbox`]. It is deeper, but needs only nine three-input gates.
#[inline(always)]
fn small_sbox<T: Bits>([x0, x1, x2, x3, x4]: State<T>, constant: T) -> State<T> {
    let (e, g) = (x3 ^ x4, x0 ^ x4);
    let u = x1.xor3(x2, constant);
    let t = g.xor_or(x1, u);
    let (y0, y1) = (e.xor_or(x1, t), t.xor_and_not(x3, u));
    [y0, y1, u.xor_and_not(x4, x3), u.xor_or(x0, e), e.xor_and_not(x1, g)]
}

/// A round, given a way to rotate a word to the right.
///
/// The linear layer is `y ^ (y >>> a) ^ (y >>> b)`. The designers' nested form of it takes two
/// instructions on a CPU whose XOR can rotate an operand.
#[inline(always)]
fn nested_round<T: Bits>(state: State<T>, constant: T, rotr: impl Fn(T, u32) -> T) -> State<T> {
    let y = shallow_sbox(state, constant);
    array!(i => {
        let (a, b) = ROTATIONS[i];
        y[i] ^ rotr(y[i] ^ rotr(y[i], (64 + b - a) % 64), a)
    })
}
