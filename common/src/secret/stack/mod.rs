//! Zeroes the stack that a function has used, once it has returned.
//!
//! The compiler spills keys, schedules and plaintext wherever it likes, so no list of variables can
//! find them all. A function that handles secrets therefore reports its own stack pointer, and its
//! caller zeroes everything down to there. The depth is thus right for any compiler and any flags, and
//! a short message pays only for the frames that it has reached.
//!
//! `Simd::call` does this for every kernel and subroutine, and [`wiping_stack`] for other code. It
//! needs assembly, which exists for x86-64 and AArch64. On other CPUs, in the compact build and without
//! the feature `zeroize`, nothing here has any effect or any cost.
#![allow(unsafe_code)]

cfg_if::cfg_if! {
    if #[cfg(any(miri, aeadkit_compact, not(feature = "zeroize")))] {
        #[path = "unsupported.rs"]
        mod cpu;
    } else if #[cfg(target_arch = "x86_64")] {
        #[path = "x86.rs"]
        mod cpu;
    } else if #[cfg(target_arch = "aarch64")] {
        #[path = "aarch64.rs"]
        mod cpu;
    } else {
        #[path = "unsupported.rs"]
        mod cpu;
    }
}

/// Whether the stack is wiped in this build.
pub const WIPES_STACK: bool = cpu::WIPES_STACK;

/// Room below a frame for the registers that a small helper saves, if the compiler leaves one out of line.
pub const SMALL_HELPERS: usize = 64;

/// Room below a frame for a block cipher of the user's, whose real need is unknown.
pub const FOREIGN_CIPHER: usize = 1024;

/// Runs `work` in a function of its own, and then zeroes that function's frame and `below` more bytes.
///
/// Those bytes are for whatever `work` calls that does not clean up after itself, such as another
/// crate's hash. Mark the closure `inlined!`, or its own frame counts among them.
#[inline(always)]
pub fn wiping_stack<R>(below: usize, work: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn in_own_frame<R>(
        work: impl FnOnce() -> R,
        frame: &mut CalleeFrame<false>,
        below: usize,
    ) -> R {
        frame.enter(below);
        work()
    }
    if const { !WIPES_STACK } {
        return work();
    }
    in_own_frame(work, &mut CalleeFrame::on_any_cpu(), below)
}

/// [`wiping_stack`] for the constructor of a value that holds secrets. Each move on the value's way out
/// may leave a copy, in the frames of any constructors that `make` calls.
#[inline(always)]
pub fn building<T>(make: impl FnOnce() -> T) -> T {
    wiping_stack(3 * size_of::<T>() + 6 * SMALL_HELPERS, make)
}

/// Zeroes `len` bytes under the frame of the function into which this is inlined. It is for a
/// subroutine that is called too often to have its frame zeroed each time.
#[inline(always)]
pub fn wipe_below(len: usize) {
    CalleeFrame::on_any_cpu().enter(len);
}

/// The stack that one call uses. Dropping this zeroes it. With `HAS_AVX2`, that needs no test of the CPU.
///
/// It works by `Drop` so that the call's result goes straight to its final place, and leaves no copy.
pub(crate) struct CalleeFrame<const HAS_AVX2: bool> {
    bottom: u64,
    /// The address means nothing on another thread's stack.
    thread: core::marker::PhantomData<*mut ()>,
}

impl CalleeFrame<false> {
    #[inline(always)]
    fn on_any_cpu() -> Self {
        // SAFETY: this promises nothing about the CPU.
        unsafe { Self::new() }
    }
}

impl<const HAS_AVX2: bool> CalleeFrame<HAS_AVX2> {
    /// # Safety
    /// With `HAS_AVX2`, the CPU must have that extension.
    #[inline(always)]
    pub unsafe fn new() -> Self {
        Self { bottom: u64::MAX, thread: core::marker::PhantomData }
    }

    /// Records the frame of the function into which this is inlined, and `below` more bytes.
    #[inline(always)]
    pub fn enter(&mut self, below: usize) {
        // The address of a local makes the compiler set up the whole frame first.
        let local = core::mem::MaybeUninit::<u8>::uninit();
        self.bottom = cpu::stack_pointer(local.as_ptr().addr()).wrapping_sub(below as u64);
    }
}

impl<const HAS_AVX2: bool> Drop for CalleeFrame<HAS_AVX2> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the promise to `new`. The stores go downwards, so if the stack has no room for
        // them they meet its guard page.
        unsafe { cpu::zero_down_to::<HAS_AVX2>(self.bottom) }
    }
}
