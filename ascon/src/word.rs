//! A word of the state in one register, and the choice among the ways to hold it.

use crate::permutation::{CONSTANTS, State, StateWord, add_shifted_byte, round};
use crate::{assembly, compact};
use aeadkit_common::cpu::bits::byte_of;
use aeadkit_common::cpu::target::{FREE_ROTATE, WIDE_WORDS};
use aeadkit_common::cpu::{Bits, Packed, Simd, Vector, Words};

impl StateWord for u64 {
    #[inline(always)]
    fn new(word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn get(self) -> u64 {
        self
    }

    #[inline(always)]
    fn diffuse(self, a: u32, b: u32) -> Self {
        if FREE_ROTATE && WIDE_WORDS {
            // The designers' form in two steps: two instructions, as each XOR rotates its operand.
            self ^ (self ^ self.rotate_right((64 + b - a) % 64)).rotate_right(a)
        } else {
            self ^ self.rotate_right(a) ^ self.rotate_right(b)
        }
    }

    #[inline(always)]
    fn add_byte(state: &mut State<Self>, index: usize, byte: u8) -> u8 {
        if const { !compact::SAVES_FLASH } {
            return add_shifted_byte(state, index, byte);
        }
        let place = byte_of(state, index);
        *place ^= byte;
        *place
    }

    #[inline(always)]
    fn constant(round: usize) -> Self {
        if const { compact::SAVES_FLASH } { compact::constant(round) } else { CONSTANTS[round] }
    }

    #[inline(always)]
    fn round(state: &mut State<Self>, constant: Self) {
        if const { assembly::HAS_ROUND } {
            assembly::round(state, constant);
        } else if const { compact::SAVES_FLASH } {
            compact::round(state, constant);
        } else if const { WIDE_WORDS && !FREE_ROTATE } {
            *state = round_in_order(*state, constant);
        } else {
            round(state, constant);
        }
    }
}

/// The same round, with its 37 instructions pinned in an order that a search found.
///
/// Each of Zen 3's four integer units has a queue of its own. In the compiler's order one or another
/// runs dry, and a round takes 11 or 12 cycles in place of 10.
#[inline(always)]
#[rustfmt::skip]
fn round_in_order([x0, x1, x2, x3, x4]: State<u64>, constant: u64) -> State<u64> {
    let (pin, ror) = (u64::pin, u64::rotate_right);
    let t = pin(x1 ^ x3);       let e = pin(x3 ^ x4);       let g = pin(x0 ^ x4);
    let x2 = pin(x2 ^ constant);                            let y3 = pin(x0 | e);
    let y4 = pin(x1 & !g);      let y2 = pin(x4 & !x3);     let u = pin(x1 ^ x2);
    let y2 = pin(y2 ^ u);       let y0 = pin(x2 ^ g);       let y3 = pin(y3 ^ u);
    let y0 = pin(y0 | x1);      let b2 = pin(ror(y2, 6));   let y0 = pin(y0 ^ e);
    let b0 = pin(ror(y0, 28));  let y1 = pin(t | u);        let y1 = pin(y1 ^ g);
    let a0 = pin(ror(y0, 19));  let a1 = pin(ror(y1, 61));  let y4 = pin(y4 ^ e);
    let a1 = pin(a1 ^ y1);      let y0 = pin(y0 ^ a0);      let b1 = pin(ror(y1, 39));
    let x0 = pin(y0 ^ b0);      let a2 = pin(ror(y2, 1));   let a3 = pin(ror(y3, 10));
    let y2 = pin(y2 ^ a2);      let b3 = pin(ror(y3, 17));  let y3 = pin(y3 ^ a3);
    let a4 = pin(ror(y4, 7));   let x2 = pin(y2 ^ b2);      let b4 = pin(ror(y4, 41));
    let y4 = pin(y4 ^ a4);      let x3 = pin(y3 ^ b3);      let x1 = pin(a1 ^ b1);
    [x0, x1, x2, x3, pin(y4 ^ b4)]
}

impl<V: Vector> StateWord for Packed<u64, V> {
    const IS_VECTOR: bool = true;

    #[inline(always)]
    fn new(word: u64) -> Self {
        Self::splat(word)
    }

    #[inline(always)]
    fn get(self) -> u64 {
        u64::read_le(&self.0.to_block())
    }

    #[inline(always)]
    fn diffuse(self, a: u32, b: u32) -> Self {
        self.xor3(self.rotr(a), self.rotr(b))
    }
}

/// Whether one state is faster in vectors. With AVX-512 a round is 24 instructions instead of 36.
pub const fn suits_vectors<S: Simd>() -> bool {
    S::TERNARY && !S::SLOW_CHAINS
}

/// Whether one state runs any differently at this level than at the one below.
pub const fn helps_one_state<S: Simd>() -> bool {
    suits_vectors::<S>() || S::BETTER_INTEGERS || S::NEON_ASSEMBLY
}

/// Calls `function::<S, T, ..>`, where `T` is the word in which the level `S` holds one state best.
macro_rules! in_best_words {
    ($function:ident::<$S:ident $(, $more:ty)*>$arguments:tt) => {{
        use aeadkit_common::cpu::Packed;
        use aeadkit_common::cpu::target::COMPACT;
        use aeadkit_common::cpu::target::SHORT_ROTATE;
        if const { $crate::word::suits_vectors::<$S>() } {
            $function::<$S, Packed<u64, $S::V128> $(, $more)*>$arguments
        } else if const { SHORT_ROTATE && !$S::NEON_ASSEMBLY && !COMPACT } {
            $function::<$S, $crate::interleaved::Interleaved $(, $more)*>$arguments
        } else {
            $function::<$S, u64 $(, $more)*>$arguments
        }
    }};
}
pub(crate) use in_best_words;
