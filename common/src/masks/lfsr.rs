//! The word LFSRs of Granger, Jovanovic, Mennink and Neves.

use super::{Mask, read_words, xor_words_into};
use crate::cpu::{Word, Words};
use crate::secret::Secret;
use aead::array::Array;
use aead::consts::{U16, U32, U64, U100, U128, U200};

/// The last `N` words of a sequence.
///
/// A long window is a ring that is stored twice over. A step then moves nothing, and yet the words
/// are always in one piece.
#[derive(Clone)]
struct Window<W: Word, const N: usize> {
    ring: Secret<[[W; N]; 2]>,
    start: usize,
}

impl<W: Word, const N: usize> Window<W, N> {
    /// So few words stay in registers, where moving them costs less than indexing.
    const SHORT: bool = N <= 4;

    #[inline(always)]
    fn new(words: [W; N]) -> Self {
        Self { ring: Secret([words; 2]), start: 0 }
    }

    #[inline(always)]
    fn words(&self) -> &[W] {
        &self.ring.as_flattened()[if Self::SHORT { 0 } else { self.start % N }..][..N]
    }

    #[inline(always)]
    fn push(&mut self, word: W) {
        if Self::SHORT {
            let old = self.ring[0];
            // Without the barrier, LLVM joins the words in memory, which defeats store forwarding.
            self.ring[0] =
                core::array::from_fn(|i| if i + 1 < N { old[i + 1].hide() } else { word });
        } else {
            let oldest = self.start % N;
            (self.ring[0][oldest], self.ring[1][oldest]) = (word, word);
            self.start = oldest + 1;
        }
    }

    /// Multiplies by a polynomial in x, where `step` multiplies by x.
    #[inline(always)]
    fn multiply(&mut self, coefficients: impl Iterator<Item = bool>, step: impl Fn(&mut Self)) {
        let mut sum = Secret([W::zeroed(); N]);
        for coefficient in coefficients {
            if coefficient {
                sum.iter_mut().zip(self.words()).for_each(|(sum, &word)| *sum = *sum ^ word);
            }
            step(self);
        }
        (*self.ring, self.start) = ([*sum; 2], 0);
    }
}

/// The highest degree of any LFSR here.
const MAX_DEGREE: usize = 1600;

/// Moves bit i of a 16-bit number to bit 2i, which squares a polynomial over GF(2).
fn spread(mut bits: u32) -> u32 {
    for (shift, mask) in [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        bits = (bits | bits << shift) & mask;
    }
    bits
}

/// The coefficients of x^`exponent`, lowest first, modulo the polynomial with these `terms`. The first term is
/// the degree, which is a multiple of 32.
fn power_of_x(exponent: u64, terms: &[u16]) -> impl Iterator<Item = bool> {
    let degree = usize::from(terms[0]);
    let words = degree / 32;
    let mut power = [0_u32; 2 * MAX_DEGREE / 32 + 1];
    power[0] = 1;
    for position in (0..u64::BITS - exponent.leading_zeros()).rev() {
        // Square it, and multiply by x if the exponent has this bit.
        let times_x = exponent >> position & 1;
        for i in (0..words).rev() {
            let word = power[i];
            power[2 * i] = spread(word & 0xffff) << times_x;
            power[2 * i + 1] = spread(word >> 16) << times_x;
        }
        // Cancel each high word with a multiple of the polynomial. A term near the degree puts some lower
        // bits back into the same word.
        for i in (words..2 * words).rev() {
            while let high @ 1.. = power[i] {
                for &term in terms {
                    let at = i - words + usize::from(term / 32);
                    let product = u64::from(high) << (term % 32);
                    power[at] ^= product as u32;
                    power[at + 1] ^= (product >> 32) as u32;
                }
            }
        }
    }
    (0..degree).map(move |i| power[i / 32] >> (i % 32) & 1 == 1)
}

/// Below this distance, stepping is faster than a power of x.
const SHORTEST_JUMP: u64 = 1 << 14;

