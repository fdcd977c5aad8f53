//! AES from byte shuffles, for vector units without AES instructions.
//!
//! A shuffle is a constant-time table of 16 entries, which is enough to invert in GF(16). Hamburg
//! ("Accelerating AES with Vector Permute Instructions", 2009) inverts in GF(256) with five such
//! tables and no multiplication. Write a byte as k + i·t, with i and k in GF(16) and t a root of
//! t² + a·t + a, and let j = i + k. Then
//!
//! ```text
//! 1/u = j + 1/(1/i + a/k)        1/v = i + 1/(1/j + a/k)
//! 1/(k + i·t) = u·(1 + t/a + t/a²) + v·t/a²
//! ```
//!
//! The tables hold 1/0 as 0x80, which a shuffle maps back to zero, so no input is special.

use super::ByteRounds;
use super::field::{SBOX_CONSTANT, affine, div, inverse_affine, mul, pow};
use crate::cpu::{Block, Simd, Vector, nibbles};
use core::marker::PhantomData;

/// The rounds on the vectors `V` of the level `S`.
pub struct Shuffled<S, V = <S as Simd>::V128>(PhantomData<(S, V)>);

/// The first t outside GF(16) whose trace t + t^16 equals its norm t^17.
const T: u8 = {
    let mut t = 2;
    while t ^ pow(t, 16) != pow(t, 17) {
        t += 1;
    }
    t
};
const A: u8 = pow(T, 17);

/// The element of GF(16) that each nibble stands for, in the powers of a generator.
const SUBFIELD: Block = {
    let generator = pow(3, 17);
    table!(|n| (n & 1)
        ^ mul(n >> 1 & 1, generator)
        ^ mul(n >> 2 & 1, pow(generator, 2))
        ^ mul(n >> 3, pow(generator, 3)))
};

/// Every byte k + i·t as the nibbles i (high) and k (low).
const COORDINATES: [u8; 256] = {
    let mut coordinates = [0; 256];
    let mut pair = 0;
    while pair < 256 {
        coordinates[(SUBFIELD[pair % 16] ^ mul(SUBFIELD[pair / 16], T)) as usize] = pair as u8;
        pair += 1;
    }
    coordinates
};

macro_rules! table {
    (|$nibble:ident| $entry:expr) => {{
        let mut table = [0; 16];
        let mut $nibble: u8 = 0;
        while $nibble < 16 {
            table[$nibble as usize] = $entry;
            $nibble += 1;
        }
        table
    }};
}
use table;

const fn quotients(numerator: u8) -> Block {
    table!(|n| if n == 0 {
        0x80
    } else {
        COORDINATES[div(numerator, SUBFIELD[n as usize]) as usize]
    })
}

/// From 1/u and 1/v to `factor` times the inverse, by way of the affine step if `forward`.
const fn outputs(factor: u8, forward: bool) -> [Block; 2] {
    const fn half(weight: u8, factor: u8, forward: bool) -> Block {
        table!(|n| {
            let term = div(weight, SUBFIELD[n as usize]);
            mul(factor, if forward { affine(term) } else { term })
        })
    }
    let of_v = div(T, mul(A, A));
    [half(1 ^ div(T, A) ^ of_v, factor, forward), half(of_v, factor, forward)]
}

const FORWARD_INPUT: [Block; 2] =
    [table!(|n| COORDINATES[n as usize]), table!(|n| COORDINATES[(n << 4) as usize])];
const BACKWARD_INPUT: [Block; 2] = [
    table!(|n| COORDINATES[inverse_affine(n ^ SBOX_CONSTANT) as usize]),
    table!(|n| COORDINATES[inverse_affine(n << 4) as usize]),
];

const fn products(factor: u8) -> [Block; 2] {
    [table!(|n| mul(factor, n)), table!(|n| mul(factor, n << 4))]
}

/// The shuffle that does ShiftRows `shifts` times and then moves each column up by `rows`.
pub const fn movement(shifts: u8, rows: u8) -> Block {
    table!(|n| {
        let row = (n + rows) % 4;
        (n / 4 + shifts * row) % 4 * 4 + row
    })
}

