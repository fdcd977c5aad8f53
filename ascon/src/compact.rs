//! The least code for a CPU of 32 bits or fewer: plain words that stay in memory, and one loop that
//! takes in every byte.

use crate::format::Format;
use crate::permutation::{ROTATIONS, State, StateWord, add_byte, substitute};
use aeadkit_common::cpu::target::{COMPACT, WIDE_WORDS};
use aeadkit_common::cpu::{Bits, Simd};
use aeadkit_common::each;
use aeadkit_common::mode::{Data, Direction};
use core::hint::black_box;

/// Whether words take the steps of this module.
pub const SAVES_FLASH: bool = COMPACT && !WIDE_WORDS;

/// Whether the level `S` gives all its strings to [`exchange_all`].
pub const fn goes_by_bytes<S: Simd>() -> bool {
    SAVES_FLASH && !S::NEON_ASSEMBLY
}

/// Takes in all of `data` from `position` on, with a permutation wherever a block is full.
#[inline(always)]
pub fn exchange_all<S: Simd, T: StateWord, F: Format, D: Data>(
    state: &mut State<T>,
    position: usize,
    mut data: D,
    direction: Direction,
) {
    for i in 0..data.input().len() {
        let (input, at) = (data.input()[i], position + i);
        let output = add_byte::<T, F>(state, at, input);
        if D::WRITABLE {
            add_byte::<T, F>(state, at, output ^ direction.ciphertext(input, output));
            data.output()[i] = output;
        }
        if (at + 1).is_multiple_of(F::RATE) {
            T::permute_stored::<S>(state, F::ROUNDS);
        }
    }
}

/// What a round adds to x2, with no table.
#[inline(always)]
pub fn constant(round: usize) -> u64 {
    !0xff | u64::from(!(0xf0 - 0x0f * round as u8))
}

/// A round. `black_box` leaves the state in memory, which takes less code than spilling it.
#[inline(always)]
pub fn round(state: &mut State<u64>, constant: u64) {
    *state = substitute(*state, constant, true);
    let state = black_box(state);
    each!(i in 5 => {
        let [low, high] = [state[i] as u32, (state[i] >> 32) as u32];
        let [low, high] = [diffuse_half(low, high, ROTATIONS[i]), diffuse_half(high, low, ROTATIONS[i])];
        state[i] = u64::from(low) | u64::from(high) << 32;
    });
}

/// One half of a word after the linear layer.
#[inline(always)]
fn diffuse_half(this: u32, other: u32, (a, b): (u32, u32)) -> u32 {
    let mut sum = this;
    each!(i in 2 => {
        let (count, [down, up]) = ([a, b][i] % 32, if [a, b][i] < 32 { [this, other] } else { [other, this] });
        // Hidden, or the compiler joins the two shifts first, and neither is then free in Thumb-2.
        sum = ((sum ^ down >> count).hide() ^ up << (32 - count)).hide();
    });
    sum
}
