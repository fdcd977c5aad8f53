//! The smallest code for a CPU of 32 bits or fewer.

use super::one_state::looped_rounds;
use super::{Format, Permutation, ROTATIONS, State, add_byte, small_sbox};
use aeadkit_common::cpu::target::{COMPACT, WIDE_WORDS};
use aeadkit_common::cpu::{Bits, Simd};
use aeadkit_common::mode::{Data, Direction};
use aeadkit_common::{each, inlined};
use core::hint::black_box;
use core::marker::PhantomData;

/// Whether this is the compact build on such a CPU.
pub const SAVES_FLASH: bool = COMPACT && !WIDE_WORDS;

/// The state is plain words that stay in memory, and one loop takes in every byte.
pub struct ByteByByte<S>(PhantomData<S>);

impl<S: Simd> Permutation for ByteByByte<S> {
    type Level = S;
    type Word = u64;

    #[inline(always)]
    fn permute<F: Format>(state: &mut State<u64>) {
        Self::last_rounds(state, F::ROUNDS);
    }

    #[inline(always)]
    fn round(state: &mut State<u64>, round: usize) {
        // Computing the constant is smaller than a table.
        let constant = !0xff | u64::from(!(0xf0 - 0x0f * round as u8));
        *state = small_sbox(*state, constant);
        // `black_box` keeps the state in memory, which takes less code than spilling it.
        let state = black_box(state);
        each!(i in 5 => {
            let [low, high] = [state[i] as u32, (state[i] >> 32) as u32];
            let [low, high] = [diffuse_half(low, high, ROTATIONS[i]), diffuse_half(high, low, ROTATIONS[i])];
            state[i] = u64::from(low) | u64::from(high) << 32;
        });
    }

    /// This also takes in the bytes after the last whole block.
    #[inline(always)]
    fn blocks<F: Format, D: Data>(state: &mut State<u64>, mut data: D, direction: Direction) {
        for i in 0..data.input().len() {
            let input = data.input()[i];
            let output = add_byte::<u64, F>(state, i, input);
            if D::WRITABLE {
                add_byte::<u64, F>(state, i, output ^ direction.ciphertext(input, output));
                data.output()[i] = output;
            }
            if (i + 1).is_multiple_of(F::RATE) {
                Self::permute::<F>(state);
            }
        }
    }

    /// [`blocks`](Self::blocks) has left nothing over.
    #[inline(always)]
    fn exchange_bytes<F: Format, D: Data>(_: &mut State<u64>, _: D, _: Direction) {}
}

impl<S: Simd> ByteByByte<S> {
    /// The subroutine that all formats share.
    #[inline(always)]
    fn last_rounds(state: &mut State<u64>, rounds: usize) {
        S::call(inlined!(move || {
            looped_rounds(rounds, inlined!(|round| Self::round(state, round)));
        }));
    }
}

/// One half of a word after the linear layer.
#[inline(always)]
fn diffuse_half(this: u32, other: u32, (a, b): (u32, u32)) -> u32 {
    let mut sum = this;
    each!(i in 2 => {
        let count = [a, b][i];
        let (down, up) = if count < 32 { (this, other) } else { (other, this) };
        // Without `hide`, LLVM combines the two shifts first, and Thumb-2 cannot fold them into the XORs.
        sum = ((sum ^ down >> (count % 32)).hide() ^ up << (32 - count % 32)).hide();
    });
    sum
}
