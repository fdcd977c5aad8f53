//! Loops that are unrolled whatever the optimiser thinks, so that arrays of vectors stay in
//! registers and indices become constants.
//!
//! The macros mark their closures as `inlined!` does. Nothing marks `array::from_fn`, `array::map`
//! or an iterator's adaptors, which is why kernels keep vectors out of them.

use crate::cpu::hide;
use core::mem::MaybeUninit;

/// Calls `body(0)` to `body(N - 1)`.
///
/// Opt-levels 0 and 1 get an ordinary loop, which compiles faster. At 0 no two variables share a
/// stack slot, so there the loop is also a function of its own, whose frame is freed on return.
#[cfg_attr(opt_level_0, inline(never))]
#[cfg_attr(not(opt_level_0), inline(always))]
pub fn unroll<const N: usize>(mut body: impl FnMut(usize)) {
    const { assert!(N <= 32) };
    macro_rules! steps {
        ($($i:literal)*) => { $(if const { $i < N } { body($i) })* };
    }
    if cfg!(any(opt_level_0, opt_level_1)) {
        let mut i = 0;
        while i < N {
            body(i);
            i += 1;
        }
    } else {
        steps!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
    }
}

/// Like [`unroll`], but a loop in the compact build. It suits a long body that gains little from a
/// constant index, such as a round. A short one is smaller unrolled, where its constants fold.
#[inline(always)]
pub fn repeat<const N: usize>(mut body: impl FnMut(usize)) {
    if const { cfg!(aeadkit_compact) && N > 1 } {
        // A hidden counter keeps it a loop at any opt-level.
        let mut i = 0;
        while i < N {
            body(i);
            i = hide(i + 1);
        }
    } else {
        unroll::<N>(body);
    }
}

/// `[element(0), element(1), ..]`, evaluated in that order.
#[inline(always)]
#[allow(unsafe_code)]
pub fn array<T: Copy, const N: usize>(mut element: impl FnMut(usize) -> T) -> [T; N] {
    // Initialising the array first would take a loop. Opt-level "s" keeps such a loop, and the array then
    // stays in memory.
    let mut all = [const { MaybeUninit::uninit() }; N];
    unroll::<N>(
        #[inline(always)]
        |i| all[i] = MaybeUninit::new(element(i)),
    );
    // SAFETY: every element has been written, and `MaybeUninit<T>` is laid out as `T` is.
    unsafe { all.as_ptr().cast::<[T; N]>().read() }
}

/// `each!(i in N => body)` is [`unroll`] with the closure written and marked for you.
#[doc(hidden)]
#[macro_export]
macro_rules! each {
    ($i:pat in $n:tt => $body:expr) => {
        $crate::cpu::unroll::<$n>($crate::inlined!(|$i: usize| $body))
    };
}

/// `repeat!(i in N => body)` is [`repeat`] with the closure written and marked for you.
#[doc(hidden)]
#[macro_export]
macro_rules! repeat {
    ($i:pat in $n:tt => $body:expr) => {
        $crate::cpu::repeat::<$n>($crate::inlined!(|$i: usize| $body))
    };
}

/// `array!(i => element)` is [`array`] with the closure written and marked for you.
#[doc(hidden)]
#[macro_export]
macro_rules! array {
    ($i:pat => $element:expr) => {
        $crate::cpu::array($crate::inlined!(|$i: usize| $element))
    };
}
