//! The mix ρ, a vector at a time.
//!
//! Encrypting, `W[i] = X[i] ^ 2·W[i-1]` and `Y[i] = W[i] ^ W[i-1]`. One or two lanes do just that, block
//! by block. Four unroll the recurrence, so that each vector waits only once for the one before:
//!
//! ```text
//! W[i] = X[i] ^ 2·X[i-1] ^ 4·X[i-2] ^ 8·X[i-3] ^ 16·W[i-4]
//! ```
//!
//! Two lanes could do likewise, but they are the widest on Zen 3, whose carry-less multiplication is slow.
//!
//! Decrypting, W is the running XOR of the Y, which is the same without the factors.

use crate::mode::{inverse_rho, rho};
use aeadkit_common::cpu::{Bits, Vector};
use aeadkit_common::gf128::double;
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, inlined};

/// x^128 in the field.
const X_TO_128: u8 = 0x87;

/// The mix, or its `INVERSE`, between two vectors of a text.
pub struct Mix<V: Vector, const INVERSE: bool> {
    /// The latest W, if the blocks go one by one.
    w: V::Lane,
    /// Otherwise the previous vector of the input, of the sums of two Y (only when decrypting), and of W.
    previous: [V; 3],
}

impl<V: Vector, const INVERSE: bool> Mix<V, INVERSE> {
    const ONE_BY_ONE: bool = V::LANES == 1 || !INVERSE && (V::LANES == 2 || V::EMULATED);

    /// The mix that goes on from `w`.
    #[inline(always)]
    pub fn after(w: V::Lane) -> Self {
        let last =
            V::from_lanes(inlined!(|lane| if lane == V::LANES - 1 { w } else { Zero::zeroed() }));
        // This is the state after an input of zeros and then `w`.
        let previous =
            [if const { INVERSE || Self::ONE_BY_ONE } { last } else { last.reverse_bytes() }; 3];
        Self { w, previous }
    }

    /// The latest W.
    #[inline(always)]
    pub fn w(&self) -> V::Lane {
        match self.previous[2].lane(V::LANES - 1) {
            _ if const { Self::ONE_BY_ONE } => self.w,
            w if const { INVERSE } => w,
            w => w.reverse_bytes(),
        }
    }

    /// From X to Y, or back.
    #[inline(always)]
    pub fn apply(&mut self, input: V) -> V {
        if const { Self::ONE_BY_ONE } {
            V::from_lanes(inlined!(|lane| {
                let block = input.lane(lane);
                let (output, w) =
                    if const { INVERSE } { inverse_rho(block, self.w) } else { rho(block, self.w) };
                self.w = w.pin();
                output
            }))
        } else if const { INVERSE } {
            self.backward(input)
        } else {
            self.forward(input)
        }
    }

    /// For four lanes. Multiplying by more than 2 needs the bytes reversed, so X and W are kept that way.
    #[inline(always)]
    fn forward(&mut self, x: V) -> V {
        let (x, [last_x, _, last_w]) = (x.reverse_bytes(), self.previous);
        let [x1, x2, x3] = array!(i => x.slide_lanes(last_x, i + 1));
        // The bits that the four products shift out of each word are carried and reduced together.
        // Without `hide`, LLVM may reorder the XORs so that they lengthen the chain from W to W.
        let overflow = x1.shr::<u64>(63).xor3(x2.shr::<u64>(62), x3.shr::<u64>(61)).hide();
        let overflow = overflow ^ last_w.shr::<u64>(60);
        let shifted = x.xor3(x1.shl::<u64>(1), x2.shl::<u64>(2));
        let shifted = shifted.xor3(x3.shl::<u64>(3), last_w.shl::<u64>(4)).hide();
        let w = shifted.xor3(overflow.shift_bytes_up(8), overflow.carryless_mul(X_TO_128));
        (self.previous[0], self.previous[2]) = (x, w);
        // Without `hide`, LLVM reverses each of the two terms.
        (w ^ w.slide_lanes(last_w, 1)).hide().reverse_bytes()
    }

    #[inline(always)]
    fn backward(&mut self, y: V) -> V {
        let [last_y, last_a, last_w] = self.previous;
        let a = y ^ y.slide_lanes(last_y, 1);
        let w = last_w ^ if const { V::LANES == 4 } { a ^ a.slide_lanes(last_a, 2) } else { a };
        self.previous = [y, a, w];
        w ^ double(w ^ y)
    }
}