/// A pair of indices, each into a table of its own.
#[derive(Clone, Copy)]
struct Indices<V>(V, V);

impl<V: Vector> Indices<V> {
    #[inline(always)]
    fn nibbles(bytes: V) -> Self {
        let (low, high) = nibbles(bytes);
        Self(low, high)
    }

    /// 1/u and 1/v of each byte, after it has gone through the `input` tables.
    #[inline(always)]
    fn inverses(bytes: V, input: &[Block; 2]) -> Self {
        let reciprocal = V::splat_block(&const { quotients(1) });
        let (k, i) = nibbles(Self::nibbles(bytes).read(input));
        let j = i ^ k;
        let a_over_k = V::splat_block(&const { quotients(A) }).lookup(k);
        Self(
            j ^ reciprocal.lookup(reciprocal.lookup(i) ^ a_over_k),
            i ^ reciprocal.lookup(reciprocal.lookup(j) ^ a_over_k),
        )
    }

    #[inline(always)]
    fn read(self, tables: &[Block; 2]) -> V {
        V::splat_block(&tables[0]).lookup(self.0) ^ V::splat_block(&tables[1]).lookup(self.1)
    }
}

#[inline(always)]
fn moved<V: Vector, const SHIFTS: u8, const ROWS: u8>(bytes: V) -> V {
    // If LLVM can see the indices, it moves the shuffles across XORs and ends up with more of them.
    bytes.shuffle_bytes(V::splat_block(&const { movement(SHIFTS, ROWS) }).hide())
}

impl<S: Simd, V: Vector> ByteRounds for Shuffled<S, V> {
    type Cpu = S;
    type Vector = V;
    const INSTRUCTIONS: bool = false;

    /// MixColumns maps a column of equal bytes to itself, so the S-box's constant joins the key.
    #[inline(always)]
    fn forward(state: V, key: V) -> V {
        let inverses = Indices::inverses(moved::<_, 1, 0>(state), &FORWARD_INPUT);
        let once = inverses.read(&const { outputs(1, true) });
        let twice = inverses.read(&const { outputs(2, true) });
        // With rows a, b, c, d: 2a + 3b + c + d = (2a + b) + (2b + c) + d.
        let pair = twice ^ moved::<_, 0, 1>(once);
        let key = key ^ Vector::splat_word(SBOX_CONSTANT);
        (key ^ moved::<_, 0, 3>(once)).xor3(pair, moved::<_, 0, 1>(pair))
    }

    #[inline(always)]
    fn forward_last(state: V, key: V) -> V {
        let inverses = Indices::inverses(moved::<_, 1, 0>(state), &FORWARD_INPUT);
        inverses.read(&const { outputs(1, true) }) ^ (key ^ Vector::splat_word(SBOX_CONSTANT))
    }

    #[inline(always)]
    fn backward(state: V, key: V) -> V {
        Self::inverse_mix_columns(Self::backward_last(state, crate::secret::Zero::zeroed())) ^ key
    }

    #[inline(always)]
    fn backward_last(state: V, key: V) -> V {
        Indices::inverses(moved::<_, 3, 0>(state), &BACKWARD_INPUT)
            .read(&const { outputs(1, false) })
            ^ key
    }

    /// 14a + 11b + 13c + 9d = a + (13(a + c) + 9(b + d)) + 2(a + b).
    #[inline(always)]
    fn inverse_mix_columns(state: V) -> V {
        let opposite = Indices::nibbles(state ^ moved::<_, 0, 2>(state));
        let twice =
            state.add::<u8>(state).xor_and(state.spread_top_bits(), Vector::splat_word(0x1b_u8));
        let from_next_row = opposite.read(&const { products(9) }) ^ twice;
        (state ^ twice)
            .xor3(opposite.read(&const { products(13) }), moved::<_, 0, 1>(from_next_row))
    }
}
