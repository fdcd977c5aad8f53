//! Runs of consecutive blocks, and how they are cut into batches of vectors.

use super::instructions::{Shuffled, cipher};
use super::schedule::Schedule;
use super::tables::WINDOW;
use super::uses::Use;
use super::window::WindowKeys;
use super::{assembly, planes, software};
use aeadkit_common::aes::{Aes, Blocks, Rounds};
use aeadkit_common::cpu::target::COMPACT;
use aeadkit_common::cpu::{Simd, Vector};
use aeadkit_common::inlined;

/// Encrypts, or decrypts, one vector of blocks, each under a tweak of its own.
#[inline(always)]
pub fn crypt_vector<R: Rounds, const INVERSE: bool>(
    key: &Schedule,
    tweaks: R::Blocks,
    blocks: R::Blocks,
) -> R::Blocks {
    if const { R::HARDWARE } {
        crypt_short::<R, 1, INVERSE>(key, tweaks, [blocks])[0]
    } else if const { R::Cpu::AES_ASSEMBLY } {
        let mut blocks = [blocks];
        assembly::crypt::<R::Cpu, _, 1, INVERSE>(key, tweaks, &mut blocks);
        blocks[0]
    } else if const { INVERSE } {
        software::decrypt::<R>(key, tweaks, blocks)
    } else {
        software::encrypt::<R>(key, tweaks, blocks)
    }
}

#[inline(always)]
fn crypt_short<R: Rounds, const N: usize, const INVERSE: bool>(
    key: &Schedule,
    tweaks: R::Blocks,
    blocks: [R::Blocks; N],
) -> [R::Blocks; N] {
    let keys = Shuffled::<_, _, 1, INVERSE>::new(
        [tweaks],
        inlined!(|_, round| Vector::splat_block(key.key(round))),
    );
    cipher::<R, _, N, INVERSE>(key.rounds(), keys, blocks)
}

/// The tweaks `base ^ first`, `base ^ (first + 1)` and so on, in the lanes of one vector.
#[inline(always)]
pub fn numbered<V: Vector>(base: V::Lane, first: u64) -> V {
    let offsets = V::from_lanes(inlined!(|lane| Vector::splat_u128(lane as u128)));
    V::splat_u128(first.into()).add::<u64>(offsets).reverse_bytes() ^ V::splat(base)
}

/// Takes a [`Use`] through the cipher, with its blocks numbered from `first`, and returns its sum.
#[inline(always)]
pub fn run<A: Aes, U: Use<Blocks<A>>, const INVERSE: bool>(
    key: &Schedule,
    base: A::V128,
    first: u64,
    source: U::Source,
) -> A::V128 {
    let (len, longest) = (U::size(&source), (2 * Blocks::<A>::BYTES).max(64));
    if const { A::HARDWARE && !COMPACT } && first == 0 && len <= longest {
        let mut run = Run::<A, U, INVERSE> { key, base, next: 0, blocks: U::new(source) };
        if const { Blocks::<A>::LANES == 1 } && len > 32 {
            run.short::<4>(len);
        } else {
            run.short::<2>(len);
        }
        return run.blocks.sum();
    }
    run_apart::<A, U, INVERSE>(key, base, first, source)
}

/// The same in a subroutine, even for a short one.
#[inline(always)]
pub fn run_apart<A: Aes, U: Use<Blocks<A>>, const INVERSE: bool>(
    key: &Schedule,
    base: A::V128,
    first: u64,
    source: U::Source,
) -> A::V128 {
    A::call(inlined!(move || {
        let mut run = Run::<A, U, INVERSE> { key, base, next: first, blocks: U::new(source) };
        while run.blocks.len() > 0 {
            run.advance();
        }
        run.blocks.sum()
    }))
}

struct Run<'a, A: Aes, U, const INVERSE: bool> {
    key: &'a Schedule,
    base: A::V128,
    /// The number of the next block.
    next: u64,
    blocks: U,
}

