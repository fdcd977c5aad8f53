//! The linear mix between the two layers of AES, a vector at a time.
//!
//! Encrypting, `W[i] = X[i] ^ 2·W[i-1]` and `Y[i] = W[i] ^ W[i-1]`. Four lanes unroll the first
//! as a sliding window, so that only one multiplication in four blocks waits for the one before:
//!
//! ```text
//! A[i] = X[i] ^ 2·X[i-1]      B[i] = A[i] ^ 4·A[i-2]      W[i] = B[i] ^ 16·W[i-4]
//! ```
//!
//! Two lanes skip B, and one lane A too. Decrypting, W is the running XOR of the Y, which is the
//! same window without the factors, and `X[i] = W[i] ^ 2·W[i-1]`.

use aeadkit_common::internal::{Vector, Zero, double, times_x_to};

/// The previous vector of each level of the window.
pub struct Mix<V> {
    input: V,
    pairs: V,
    w: V,
}

impl<V: Vector> Mix<V> {
    /// The window as if the input so far had been zeros and then `w`.
    #[inline(always)]
    pub fn after(w: V::Lane, encrypting: bool) -> Self {
        let last = V::from_lanes(
            #[inline(always)]
            |lane| if lane == V::LANES - 1 { w } else { Zero::zeroed() },
        );
        let held = if encrypting { wide_order(last) } else { last };
        Self { input: last, pairs: held, w: held }
    }

    /// From X to Y, and W.
    #[inline(always)]
    pub fn forward(&mut self, x: V) -> (V, V) {
        let before = self.w;
        if V::LANES == 1 {
            self.w = (x ^ double(before)).pin();
        } else {
            let mut window = wide_order(x ^ double(x.slide_lanes(self.input, 1)));
            self.input = x;
            if V::LANES == 4 {
                let pairs = window;
                window = pairs ^ times_x_to(pairs.slide_lanes(self.pairs, 2), 2);
                self.pairs = pairs;
            }
            // Hidden, or the compiler may put the window's XORs on the serial chain.
            self.w = window.hide() ^ times_x_to(before, V::LANES);
        }
        (wide_order(self.w ^ self.w.slide_lanes(before, 1)), self.w)
    }

    /// From Y to X, and W.
    #[inline(always)]
    pub fn backward(&mut self, y: V) -> (V, V) {
        let mut window = y;
        if V::LANES >= 2 {
            window = y ^ y.slide_lanes(self.input, 1);
            self.input = y;
        }
        if V::LANES == 4 {
            let pairs = window;
            window = pairs ^ pairs.slide_lanes(self.pairs, 2);
            self.pairs = pairs;
        }
        let before = self.w;
        self.w = if V::LANES == 1 { (window ^ before).pin() } else { window ^ before };
        (self.w ^ double(if V::LANES == 1 { before } else { self.w ^ y }), self.w)
    }

    /// Picks the W of block `index` from those that a batch returned.
    #[inline(always)]
    pub fn pick(ws: &[V], index: usize, encrypting: bool) -> V::Lane {
        let w = ws[index / V::LANES].lane(index % V::LANES);
        if encrypting && V::LANES > 1 { w.reverse_bytes() } else { w }
    }
}

/// Several lanes multiply by more than 2, which wants their bytes reversed. One lane never does.
#[inline(always)]
fn wide_order<V: Vector>(v: V) -> V {
    if V::LANES == 1 { v } else { v.reverse_bytes() }
}
