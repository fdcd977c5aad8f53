//! A word of the state as a plain 64-bit integer.

use super::compact::SAVES_FLASH;
use super::{CONSTANTS, ROTATIONS, State, StateWord, add_shifted_byte, nested_round, shallow_sbox};
use aeadkit_common::array;
use aeadkit_common::cpu::Bits;
use aeadkit_common::cpu::bits::byte_of;
use aeadkit_common::cpu::target::{FREE_ROTATE, WIDE_WORDS};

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
    fn round(state: &mut State<Self>, round: usize) {
        *state = if const { !WIDE_WORDS } {
            plain_round(*state, CONSTANTS[round])
        } else if const { FREE_ROTATE } {
            nested_round(*state, CONSTANTS[round], u64::rotate_right)
        } else {
            round_in_order(*state, CONSTANTS[round])
        };
    }

    #[inline(always)]
    fn add_byte(state: &mut State<Self>, index: usize, byte: u8) -> u8 {
        if const { !SAVES_FLASH } {
            return add_shifted_byte(state, index, byte);
        }
        let place = byte_of(state, index);
        *place ^= byte;
        *place
    }

    #[inline(always)]
    fn with_stored(stored: &mut State<u64>, body: impl FnOnce(&mut State<Self>)) {
        body(stored);
    }
}

/// A round, with the linear layer as the specification writes it.
#[inline(always)]
fn plain_round(state: State<u64>, constant: u64) -> State<u64> {
    let y = shallow_sbox(state, constant);
    array!(i => y[i] ^ y[i].rotate_right(ROTATIONS[i].0) ^ y[i].rotate_right(ROTATIONS[i].1))
}

/// [`plain_round`], with its 37 instructions pinned in an order that a search found.
///
/// Each of Zen 3's four integer units has a scheduler of its own. In the compiler's order one or
/// another sits idle, and a round takes 11 or 12 cycles in place of 10.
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
