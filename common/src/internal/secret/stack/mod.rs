//! Zeroes the stack that a function has used, once it has returned.
//!
//! The compiler spills keys, schedules and plaintext wherever it likes, so no list of variables can
//! find them all. A function that handles secrets therefore reports its own stack pointer, and its
//! caller zeroes everything down to there. The depth is thus right for any compiler and any flags, and
//! a short message pays only for the frames that it has reached.
//!
//! This needs assembly, which exists for x86-64 and AArch64. On other CPUs, in the compact build and
//! without the feature `zeroize`, nothing here has any effect.
#![allow(unsafe_code)]

cfg_if::cfg_if! {
    if #[cfg(any(miri, aeadkit_compact, not(feature = "zeroize")))] {
        use unsupported as cpu;
    } else if #[cfg(target_arch = "x86_64")] {
        #[path = "x86.rs"]
        mod cpu;
    } else if #[cfg(target_arch = "aarch64")] {
        #[path = "aarch64.rs"]
        mod cpu;
    } else {
        use unsupported as cpu;
    }
}

#[allow(dead_code, reason = "only some builds use it")]
mod unsupported {
    pub const WIPES_STACK: bool = false;

    pub fn stack_pointer(_: usize) -> u64 {
        u64::MAX
    }

    pub unsafe fn zero_down_to<const WIDTH: usize>(_: u64) {}
}

/// Whether the stack is wiped in this build.
pub const WIPES_STACK: bool = cpu::WIPES_STACK;

/// Runs `work` in a function of its own, and then zeroes that function's frame and `below` more bytes.
///
/// Those bytes are for whatever `work` calls that does not clean up after itself, such as another
/// crate's hash. Mark the closure `inlined!`, or its own frame counts among them.
#[inline(always)]
pub fn wiping_stack<R>(below: usize, work: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn in_own_frame<R>(work: impl FnOnce() -> R, frame: &mut CalleeFrame<16>, below: usize) -> R {
        frame.enter(below);
        work()
    }
    if const { !WIPES_STACK } {
        return work();
    }
    // SAFETY: stores of 16 bytes need no optional feature, and only the callee sees the frame.
    in_own_frame(work, &mut unsafe { CalleeFrame::new() }, below)
}

/// The stack that one call uses. Dropping this zeroes it, with stores of `WIDTH` bytes.
///
/// It works by `Drop` so that the call's result goes straight to its final place, and leaves no copy.
pub(crate) struct CalleeFrame<const WIDTH: usize> {
    bottom: u64,
}

impl<const WIDTH: usize> CalleeFrame<WIDTH> {
    /// # Safety
    /// The CPU must have stores of `WIDTH` bytes, and the value must stay with this thread.
    #[inline(always)]
    pub unsafe fn new() -> Self {
        Self { bottom: u64::MAX }
    }

    /// Records the frame of the function into which this is inlined, and `below` more bytes.
    #[inline(always)]
    pub fn enter(&mut self, below: usize) {
        // The address of a local makes the compiler set up the whole frame first.
        let local = core::mem::MaybeUninit::<u8>::uninit();
        self.bottom = cpu::stack_pointer(local.as_ptr().addr()).wrapping_sub(below as u64);
    }
}

impl<const WIDTH: usize> Drop for CalleeFrame<WIDTH> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the promises to `new`. The stores go downwards, so if the stack has no room for
        // them they meet its guard page.
        unsafe { cpu::zero_down_to::<WIDTH>(self.bottom) }
    }
}
