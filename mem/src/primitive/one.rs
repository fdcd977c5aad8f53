//! One state at a time.

use super::round::{each_round, round, round_of_rows};
use crate::primitive::block::{BLOCK, Block, Bytes, words};
use aeadkit_common::cpu::target::{MANY_REGISTERS, UNOPTIMISED};
use aeadkit_common::cpu::{Bits, Packed, Portable, Simd, Vector, Words};
use aeadkit_common::masks::Lfsr1024w64;
use aeadkit_common::mode::Io;
use aeadkit_common::secret::Zero;
use aeadkit_common::square::Row;
use aeadkit_common::{array, each, inlined};
use core::marker::PhantomData;
use core::ops::{BitXor, BitXorAssign};

/// A block that is also a state of P.
pub trait OneState: Block {
    /// Whether two states take little longer than one.
    const PAIRS_WELL: bool = false;

    /// P, or its inverse.
    fn permute<const INVERSE: bool>(&mut self, rounds: u8);

    /// P of two independent states.
    #[inline(always)]
    fn permute_both(states: &mut [Self; 2], rounds: u8) {
        each!(i in 2 => states[i].permute::<false>(rounds));
    }
}

/// P, or its inverse, in general registers.
#[inline(always)]
pub fn in_integers<const INVERSE: bool>(mut state: [u64; 16], rounds: u8) -> [u64; 16] {
    // With 16 registers or fewer, overlapping calls of G would only spill more.
    let together = if MANY_REGISTERS { 4 } else { 1 };
    for _ in each_round(rounds) {
        round::<_, INVERSE>(&mut state, together);
    }
    state
}

/// [`in_integers`] as a subroutine, which all its callers share.
#[inline(always)]
pub fn in_subroutine<S: Simd, const INVERSE: bool>(words: &mut [u64; 16], rounds: u8) {
    S::call(inlined!(move || *words = in_integers::<INVERSE>(*words, rounds)));
}

/// A block for a small CPU, where each operation is a subroutine.
#[derive(Clone, Copy)]
pub struct Scalar<S>(pub [u64; 16], PhantomData<S>);

impl<S: Simd> Block for Scalar<S> {
    #[inline(never)]
    fn load(bytes: &[u8]) -> Self {
        let mut words = [0; 16];
        for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        Self::from_words(words)
    }

    #[inline(never)]
    fn store(&self, bytes: &mut [u8]) {
        for (word, bytes) in self.0.iter().zip(bytes.as_chunks_mut().0) {
            *bytes = word.to_le_bytes();
        }
    }

    fn load_tail(bytes: &[u8]) -> Self {
        let mut block = [0; BLOCK];
        block[..bytes.len()].copy_from_slice(bytes);
        Self::load(&block)
    }

    fn xor_into(&self, mut tail: Io<'_>) {
        for (i, byte) in self.first::<BLOCK>().into_iter().enumerate().take(tail.len()) {
            tail.output()[i] = tail.input()[i] ^ byte;
        }
    }

    #[inline(always)]
    fn from_words(words: [u64; 16]) -> Self {
        Self(words, PhantomData)
    }

    #[inline(never)]
    fn phi0(&self) -> Self {
        let feedback = Lfsr1024w64::feedback(|i| self.0[i]);
        Self::from_words(core::array::from_fn(|i| if i < 15 { self.0[i + 1] } else { feedback }))
    }

    #[inline(always)]
    fn shared<R>(step: impl FnOnce() -> R) -> R {
        Portable::call(step)
    }
}

impl<S: Simd> Zero for Scalar<S> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self::from_words([0; 16])
    }
}

impl<S: Simd> BitXor for Scalar<S> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        self ^= &other;
        self
    }
}

impl<S: Simd> BitXorAssign<&Self> for Scalar<S> {
    #[inline(never)]
    fn bitxor_assign(&mut self, other: &Self) {
        for i in 0..16 {
            self.0[i] ^= other.0[i];
        }
    }
}

/// A block that is read and written in vectors `V`, which may be emulated, and aligned as they are.
/// The compiler keeps a local one in registers.
#[derive(Clone, Copy)]
pub struct InVectors<S, V>(Bytes, [V; 0], PhantomData<S>);

impl<S: Simd, V: Vector> InVectors<S, V> {
    const COUNT: usize = BLOCK / V::BYTES;

    #[inline(always)]
    fn from_fn(mut vector: impl FnMut(usize) -> V) -> Self {
        let mut bytes = [0; BLOCK];
        each!(i in 8 => if i < Self::COUNT { vector(i).store(&mut bytes[i * V::BYTES..]) });
        Self(bytes, [], PhantomData)
    }

    #[inline(always)]
    fn vector(&self, index: usize) -> V {
        V::load(&self.0[index * V::BYTES..])
    }

    /// Lets `change` work on the block's words.
    #[inline(always)]
    pub fn with_words(&mut self, change: impl FnOnce(&mut [u64; 16])) {
        let mut state = words(&self.0);
        change(&mut state);
        each!(i in 16 => state[i].write_le(&mut self.0[8 * i..]));
    }

