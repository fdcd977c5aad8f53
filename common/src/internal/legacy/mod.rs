//! The interfaces that some families have yet to leave.
#![allow(missing_docs)]

mod batch;
mod macros;
mod mode;
mod pieces;
pub mod scheduler;

pub use super::aes::{Aes, Aes128Key, KeyedAes, RoundKeys, Rounds};
pub use super::bits::{InOrder, nibbles, transpose_bits, transpose_words};
pub use super::gf128::{double, double_times, times_x_to};
pub use super::mode::{Io, grow, pad};
pub use super::secret::{Secret, Verdict, Zero, release, wipe};
pub use super::simd::{Bits, Packed, Portable, Simd, Vector, Word, Words, array};
pub use super::target::ARM_ASSEMBLY;
pub use batch::{conclude, open_batch, open_each, seal_batch, seal_each};
pub use mode::{Mode, check_lengths, open_detached, open_in_place, seal_detached, seal_in_place};
pub use pieces::{BlockSealer, Buffered};
#[cfg(feature = "zeroize")]
pub use zeroize;

pub trait Kernel {
    type Output;
    const HAS_ASSEMBLY: bool = false;
    const IS_SCALAR: bool = false;
    fn run<S: Simd>(self) -> Self::Output;
}

pub trait AesKernel {
    type Output;
    fn run<A: Aes>(self) -> Self::Output;
}

crate::kernel! {
    #[inline(always)]
    fn run<S: Simd, K: Kernel>(kernel: &mut Option<K>) -> K::Output
    where (!K::IS_SCALAR && (S::HAS_VECTORS || K::HAS_ASSEMBLY)) {
        kernel.take().expect("one level runs it").run::<S>()
    }

    #[inline(always)]
    fn run_aes<A: Aes, K: AesKernel>(kernel: &mut Option<K>) -> K::Output {
        kernel.take().expect("one level runs it").run::<A>()
    }
}

impl crate::Backend {
    #[doc(hidden)]
    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        run(self, &mut Some(kernel))
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn run_aes<K: AesKernel>(self, kernel: K) -> K::Output {
        run_aes(self, &mut Some(kernel))
    }

    #[doc(hidden)]
    pub fn unavailable() -> impl Iterator<Item = &'static str> {
        super::simd::undetected_backends()
    }
}
