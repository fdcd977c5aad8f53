//! The back ends: the vector traits that kernels are written against, their intrinsics, and the dispatch.
//!
//! # Why the intrinsics are sound
//!
//! Each CPU level has a zero-sized token type, and vector types carry their token as a parameter.
//! Only the portable token can be named outside this module. Code is instantiated with another only
//! by `Level::run`, and only detection makes a `Level`. So wherever a token's vectors are in use,
//! the CPU has the token's features. `Simd` is sealed, so its facts are true as well.

pub mod bits;
pub mod cores;
pub mod forms;
pub mod rounds;
pub mod target;

#[path = "arm/assembly.rs"]
mod assembly;
pub(crate) mod backend;
mod barrier;
mod combined;
mod fallback;
mod kernel;
#[cfg(any(aeadkit_compact, not(wide_words)))]
mod lane_io;
#[cfg(all(
    any(target_arch = "arm", target_arch = "aarch64"),
    any(target_os = "linux", target_os = "android")
))]
mod linux;
mod portable;
mod prefetch;
mod unroll;
mod vector;
mod words;

pub(crate) use backend::Backend;
pub use backend::{HasBackend, undetected_backends};
pub(crate) use barrier::hide;
pub use barrier::{align_frame, pin_reference};
pub use combined::*;
pub use kernel::{Kernel, dispatch};
pub(crate) use portable::Integers;
pub use portable::Portable;
pub use prefetch::prefetch;
pub use unroll::{array, repeat, unroll};
pub use vector::{Block, Vector};
pub use words::{Bits, Packed, Word, Words};

// Soft-float and kernel targets have the architecture but not the registers.
cfg_if::cfg_if! {
    if #[cfg(any(miri, aeadkit_backend = "portable", target_endian = "big"))] {
        #[path = "plain.rs"]
        mod native;
    } else if #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))] {
        #[path = "x86/mod.rs"]
        mod native;
    } else if #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] {
        #[path = "aarch64/mod.rs"]
        mod native;
    } else if #[cfg(all(target_arch = "arm", target_feature = "neon", aeadkit_nightly))] {
        #[path = "arm/nightly.rs"]
        mod native;
    } else if #[cfg(all(target_arch = "arm", any(target_os = "linux", target_os = "android")))] {
        #[path = "arm/stable.rs"]
        mod native;
    } else if #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))] {
        #[path = "wasm.rs"]
        mod native;
    } else {
        #[path = "plain.rs"]
        mod native;
    }
}

use kernel::{levels, subroutines};
use native::Level;
use rounds::Aes;

mod sealed {
    pub trait Token {}
}

/// A CPU level, as a kernel sees it: its vectors, and the facts that tuning depends on.
pub trait Simd: sealed::Token + Copy + 'static {
    /// One 128-bit lane.
    type V128: Vector<Lane = Self::V128>;
    /// Two lanes where the CPU has them, else one.
    type UpTo256: Vector<Lane = Self::V128>;
    /// The widest vector: one, two or four lanes.
    type Wide: Vector<Lane = Self::V128>;
    /// The level to which a kernel falls back if it gains nothing from this one.
    type Below: Aes;

    /// How many vector registers there are.
    const REGISTERS: usize;
    /// Whether vectors are real. Otherwise they are integers, and scalar code is faster.
    const HAS_VECTORS: bool = Self::REGISTERS > 0;
    /// Whether three-input logic and 64-bit rotation take one instruction (AVX-512, NEON's SHA3).
    const TERNARY: bool = false;
    /// Whether those instructions run in one pipeline only, as on Neoverse cores. A kernel that has
    /// little use for them is then as fast at the level below.
    const SLOW_TERNARY: bool = false;
    /// Whether a chain of vector operations is slower than the same chain on integers. Each takes
    /// two cycles or more on ARM and on Zen 5, which is among the x86 CPUs with GFNI.
    const SLOW_CHAINS: bool = true;
    /// Whether integers gain instructions over the level below: BMI's AND NOT and rotation.
    const BETTER_INTEGERS: bool = false;
    /// Whether this is 32-bit ARM and assembly routines may use NEON.
    const NEON_ASSEMBLY: bool = false;
    /// Whether they may use the AES instructions too.
    const AES_ASSEMBLY: bool = false;
    /// Whether this is the lowest level.
    const IS_PORTABLE: bool = false;

    /// Runs `body` in a function of its own that has this level's features, and then zeroes the stack
    /// that the function used.
    ///
    /// Wrap the closure in `inlined!`. All callers of the enclosing function share one copy, so this
    /// is how a kernel gets a subroutine.
    fn call<R, Body: FnOnce() -> R>(body: Body) -> R;

    /// [`call`](Self::call) without the zeroing. It is for a subroutine that sees no secret, or that is
    /// called too often to pay for it, and whose caller then ends with `wipe_below`.
    fn call_unwiped<R>(body: impl FnOnce() -> R) -> R;
}