    /// P, or its inverse, in general registers.
    #[inline(always)]
    pub fn permute_in_integers<const INVERSE: bool>(&mut self, rounds: u8) {
        permute_bytes::<INVERSE>(&mut self.0, rounds);
    }

    /// P, or its inverse, on `N` states with a vector for each row.
    #[inline(always)]
    pub fn permute_by_rows<const INVERSE: bool, const N: usize>(
        states: &mut [Self; N],
        rounds: u8,
    ) {
        let mut rows: [[Row<u64, S::UpTo256>; 4]; N] =
            array!(n => array!(i => Row::read_le(&states[n].0[32 * i..])));
        for _ in each_round(rounds) {
            each!(n in N => round_of_rows::<_, INVERSE>(&mut rows[n]));
        }
        each!(n in N => each!(i in 4 => rows[n][i].write_le(&mut states[n].0[32 * i..])));
    }
}

/// This is not generic over the CPU level, so that all levels share one copy.
#[inline(always)]
fn permute_bytes<const INVERSE: bool>(bytes: &mut Bytes, rounds: u8) {
    Portable::call(inlined!(move || {
        let state = in_integers::<INVERSE>(words(bytes), rounds);
        each!(i in 16 => state[i].write_le(&mut bytes[8 * i..]));
    }));
}

impl<S: Simd, V: Vector> Block for InVectors<S, V> {
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        Self::from_fn(inlined!(|i| match bytes.len().saturating_sub(i * V::BYTES) {
            0 => V::zeroed(),
            left if const { V::BYTES <= 32 } || left >= V::BYTES => V::load(&bytes[i * V::BYTES..]),
            // Half a vector. A masked load would wait for a recent store to reach the cache.
            _ => V::from_lanes(inlined!(|lane| V::Lane::load_nth(bytes, i * V::LANES + lane))),
        }))
    }

    #[inline(always)]
    fn store(&self, bytes: &mut [u8]) {
        each!(i in 8 => if i < Self::COUNT {
            match bytes.get_mut(i * V::BYTES..).unwrap_or_default() {
                [] => {}
                rest if const { V::BYTES <= 32 } || rest.len() >= V::BYTES => self.vector(i).store(rest),
                half => S::UpTo256::load(&self.0[i * V::BYTES..]).store(half),
            }
        });
    }

    #[inline(always)]
    fn load_tail(bytes: &[u8]) -> Self {
        // Only one vector can be short, so the long code that reads it stands outside the loop.
        let whole = bytes.len() / V::BYTES;
        let short = V::load_nth(bytes, whole);
        Self::from_fn(inlined!(|i| match i {
            _ if i < whole => V::load(&bytes[i * V::BYTES..]),
            _ if i == whole => short,
            _ => V::zeroed(),
        }))
    }

    #[inline(always)]
    fn xor_into(&self, tail: Io<'_>) {
        match () {
            _ if const { Self::COUNT == 2 } => tail.xor::<V, 2>(array!(i => self.vector(i))),
            _ if const { Self::COUNT == 4 } => tail.xor::<V, 4>(array!(i => self.vector(i))),
            _ => tail.xor::<V, 8>(array!(i => self.vector(i))),
        }
    }

    #[inline(always)]
    fn from_words(words: [u64; 16]) -> Self {
        Self::from_fn(inlined!(|i| V::from_lanes(inlined!(|lane| {
            let index = i * V::LANES + lane;
            let [low, high] = words.as_chunks().0[index];
            let lane = V::Lane::splat_u128(u128::from(low) | u128::from(high) << 64);
            // A tag or a key may just have been stored in halves, and one load of both would stall.
            if V::LANES > 1 && matches!(index, 0 | 6) { lane.hide() } else { lane }
        }))))
    }

    /// The words move within registers, because loading them from 8 bytes further on would defeat store
    /// forwarding.
    #[inline(always)]
    fn phi0(&self) -> Self {
        let feedback: Packed<u64, V::Lane> = Lfsr1024w64::feedback(inlined!(|word: usize| {
            let pair = self.vector(word / 2 / V::LANES).lane(word / 2 % V::LANES);
            Packed::new(if word.is_multiple_of(2) { pair } else { pair.zip_high::<u64>(pair) })
        }));
        Self::from_fn(inlined!(|i| {
            let next = if i + 1 < Self::COUNT { self.vector(i + 1) } else { V::splat(feedback.0) };
            let one_lane_on =
                if V::LANES == 1 { next } else { next.slide_lanes(self.vector(i), V::LANES - 1) };
            self.vector(i).align_bytes::<8>(one_lane_on)
        }))
    }

    #[inline(always)]
    fn shared<R>(step: impl FnOnce() -> R) -> R {
        if const { UNOPTIMISED } { S::call(step) } else { step() }
    }
}

impl<S: Simd, V: Vector> Zero for InVectors<S, V> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self([0; BLOCK], [], PhantomData)
    }
}

impl<S: Simd, V: Vector> BitXor for InVectors<S, V> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self::from_fn(inlined!(|i| self.vector(i) ^ other.vector(i)))
    }
}

impl<S: Simd, V: Vector> BitXorAssign<&Self> for InVectors<S, V> {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: &Self) {
        *self = *self ^ *other;
    }
}
