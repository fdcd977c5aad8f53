//! Bitsliced AES in vectors: eight of them at a time, so eight blocks for each lane.
//!
//! Plane b holds bit b of every byte. Its bytes are in a block's order, and bit n of each belongs to
//! vector n (Käsper and Schwabe, 2009). Any movement of a block's bytes is then one shuffle of each
//! plane. ShiftRows is left out, and the state has a phase, as in `sliced`.
//!
//! The constant that the S-box adds passes through MixColumns unchanged, so it joins the round keys.

use crate::cpu::bits::transpose_bits;
use crate::cpu::rounds::field::SBOX_CONSTANT;
use crate::cpu::rounds::shuffled::movement;
use crate::cpu::rounds::{Aes, Blocks, sbox};
use crate::cpu::{Block, Packed, Simd, Vector};
use crate::secret::Scratch;
use crate::{array, each, inlined};

/// Fewer vectors than this are faster one by one, with byte shuffles.
pub const FEWEST: usize = 5;

/// From eight vectors to their planes, or back.
#[inline(always)]
pub fn transpose<S: Simd, V: Vector>(vectors: [V; 8]) -> [V; 8] {
    let mut rows = array!(n => Packed::<u32, V>::new(vectors[n]));
    transpose_bits::<S, _>(&mut rows);
    array!(n => rows[n].0)
}

/// Moves the bytes of blocks, or of a plane, to where a state has them after `round` rounds.
#[inline(always)]
pub fn in_phase<V: Vector>(bytes: V, round: usize) -> V {
    shift_rows(bytes, round.wrapping_neg())
}

#[inline(always)]
fn shift_rows<V: Vector>(bytes: V, times: usize) -> V {
    const ORDERS: &[Block; 4] = &[movement(0, 0), movement(1, 0), movement(2, 0), movement(3, 0)];
    bytes.shuffle_bytes(V::splat_block(&ORDERS[times % 4]))
}

#[inline(always)]
fn prepared<V: Vector>(key: V, round: usize) -> V {
    in_phase(key, round) ^ V::splat_word(if round == 0 { 0 } else { SBOX_CONSTANT })
}

/// The planes of a round key that all eight vectors share.
#[inline(always)]
pub fn shared_key<V: Vector>(key: V, round: usize) -> [V; 8] {
    let (mut key, mut planes) = (prepared(key, round), [key; 8]);
    each!(i in 8 => (planes[7 - i], key) = (key.spread_top_bits(), key.add::<u8>(key)));
    planes
}

/// The planes of a round key for each vector.
#[inline(always)]
pub fn own_keys<S: Simd, V: Vector>(keys: [V; 8], round: usize) -> [V; 8] {
    transpose::<S, V>(array!(n => prepared(keys[n], round)))
}

/// Encrypts, or decrypts, with the planes `key(0)` to `key(rounds)`. Unlike AES itself, a cipher
/// that is made of its rounds may have MixColumns in the last one too.
#[inline(always)]
pub fn cipher<S: Simd, V: Vector, const INVERSE: bool, const MIXES_LAST: bool>(
    blocks: [V; 8],
    rounds: usize,
    key: impl Fn(usize) -> [V; 8],
) -> [V; 8] {
    let constant: [V; 8] = array!(b => V::splat_word((SBOX_CONSTANT >> b & 1).wrapping_neg()));
    if const { INVERSE } {
        let mut state = transpose::<S, V>(array!(n => in_phase(blocks[n], rounds)));
        for round in (1..rounds + 1).rev() {
            state = xor(state, key(round));
            if MIXES_LAST || round < rounds {
                state = inverse_mix_columns(state, round);
            }
            state = sbox::inverse(xor(state, constant));
        }
        return transpose::<S, V>(xor(state, key(0)));
    }
    let mut state = xor(transpose::<S, V>(blocks), key(0));
    for round in 1..rounds + 1 {
        state = xor(sbox::forward(state), constant);
        if MIXES_LAST || round < rounds {
            state = mix_columns(state, round);
        }
        state = xor(state, key(round));
    }
    transpose::<S, V>(array!(b => shift_rows(state[b], rounds)))
}

/// The sum of two states.
#[inline(always)]
pub fn xor<V: Vector>(a: [V; 8], b: [V; 8]) -> [V; 8] {
    array!(i => a[i] ^ b[i])
}

/// The shuffle that gives each byte the value of the one `rows` below it, which is 1 or 2.
#[inline(always)]
fn from_below<V: Vector>(rows: usize, phase: usize) -> V {
    const ORDERS: &[[Block; 2]; 4] = &{
        let (mut orders, mut entry) = ([[[0; 16]; 2]; 4], 0);
        while entry < 4 * 2 * 16 {
            let (phase, rows, at) = (entry / 32, entry / 16 % 2 + 1, entry % 16);
            orders[phase][rows - 1][at] = ((at / 4 + phase * rows) % 4 * 4 + (at + rows) % 4) as u8;
            entry += 1;
        }
        orders
    };
    V::splat_block(&ORDERS[phase % 4][rows - 1])
}

/// Multiplies each byte by 2 in AES's field.
#[inline(always)]
fn doubled<V: Vector>([x0, x1, x2, x3, x4, x5, x6, x7]: [V; 8]) -> [V; 8] {
    [x7, x0 ^ x7, x1, x2 ^ x7, x3 ^ x7, x4, x5, x6]
}

/// With rows a, b, c, d: 2a + 3b + c + d = 2(a + b) + b + (c + d).
#[inline(always)]
fn mix_columns<V: Vector>(a: [V; 8], phase: usize) -> [V; 8] {
    let (next, opposite) = (from_below::<V>(1, phase), from_below::<V>(2, phase));
    let b = array!(i => a[i].shuffle_bytes(next));
    let pair = xor(a, b);
    xor(doubled(pair), array!(i => b[i] ^ pair[i].shuffle_bytes(opposite)))
}

/// 14a + 11b + 13c + 9d is MixColumns of 5a + 4c.
#[inline(always)]
fn inverse_mix_columns<V: Vector>(a: [V; 8], phase: usize) -> [V; 8] {
    let c = array!(i => a[i].shuffle_bytes(from_below(2, phase)));
    mix_columns(xor(a, doubled(doubled(xor(a, c)))), phase)
}

/// AES-128's round keys as planes. Reading them costs less than making them in each round.
pub struct Keys<A: Aes>(Scratch<[[Blocks<A>; 8]; 11]>);

impl<A: Aes> Keys<A> {
    /// Gives `body` the keys whose planes are `planes(round)`. Returning them would leave a copy on the
    /// stack.
    #[inline(always)]
    pub fn with(planes: impl Fn(usize) -> [Blocks<A>; 8], body: impl FnOnce(&Self)) {
        let mut keys = Self(Scratch::default());
        for round in 0..11 {
            keys.0[round] = planes(round);
        }
        body(&keys);
    }

    /// Encrypts, or decrypts, eight vectors.
    #[inline(always)]
    pub fn apply<const INVERSE: bool>(&self, blocks: [Blocks<A>; 8]) -> [Blocks<A>; 8] {
        cipher::<A, _, INVERSE, false>(blocks, 10, inlined!(|round: usize| self.0[round]))
    }
}
