//! Loops that are unrolled whatever the optimiser thinks, so that arrays of vectors stay in
//! registers and indices become constants.
//!
//! Mark the closures `#[inline(always)]`. One that is left out of line loses the caller's target
//! features, and each intrinsic in it becomes a call. The same goes for `array::from_fn`,
//! `array::map` and iterator adaptors, which is why kernels avoid them.

/// Calls `body(0)` to `body(N - 1)`. Builds that want small code get an ordinary loop.
#[inline(always)]
pub fn unroll<const N: usize>(mut body: impl FnMut(usize)) {
    const { assert!(N <= 32) };
    macro_rules! steps {
        ($($i:literal)*) => { $(if const { $i < N } { body($i) })* };
    }
    if cfg!(any(aeadkit_compact, debug_assertions)) {
        for i in 0..N {
            body(i);
        }
    } else {
        steps!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
    }
}

/// `[element(0), element(1), ..]`, evaluated in that order.
#[inline(always)]
pub fn array<T: Copy, const N: usize>(mut element: impl FnMut(usize) -> T) -> [T; N] {
    const { assert!(N > 0) };
    let mut all = [element(0); N];
    unroll::<N>(
        #[inline(always)]
        |i| {
            if i > 0 {
                all[i] = element(i);
            }
        },
    );
    all
}

/// `each!(i in N => body)` is [`unroll`] with the closure written and marked for you.
#[doc(hidden)]
#[macro_export]
macro_rules! each {
    ($i:pat in $n:tt => $body:expr) => {
        $crate::internal::unroll::<$n>(
            #[inline(always)]
            |$i: usize| $body,
        )
    };
}

/// `array!(i => element)` is [`array`] with the closure written and marked for you.
#[doc(hidden)]
#[macro_export]
macro_rules! array {
    ($i:pat => $element:expr) => {
        $crate::internal::array(
            #[inline(always)]
            |$i: usize| $element,
        )
    };
}
