//! Facts about the target that hold at every CPU level. Those that vary are on `Simd`.
//!
//! A cipher asks for these and never for an architecture, so each tuning choice states its reason.

/// Whether code should be small and not fast: if the user asks for that, and on every 16-bit target.
pub const COMPACT: bool = cfg!(aeadkit_compact);

/// Whether this is opt-level 0, where no two variables share a stack slot. A function that has several
/// forms in line then needs the stack of all of them, and none of them is fast.
pub const UNOPTIMISED: bool = cfg!(opt_level_0);

#[cfg(all(target_arch = "avr", opt_level_0))]
compile_error!(
    "aeadkit needs an opt-level above 0 on AVR, such as \"s\": unoptimised, most ciphers do not fit \
     in the flash with their tests, and the tests of the others crash"
);

/// Whether a general register holds 64 bits. CPUs without them often have little RAM, too.
///
/// x32, AArch64's ILP32 and WebAssembly have 32-bit pointers, but the registers and vectors of a 64-bit
/// CPU. So buffers that are sized by this fact suit the same back ends there.
pub const WIDE_WORDS: bool = cfg!(wide_words);

/// Whether a step on a block should be a subroutine, because narrow words make it long or because flash is
/// scarce.
pub const PREFERS_CALLS: bool = !WIDE_WORDS || COMPACT;

/// Whether there are general registers for a state of 16 words and its temporaries.
pub const MANY_REGISTERS: bool = cfg!(target_arch = "aarch64");

/// Whether a logical instruction can rotate or shift one of its operands.
pub const FREE_ROTATE: bool = cfg!(any(target_arch = "arm", target_arch = "aarch64"));

/// Whether one instruction rotates 32 bits, but none rotates 64.
pub const SHORT_ROTATE: bool =
    cfg!(any(target_arch = "arm", target_arch = "x86", target_arch = "powerpc"));

/// The bytes in the widest vector of any level.
pub const WIDEST_VECTOR: usize = if cfg!(target_arch = "x86_64") { 64 } else { 16 };

/// A local that starts a cache line, where vectors are wide enough to straddle two.
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub struct Aligned<T>(pub T);

/// Whether assembly may use the instructions that 32-bit ARM and Thumb-2 share.
pub const ARM_ASSEMBLY: bool =
    cfg!(all(arm_or_thumb2, not(any(miri, aeadkit_backend = "portable"))));

macro_rules! alignments {
    ($($name:ident $bytes:literal),*) => {$(
        /// A field without a size that aligns its struct, for speed alone.
        ///
        /// On AVR it does nothing: LLVM would rely on the alignment, but not give it to the stack.
        #[derive(Clone, Copy, Default)]
        #[cfg_attr(not(target_arch = "avr"), repr(align($bytes)))]
        pub struct $name;
    )*};
}
alignments!(Align4 4, Align16 16, Align32 32, Align64 64);

/// Whether this is x86-64, for break-even counts that were measured there and modelled on ARM.
pub const X86_64: bool = cfg!(target_arch = "x86_64");
