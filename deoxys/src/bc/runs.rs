//! Runs of consecutive blocks: how they are cut into batches, and what each use does with one.

use super::window::{WINDOW, WindowKeys};
use super::{Schedule, any_tweak, counter};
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
        // In pairs, which ARM loads and stores with one instruction.
        each!(n in N => if n.is_multiple_of(2) {
            let inputs: [V; 2] = array!(i => if n + i < N { io.load(n + i) } else { V::zeroed() });
            each!(i in 2 => if n + i < N {
                io.store(n + i, keystream[n + i] ^ inputs[i]);
            });
        });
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
            self.sum = self.sum.pin();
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
    // Apart from `run`, which can then stay in registers.
    let window_keys = &mut None;
    let mut run = Run::<A> { key, base, next: first, window_keys };
    let (lanes, bytes) = (Blocks::<A>::LANES, Blocks::<A>::BYTES);
    while job.len() > 0 {
        // A batch may not cross a multiple of its size. Only a message in pieces starts off one.
        let len = job.len().min(16 << (run.next | WINDOW).trailing_zeros());
        if const { decrypts_in_windows::<A, J>() } && run.next.is_multiple_of(WINDOW) {
            run.enter_window(true);
        }
        if const { walks::<A>() } && len >= 8 * bytes && job.len() >= shortest_walk::<A, J>() {
            run.walk(job);
        } else if const { widest::<A>() >= 16 } && len >= 16 * bytes {
            run.batch::<16, J>(job, 16 * bytes);
        } else if const { widest::<A>() >= 8 && !(walks::<A>() && J::INVERSE) } && len >= 8 * bytes
        {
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

/// Whether the widest batch is 8 single blocks, as with AES-NI.
const fn walks<A: Aes>() -> bool {
    widest::<A>() == 8 && Blocks::<A>::LANES == 1
}

/// The fewest bytes that repay a window's keys.
const fn shortest_walk<A: Aes, J: Use<Blocks<A>>>() -> usize {
    if J::INVERSE { 128 } else { 1024 }
}

/// Whether every batch takes its keys from its window's. With AES-NI only the walks do.
const fn decrypts_in_windows<A: Aes, J: Use<Blocks<A>>>() -> bool {
    J::INVERSE && A::HARDWARE && !walks::<A>()
}

struct Run<'a, A: Aes> {
    key: &'a Schedule,
    base: A::V128,
    next: u64,
    window_keys: &'a mut Option<WindowKeys>,
}

impl<A: Aes> Run<'_, A> {
    /// Makes the keys of the next block's window.
    #[inline(always)]
    fn enter_window(&mut self, inverse: bool) {
        let start = A::V128::splat_u128((self.next / WINDOW * WINDOW).into()).reverse_bytes();
        let keys = self.window_keys.insert(WindowKeys::default());
        keys.fill::<A::One>(self.key, self.base ^ start, inverse);
    }

    /// Takes all the whole batches that are left in this window.
    #[inline(always)]
    fn walk<J: Use<Blocks<A>>>(&mut self, job: &mut J) {
        self.enter_window(J::INVERSE);
        let keys = self.window_keys.as_ref().expect("the window has been entered");
        let left_in_window = (WINDOW - self.next % WINDOW) as usize;
        for _ in 0..left_in_window.min(job.len() / 16) / 8 {
            job.batch::<8>(
                8 * 16,
                #[inline(always)]
                |blocks| {
                    if const { J::INVERSE } {
                        keys.walk::<A::Many, true>(self.key, self.next, blocks)
                    } else {
                        keys.walk::<A::Many, false>(self.key, self.next, blocks)
                    }
                },
            );
            self.next += 8;
        }
    }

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
                if const { decrypts_in_windows::<A, J>() }
                    && let Some(keys) = &self.window_keys
                {
                    keys.decrypt::<A::Many, N>(self.key, numbers, blocks)
                } else if const { J::INVERSE && walks::<A>() } {
                    counter::decrypt::<A::Many, N>(self.key, tweaks, blocks)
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
