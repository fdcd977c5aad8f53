//! The vector traits that kernels are written against, and their back ends.
//!
//! # Why the intrinsics are sound
//!
//! Each CPU level has a zero-sized token type, and vector types carry their token as a parameter.
//! Only the portable one can be named outside this module. Code is instantiated with one only by
//! `Level::run` and `Level::run_aes`, and those are reached only through a `Backend`, which exists
//! only for a level that was detected. So wherever a token's vectors are in use, the CPU has the
//! token's features.

#[path = "arm/assembly.rs"]
mod assembly;
mod barrier;
#[cfg(any(aeadkit_compact, not(target_pointer_width = "64")))]
mod lane_io;
mod portable;
mod vector;
mod words;

pub(crate) use barrier::opaque;
pub(crate) use portable::Lanes;
pub use portable::Portable;
pub use vector::Vector;
pub use words::{Bits, Packed, Word, Words};

// Soft-float and kernel targets have the architecture but not the registers.
cfg_if::cfg_if! {
    if #[cfg(any(miri, aeadkit_backend = "portable", target_endian = "big"))] {
        #[path = "plain.rs"]
        pub(crate) mod native;
    } else if #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))] {
        #[path = "x86/mod.rs"]
        pub(crate) mod native;
    } else if #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] {
        #[path = "aarch64/mod.rs"]
        pub(crate) mod native;
    } else if #[cfg(all(target_arch = "arm", target_feature = "neon", aeadkit_nightly))] {
        #[path = "arm/nightly.rs"]
        pub(crate) mod native;
    } else if #[cfg(all(target_arch = "arm", any(target_os = "linux", target_os = "android")))] {
        #[path = "arm/stable.rs"]
        pub(crate) mod native;
    } else {
        #[path = "plain.rs"]
        pub(crate) mod native;
    }
}

/// A CPU level, as a kernel sees it.
pub trait Simd: Copy + 'static {
    /// One 128-bit lane.
    type V128: Vector<Lane = Self::V128>;
    /// Two lanes where the CPU has them, else one.
    type UpTo256: Vector<Lane = Self::V128>;
    /// The widest vector: one, two or four lanes.
    type Wide: Vector<Lane = Self::V128>;

    /// How many vector registers there are. With 0, vectors are emulated: prefer scalar code.
    const REGISTERS: usize;
    /// Whether three-input logic and 64-bit rotation take one instruction (AVX-512, NEON's SHA3).
    const TERNARY: bool = false;
    /// Whether `Vector::map_bits` and `Vector::permute_bytes` take one instruction at any width,
    /// and 16-bit rotation too (GFNI, VBMI and VBMI2).
    const GFNI: bool = false;
    /// Whether this is 32-bit ARM and assembly routines may use NEON.
    const NEON_ASSEMBLY: bool = false;

    /// Runs `body` in a function of its own that has this level's features.
    ///
    /// Mark the closure `#[inline(always)]`. All callers of the enclosing function share one copy,
    /// so this is how a kernel gets a subroutine.
    fn call<R>(body: impl FnOnce() -> R) -> R;
}

/// Work that is compiled once for each vector level. See `Backend::run`.
pub trait Kernel {
    /// What the work returns.
    type Output;
    /// Whether the work looks at `Simd::NEON_ASSEMBLY`. If not, a level that has nothing else to
    /// offer shares the portable code.
    const HAS_ASSEMBLY: bool = false;
    /// Whether no level of this target has anything to offer it, so all share the portable code.
    const IS_SCALAR: bool = false;

    /// Does the work. Mark it, and all that it calls, `#[inline(always)]`.
    fn run<S: Simd>(self) -> Self::Output;
}

/// Defines `Level`: the back ends of one architecture, best first, and then the portable one.
macro_rules! levels {
    ($($level:ident $name:literal if $detected:expr => $vectors:ty, $aes:ty;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Level {
            $($level,)*
            Portable,
        }

        impl Level {
            pub(crate) const ALL: &[Self] = &[$(Self::$level,)* Self::Portable];

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$level => $name,)*
                    Self::Portable => "portable",
                }
            }

            #[inline]
            pub(crate) fn is_detected(self) -> bool {
                match self {
                    $(Self::$level => $detected,)*
                    Self::Portable => true,
                }
            }

            #[inline(always)]
            pub(crate) fn run<K: $crate::simd::Kernel>(self, kernel: K) -> K::Output {
                use $crate::simd::enter;
                // Lent, not moved: copying fresh narrow stores with wide loads would stall the CPU.
                let kernel = &mut Some(kernel);
                match self {
                    $(Self::$level => enter::<$vectors, K>(kernel),)*
                    Self::Portable => enter::<Portable, K>(kernel),
                }
            }

            #[inline(always)]
            pub(crate) fn run_aes<K: $crate::aes::AesKernel>(self, kernel: K) -> K::Output {
                use $crate::aes::enter;
                let kernel = &mut Some(kernel);
                match self {
                    $(Self::$level => enter::<$aes, K>(kernel),)*
                    Self::Portable => enter::<Portable, K>(kernel),
                }
            }
        }
    };
}
use levels;

#[inline(always)]
fn enter<S: Simd, K: Kernel>(kernel: &mut Option<K>) -> K::Output {
    if const { K::IS_SCALAR || (S::NEON_ASSEMBLY && S::REGISTERS == 0 && !K::HAS_ASSEMBLY) } {
        enter_level::<Portable, K>(kernel)
    } else {
        enter_level::<S, K>(kernel)
    }
}

#[inline(always)]
fn enter_level<S: Simd, K: Kernel>(kernel: &mut Option<K>) -> K::Output {
    S::call(
        #[inline(always)]
        move || kernel.take().expect("one level runs it").run::<S>(),
    )
}
