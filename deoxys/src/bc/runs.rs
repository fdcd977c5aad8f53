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
            self.sum = self.sum.settle();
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
    let mut inverse_keys = None;
    if const { J::INVERSE && A::HARDWARE } {
        inverse_keys = Some(InverseKeys::default());
    }
    let mut run = Run::<A> { key, base, next: first, inverse_keys: inverse_keys.as_mut() };
    let (lanes, bytes) = (Blocks::<A>::LANES, Blocks::<A>::BYTES);
    while job.len() > 0 {
        if const { J::INVERSE && A::HARDWARE }
            && run.next.is_multiple_of(WINDOW)
            && let Some(keys) = &mut run.inverse_keys
        {
            keys.renew::<A>(key, base ^ A::V128::splat_u128(run.next.into()).reverse_bytes());
        }
        // A batch may not cross a multiple of its size. Only a message in pieces starts off one.
        let len = job.len().min(16 << (run.next | WINDOW).trailing_zeros());
        if const { widest::<A>() >= 16 } && len >= 16 * bytes {
            run.batch::<16, J>(job, 16 * bytes);
        } else if const { widest::<A>() >= 8 } && len >= 8 * bytes {
            run.batch::<8, J>(job, 8 * bytes);
        } else if const { widest::<A>() >= 4 } && len > 2 * bytes {
            run.batch::<4, J>(job, len.min(4 * bytes));
        } else {
            run.batch::<1, J>(job, job.len().min(bytes - 16 * (run.next as usize % lanes)));
        }
    }
}

/// The most vectors in a batch. Subtweakeys and constants take the other half of the registers.
const fn widest<A: Aes>() -> usize {
    if A::HARDWARE && !cfg!(aeadkit_compact) { A::ROUND_REGISTERS / 2 } else { 1 }
}

struct Run<'a, A: Aes> {
    key: &'a Schedule,
    base: A::V128,
    next: u64,
    inverse_keys: Option<&'a mut InverseKeys>,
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
        job.batch::<N>(
            len,
            #[inline(always)]
            |blocks| {
                if const { J::INVERSE && A::HARDWARE }
                    && let Some(keys) = &self.inverse_keys
                {
                    keys.decrypt::<A::Many, N>(self.key, numbers, blocks)
                } else if const { J::INVERSE } {
                    [any_tweak::decrypt::<A::Many>(self.key, tweaks, blocks[0]); N]
                } else if const { N == 1 } {
                    [any_tweak::encrypt::<A::Many>(self.key, tweaks, blocks[0]); N]
                } else {
                    counter::encrypt::<A::Many, N>(self.key, tweaks, blocks)
                }
            },
        );
        self.next += len as u64 / 16;
    }
}