impl<A: Aes, U: Use<Blocks<A>>, const INVERSE: bool> Run<'_, A, U, INVERSE> {
    /// Takes the largest step that fits.
    ///
    /// | Vectors left | Step |
    /// |---|---|
    /// | 16 or more, with 32 registers; of four blocks each, 32 or more | batches of 16, with a window's keys |
    /// | 8 or more, on x86 | batches of 8, likewise |
    /// | fewer | a batch of 4, or of 2 if a vector is one block |
    /// | 8 or more, where a round is not an instruction | a batch of 8, by a subroutine |
    /// | fewer, there | one vector |
    #[inline(always)]
    fn advance(&mut self) {
        let (lanes, bytes) = (Blocks::<A>::LANES, Blocks::<A>::BYTES);
        // A batch starts at a multiple of its size. Only a message in pieces may be off one.
        let aligned = 16 << (self.next as usize | WINDOW).trailing_zeros();
        let len = self.blocks.len().min(aligned);
        if const { A::IN_EIGHTS } && len >= 8 * bytes {
            self.eight();
        } else if const { !A::HARDWARE || COMPACT } {
            self.short::<1>(self.blocks.len().min(bytes - 16 * (self.next as usize % lanes)));
        } else if const { A::ROUND_REGISTERS >= 32 } && len >= 16 * bytes * lanes.div_ceil(2) {
            self.windows::<16>();
        } else if const { !A::Many::KEY_FIRST } && len >= 8 * bytes {
            self.windows::<8>();
        } else if const { A::Many::KEY_FIRST } && len <= 2 * bytes {
            self.short::<2>(len);
        } else {
            self.short::<4>(len.min(4 * bytes));
        }
    }

    /// Takes all the whole batches of `N` vectors that are left.
    #[inline(always)]
    fn windows<const N: usize>(&mut self) {
        let (mut keys, len) = (WindowKeys::<INVERSE>::default(), N * Blocks::<A>::BYTES);
        while self.blocks.len() >= len {
            keys.fill::<A>(
                self.key,
                numbered(self.base, self.next / WINDOW as u64 * WINDOW as u64),
            );
            let in_window = 16 * (WINDOW - self.next as usize % WINDOW);
            for _ in 0..self.blocks.len().min(in_window) / len {
                let inputs = self.blocks.inputs::<N>(len);
                let outputs = cipher::<A::Many, _, N, INVERSE>(
                    self.key.rounds(),
                    keys.batch(self.next),
                    inputs,
                );
                self.blocks.outputs(len, outputs);
                self.next += len as u64 / 16;
            }
        }
    }

    /// Takes eight vectors, where a round is not an instruction.
    #[inline(always)]
    fn eight(&mut self) {
        let len = 8 * Blocks::<A>::BYTES;
        let (tweaks, mut blocks) = (numbered(self.base, self.next), self.blocks.inputs::<8>(len));
        if const { A::AES_ASSEMBLY } {
            assembly::crypt::<A, _, 8, INVERSE>(self.key, tweaks, &mut blocks);
        } else {
            planes::crypt_run::<A, INVERSE>(self.key, tweaks, &mut blocks);
        }
        self.blocks.outputs(len, blocks);
        self.next += len as u64 / 16;
    }

    /// Takes `len` bytes, which fit in `N` vectors.
    #[inline(always)]
    fn short<const N: usize>(&mut self, len: usize) {
        let (tweaks, inputs) = (numbered(self.base, self.next), self.blocks.inputs::<N>(len));
        let outputs = if const { N == 1 } {
            [crypt_vector::<A::Many, INVERSE>(self.key, tweaks, inputs[0]); N]
        } else {
            crypt_short::<A::Many, N, INVERSE>(self.key, tweaks, inputs)
        };
        self.blocks.outputs(len, outputs);
        self.next += len as u64 / 16;
    }
}
