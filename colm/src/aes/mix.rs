//! The mix ρ, a vector at a time.
//!
//! Encrypting, `W[i] = X[i] ^ 2·W[i-1]` and `Y[i] = W[i] ^ W[i-1]`. One or two lanes do just that,
//! block by block. Four unroll it as a sliding window, so that only one multiplication in four blocks
//! waits for the one before:
//!
//! ```text
//! A[i] = X[i] ^ 2·X[i-1]      B[i] = A[i] ^ 4·A[i-2]      W[i] = B[i] ^ 16·W[i-4]
//! ```
//!
//! Decrypting, W is the running XOR of the Y, which is the same window without the factors.

use crate::colm::{inverse_rho, rho};
use aeadkit_common::cpu::{Bits, Vector};
use aeadkit_common::gf128::{double, times_x_to};
use aeadkit_common::inlined;
use aeadkit_common::secret::Zero;

pub struct Mix<V: Vector, const INVERSE: bool> {
    /// The latest W, if the blocks go one by one.
    w: V::Lane,
    /// Otherwise the previous vector of each level of the window.
    levels: [V; 3],
}

impl<V: Vector, const INVERSE: bool> Mix<V, INVERSE> {
    const ONE_BY_ONE: bool = V::LANES == 1 || !INVERSE && (V::LANES == 2 || V::EMULATED);

    #[inline(always)]
    pub fn after(w: V::Lane) -> Self {
        // The window is as if the input so far had been zeros and then `w`.
        let last =
            V::from_lanes(inlined!(|lane| if lane == V::LANES - 1 { w } else { Zero::zeroed() }));
        let held = if const { INVERSE || Self::ONE_BY_ONE } { last } else { last.reverse_bytes() };
        Self { w, levels: [last, held, held] }
    }

    /// The latest W.
    #[inline(always)]
    pub fn w(&self) -> V::Lane {
        match self.levels[2].lane(V::LANES - 1) {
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

    /// To multiply by more than 2, the bytes must be reversed.
    #[inline(always)]
    fn forward(&mut self, x: V) -> V {
        let [last_x, last_a, last_w] = self.levels;
        let a = (x ^ double(x.slide_lanes(last_x, 1))).reverse_bytes();
        // Hidden, or the compiler may put the window's XORs on the serial chain.
        let w = (a ^ times_x_to(a.slide_lanes(last_a, 2), 2)).hide() ^ times_x_to(last_w, 4);
        self.levels = [x, a, w];
        (w ^ w.slide_lanes(last_w, 1)).reverse_bytes()
    }

    #[inline(always)]
    fn backward(&mut self, y: V) -> V {
        let [last_y, last_a, last_w] = self.levels;
        let a = y ^ y.slide_lanes(last_y, 1);
        let w = last_w ^ if const { V::LANES == 4 } { a ^ a.slide_lanes(last_a, 2) } else { a };
        self.levels = [y, a, w];
        w ^ double(w ^ y)
    }
}
