//! Runs of consecutive blocks: how they are cut into batches, and what each use does with one.

use super::counter::{self, InverseKeys, WINDOW};
use super::{Schedule, any_tweak};
use aeadkit_common::internal::{Aes, Io, Rounds, Vector};
use aeadkit_common::{array, each};

pub type Blocks<A> = <<A as Aes>::Many as Rounds>::Blocks;

/// What goes into the cipher, and what becomes of its output.
pub trait Use<V: Vector> {
    const INVERSE: bool = false;

    /// The number of bytes left.
    fn len(&self) -> usize;

    /// Handles the next `len` bytes, which fit in `N` vectors.
    fn batch<const N: usize>(&mut self, len: usize, cipher: impl FnOnce([V; N]) -> [V; N]);
}

pub struct Hash<'a, V> {
    pub blocks: &'a [u8],
    pub sum: V,
}

impl<V: Vector> Use<V> for Hash<'_, V> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.blocks.len()
    }

    #[inline(always)]
    fn batch<const N: usize>(&mut self, len: usize, cipher: impl FnOnce([V; N]) -> [V; N]) {
        let blocks;
        (blocks, self.blocks) = self.blocks.split_at(len);
        let outputs = cipher(array!(n => V::load_nth(blocks, n)));
        each!(n in N => self.sum = self.sum ^ outputs[n].clip_nth(len, n));
    }
}

pub struct Keystream<'a, V> {
    pub io: Io<'a>,
    pub block: V,
}

impl<V: Vector> Use<V> for Keystream<'_, V> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.io.len()
    }

    #[inline(always)]
    fn batch<const N: usize>(&mut self, len: usize, cipher: impl FnOnce([V; N]) -> [V; N]) {
        let (mut io, keystream) = (self.io.take(len), cipher([self.block; N]));
        each!(n in N => io.store(n, keystream[n] ^ io.load(n)));
    }
}

/// Encrypts or decrypts whole blocks, and sums the plaintext.
pub struct Checksummed<'a, V, const INVERSE: bool> {
    pub io: Io<'a>,
    pub sum: V,
}

impl<V: Vector, const INVERSE: bool> Use<V> for Checksummed<'_, V, INVERSE> {
    const INVERSE: bool = INVERSE;

    #[inline(always)]
    fn len(&self) -> usize {
        self.io.len()
    }

    #[inline(always)]
    fn batch<const N: usize>(&mut self, len: usize, cipher: impl FnOnce([V; N]) -> [V; N]) {
        let mut io = self.io.take(len);
        let inputs: [V; N] = array!(n => io.load(n));
        if !INVERSE {
            each!(n in N => self.sum = self.sum ^ inputs[n]);
            // Otherwise the compiler keeps the inputs, and sums them after the rounds.
            self.sum = self.sum.opaque();
        }
        let outputs = cipher(inputs);
        each!(n in N => {
            io.store(n, outputs[n]);
            if INVERSE {
                self.sum = self.sum ^ outputs[n].clip_nth(len, n);
            }
        });
    }
}

/// Takes `job` through the cipher, with the tweaks `base ^ first`, `base ^ (first + 1)` and so on.
///
/// Decryption starts at the beginning of a window, and the last byte of its `base` is zero.
#[inline(always)]
pub fn run<A: Aes, J: Use<Blocks<A>>>(key: &Schedule, base: A::V128, first: u64, job: &mut J) {
    let inverse_keys = if J::INVERSE && A::HARDWARE { Some(InverseKeys::default()) } else { None };
    let mut run = Run::<A> { key, base, next: first, inverse_keys };
    let (lanes, bytes) = (Blocks::<A>::LANES, Blocks::<A>::BYTES);
    let widest = if cfg!(aeadkit_compact) || !A::HARDWARE { 1 } else { A::REGISTERS / 2 };
    while job.len() > 0 {
        // A batch may not cross a multiple of its size. Only a message in pieces starts off one.
        let room = 1 << (run.next | WINDOW).trailing_zeros();
        let len = job.len().min(16 * room);
        match len / bytes {
            16.. if widest >= 16 => run.batch::<16, J>(job, 16 * bytes),
            8.. if widest >= 8 => run.batch::<8, J>(job, 8 * bytes),
            _ if widest >= 4 && len > 2 * bytes => run.batch::<4, J>(job, len.min(4 * bytes)),
            _ if widest >= 2 && len > bytes => run.batch::<2, J>(job, len),
            _ => run.batch::<1, J>(job, job.len().min(bytes - 16 * (run.next as usize % lanes))),
        }
    }
}

struct Run<'a, A: Aes> {
    key: &'a Schedule,
    base: A::V128,
    next: u64,
    inverse_keys: Option<InverseKeys>,
}

impl<A: Aes> Run<'_, A> {
    #[inline(always)]
    fn batch<const N: usize, J: Use<Blocks<A>>>(&mut self, job: &mut J, len: usize) {
        let offsets = Blocks::<A>::from_lanes(
            #[inline(always)]
            |lane| Vector::splat_u128(lane as u128),
        );
        let numbers = Blocks::<A>::splat_u128(self.next.into()).add::<u64>(offsets).reverse_bytes();
        let tweaks = numbers ^ Vector::splat(self.base);
        if let Some(keys) = &mut self.inverse_keys
            && self.next.is_multiple_of(WINDOW)
        {
            keys.renew::<A>(self.key, tweaks.lane(0));
        }
        job.batch::<N>(
            len,
            #[inline(always)]
            |blocks| match &self.inverse_keys {
                Some(keys) if J::INVERSE && A::HARDWARE => {
                    keys.decrypt::<A::Many, N>(self.key, numbers, blocks)
                }
                _ if J::INVERSE => [any_tweak::decrypt::<A::Many>(self.key, tweaks, blocks[0]); N],
                _ if N == 1 => [any_tweak::encrypt::<A::Many>(self.key, tweaks, blocks[0]); N],
                _ => counter::encrypt::<A::Many, N>(self.key, tweaks, blocks),
            },
        );
        self.next += len as u64 / 16;
    }
}