macro_rules! lfsrs {
    ($(
        $(#[$doc:meta])*
        $name:ident: [$word:ty; $n:literal], $size:ty, alpha below $log_alpha:literal,
        |$x:ident| $feedback:expr,
        $minimal_polynomial:expr;
    )*) => {$(
        $(#[$doc])*
        ///
        /// A mask is its little-endian words `x0, x1, ..`, and a step is [`phi0`](Self::phi0). The
        /// period is full. For a base L other than zero, the masks
        /// `phi0^alpha(phi1^beta(phi2^gamma(L)))` are all different while `beta <= 3`, `gamma <= 1`
        #[doc = concat!("and `alpha < 2^", $log_alpha, "`.")]
        #[derive(Clone)]
        pub struct $name(Window<$word, $n>);

        impl $name {
            /// Starts at `base`.
            #[inline]
            pub fn new(base: &Array<u8, $size>) -> Self {
                Self(Window::new(read_words(base)))
            }

            /// Drops the first word and appends `f`.
            #[inline]
            pub fn phi0(&mut self) {
                Self::slide(&mut self.0);
            }

            /// Replaces `x` with `x ^ phi0(x)`.
            #[inline]
            pub fn phi1(&mut self) {
                self.0.multiply([true; 2].into_iter(), Self::slide);
            }

            /// Replaces `x` with `x ^ phi0(x) ^ phi0(phi0(x))`.
            #[inline]
            pub fn phi2(&mut self) {
                self.0.multiply([true; 3].into_iter(), Self::slide);
            }

            /// Applies `phi0` a public number of times, in logarithmic time.
            pub fn jump(&mut self, count: u64) {
                if count < SHORTEST_JUMP {
                    (0..count).for_each(|_| self.phi0());
                } else {
                    self.0.multiply(power_of_x(count, &$minimal_polynomial), Self::slide);
                }
            }

            /// `f` of the words `x(0), x(1), ..`, for a cipher that makes several masks at once.
            #[doc(hidden)]
            #[inline(always)]
            pub fn feedback<V: Words<Word = $word>>($x: impl Fn(usize) -> V) -> V {
                $feedback
            }

            #[inline(always)]
            fn slide(window: &mut Window<$word, $n>) {
                let words = window.words();
                window.push(Self::feedback(|i| words[i]));
            }
        }

        impl Mask for $name {
            type Size = $size;

            #[inline]
            fn step(&mut self) {
                self.phi0();
            }

            #[inline]
            fn xor_into(&self, block: &mut Array<u8, $size>) {
                xor_words_into(self.0.words(), block);
            }
        }

        crate::impl_named!($name);
    )*};
}

lfsrs! {
    /// 16 words of 8 bits, with `f = rotl(x0, 2) ^ (x3 >> 3) ^ (x4 << 5)`.
    Lfsr128w8: [u8; 16], U16, alpha below 123,
        |x| x(0).rotl(2) ^ x(3).shr(3) ^ x(4).shl(5),
        [128, 47, 45, 27, 0];
    /// 4 words of 32 bits, with `f = rotl(x0, 5) ^ x1 ^ (x1 << 13)`.
    Lfsr128w32: [u32; 4], U16, alpha below 122,
        |x| x(0).rotl(5) ^ x(1) ^ x(1).shl(13),
        [128, 99, 75, 74, 70, 66, 51, 37, 33, 32, 27, 26, 22, 18, 13, 9, 0];
    /// 2 words of 64 bits, with `f = rotl(x0, 4) ^ (x0 >> 25) ^ (x1 << 39)`.
    Lfsr128w64: [u64; 2], U16, alpha below 120,
        |x| x(0).rotl(4) ^ x(0).shr(25) ^ x(1).shl(39),
        [128, 79, 77, 64, 60, 32, 31, 27, 26, 25, 15, 13, 0];
    /// 4 words of 64 bits, with `f = rotl(x0, 3) ^ (x3 >> 5)`.
    Lfsr256w64: [u64; 4], U32, alpha below 76,
        |x| x(0).rotl(3) ^ x(3).shr(5),
        [256, 233, 210, 163, 141, 95, 94, 72, 70, 48, 47, 24, 0];
    /// 16 words of 32 bits, with `f = rotl(x0, 5) ^ (x3 >> 7)`.
    Lfsr512w32: [u32; 16], U64, alpha below 76,
        |x| x(0).rotl(5) ^ x(3).shr(7),
        [512, 335, 201, 67, 0];
    /// 8 words of 64 bits, with `f = rotl(x0, 29) ^ (x1 << 9)`.
    Lfsr512w64: [u64; 8], U64, alpha below 78,
        |x| x(0).rotl(29) ^ x(1).shl(9),
        [512, 450, 388, 365, 264, 241, 225, 202, 156, 140, 117, 78, 55, 39, 0];
    /// 25 words of 32 bits, with `f = rotl(x0, 25) ^ x21 ^ (x21 >> 13)`.
    Lfsr800w32: [u32; 25], U100, alpha below 223,
        |x| x(0).rotl(25) ^ x(21) ^ x(21).shr(13),
        [
            800, 672, 568, 555, 547, 542, 526, 504, 491, 483, 478, 462, 297, 289, 284, 281, 273,
            271, 263, 252, 239, 231, 0,
        ];
    /// 16 words of 64 bits, with `f = rotl(x0, 53) ^ (x5 << 13)`.
    Lfsr1024w64: [u64; 16], U128, alpha below 1020,
        |x| x(0).rotl(53) ^ x(5).shl(13),
        [1024, 901, 695, 572, 409, 366, 203, 163, 0];
    /// 50 words of 32 bits, with `f = rotl(x0, 3) ^ (x23 >> 3)`.
    Lfsr1600w32: [u32; 50], U200, alpha below 280,
        |x| x(0).rotl(3) ^ x(23).shr(3),
        [1600, 1523, 1369, 1292, 1215, 984, 907, 753, 676, 599, 0];
    /// 25 words of 64 bits, with `f = rotl(x0, 14) ^ (x0 >> 13) ^ (x1 << 51)`.
    Lfsr1600w64: [u64; 25], U200, alpha below 280,
        |x| x(0).rotl(14) ^ x(0).shr(13) ^ x(1).shl(51),
        [
            1600, 1254, 1252, 1107, 1105, 761, 759, 757, 755, 608, 606, 604, 602, 562, 560, 558,
            556, 459, 457, 455, 451, 411, 409, 407, 405, 306, 300, 258, 256, 252, 250, 212, 208,
            153, 151, 105, 103, 13, 0,
        ];
}
