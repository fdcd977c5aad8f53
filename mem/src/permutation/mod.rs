//! The permutation P: BLAKE2b's rounds, without message words, constants or feed-forward.

mod many;
#[cfg(target_arch = "arm")]
mod neon;
mod one;

pub use many::{Many, next_batch_len};
pub use one::One;

use aeadkit_common::Backend;
use aeadkit_common::internal::square::Mix;
use aeadkit_common::internal::{Kernel, Packed, Simd, Vector, Words};
use core::ops::Range;
use one::{Rows, Scalar};

/// The size of the state in bytes.
pub const BLOCK: usize = 128;

/// The bytes of a state: 16 little-endian words.
pub type Bytes = [u8; BLOCK];

/// BLAKE2b's quarter-round.
struct G;

impl<T: Words<Word = u64>> Mix<T> for G {
    #[inline(always)]
    fn line(&self, [mut a, mut b, mut c, mut d]: [T; 4], line: usize, _: usize) -> [T; 4] {
        match line {
            0 | 2 => {
                a = a.add(b);
                // Left in sight, the shuffle that rotates by 32 is done to both d and a instead.
                let hide = line == 0 && T::COUNT > 1 && cfg!(target_arch = "x86_64");
                d = if hide { (d ^ a).hide() } else { d ^ a };
                d = d.rotr(if line == 0 { 32 } else { 16 });
            }
            _ => {
                c = c.add(d);
                b = (b ^ c).rotr(if line == 1 { 24 } else { 63 });
            }
        }
        [a, b, c, d]
    }
}

/// Its inverse.
struct InverseG;

impl<T: Words<Word = u64>> Mix<T> for InverseG {
    #[inline(always)]
    fn line(&self, [mut a, mut b, mut c, mut d]: [T; 4], line: usize, _: usize) -> [T; 4] {
        match line {
            0 | 2 => {
                b = b.rotl(if line == 0 { 63 } else { 24 }) ^ c;
                c = c.sub(d);
            }
            _ => {
                d = d.rotl(if line == 1 { 16 } else { 32 }) ^ a;
                a = a.sub(b);
            }
        }
        [a, b, c, d]
    }
}

/// A range that is plainly not empty, which spares every loop of rounds a path around it.
#[inline(always)]
fn each_round(rounds: u8) -> Range<u8> {
    0..rounds.max(1)
}

/// How one CPU level holds states.
pub trait Cpu: Copy {
    /// The level.
    type Simd: Simd;
    /// A word of as many states as give the best throughput.
    type Many: Many;
    /// One state, with the lowest latency.
    type One: One;
}

impl<S: Simd, M: Many, O: One> Cpu for (S, M, O) {
    type Simd = S;
    type Many = M;
    type One = O;
}

/// Work that uses the permutation.
pub trait Job: Sized {
    /// What the work returns.
    type Output;

    /// Does the work. Mark it, and all that it calls, `#[inline(always)]`.
    fn run<C: Cpu>(self) -> Self::Output;

    /// Does the work on `backend`.
    #[inline(always)]
    fn run_on(self, backend: Backend) -> Self::Output {
        backend.run(OnCpu(self))
    }
}

struct OnCpu<J>(J);

impl<J: Job> Kernel for OnCpu<J> {
    type Output = J::Output;
    const HAS_ASSEMBLY: bool = true;

    #[inline(always)]
    fn run<S: Simd>(self) -> J::Output {
        if const { S::REGISTERS == 0 } {
            self.0.run::<(S, u64, Scalar<S>)>()
        } else if const { S::Wide::LANES == 1 || S::SLOW_CHAINS } {
            // Rows lose to integers when they are split, or when each step takes two cycles (Zen 5).
            self.0.run::<(S, Packed<u64, S::Wide>, Scalar<S>)>()
        } else {
            self.0.run::<(S, Packed<u64, S::Wide>, Rows<S>)>()
        }
    }
}
