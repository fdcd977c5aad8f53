//! From a key's back end to code that was compiled for it.

use super::Backend;
use super::rounds::Aes;

/// A closure that is generic over the CPU level. `kernel!` writes one.
pub trait Kernel {
    /// What the work returns.
    type Output;
    /// Whether it uses AES. If not, levels that differ only in their AES instructions share one copy.
    const USES_AES: bool;

    /// Does the work, inside `Simd::call`.
    fn enter<S: Aes>(self) -> Self::Output;
}

/// Jumps to the copy of `kernel` for the level of `backend`.
#[inline(always)]
pub fn dispatch<K: Kernel>(backend: Backend, kernel: K) -> K::Output {
    backend.0.run(kernel)
}

/// Defines a function that is compiled once for each CPU level, and takes a `Backend` before its own
/// arguments. The level is the first generic parameter, with the bound `Simd` or `Aes`.
///
/// A level that gains nothing shares the copy of the level below it. By default a `Simd` kernel gains from
/// any level with vectors, and an `Aes` kernel from any but that of NEON's SHA3 instructions. The
/// attribute `#[compile_if(condition)]`, placed before any other, names the levels itself.
///
/// All that the body calls must be `#[inline(always)]`. Pass large arguments by reference: copying them
/// with wide loads just after narrow stores defeats store forwarding.
#[doc(hidden)]
#[macro_export]
macro_rules! kernel {
    ($(
        $(#[$($attribute:tt)*])*
        $visibility:vis fn $name:ident<$level:ident: $kind:ident $(, $type:ident: $bound:path)*>
        ($($arguments:tt)*) $(-> $output:ty)? $body:block
    )*) => {$(
        $crate::kernel!(
            @levels $level: $kind, [$(#[$($attribute)*])*]
            $visibility fn $name<$($type: $bound),*>($($arguments)*) $(-> $output)? $body
        );
    )*};

    (@levels $level:ident: $kind:ident, [#[compile_if($gains:expr)] $($attributes:tt)*] $($function:tt)*) => {
        $crate::kernel!(@define $level: $kind, $gains, $($attributes)* $($function)*);
    };
    (@levels $level:ident: Simd, [$($attributes:tt)*] $($function:tt)*) => {
        $crate::kernel!(@define $level: Simd, $level::HAS_VECTORS, $($attributes)* $($function)*);
    };
    (@levels $level:ident: Aes, [$($attributes:tt)*] $($function:tt)*) => {
        $crate::kernel!(@define $level: Aes, !$level::SLOW_TERNARY, $($attributes)* $($function)*);
    };
    (@uses_aes Simd) => { false };
    (@uses_aes Aes) => { true };

    (
        @define $level:ident: $kind:ident, $gains:expr, $(#[$attribute:meta])*
        $visibility:vis fn $name:ident<$($type:ident: $bound:path),*>
        ($($argument:ident: $argument_type:ty),* $(,)?) $(-> $output:ty)? $body:block
    ) => {
        $(#[$attribute])*
        $visibility fn $name<$($type: $bound),*>(
            backend: $crate::Backend,
            $($argument: $argument_type),*
        ) $(-> $output)? {
            struct Call<Arguments $(, $type)*>(Arguments, ::core::marker::PhantomData<($($type,)*)>);

            impl<$($type: $bound),*> $crate::cpu::Kernel for Call<($($argument_type,)*) $(, $type)*> {
                #[allow(unused_parens)]
                type Output = ($($output)?);
                const USES_AES: bool = $crate::kernel!(@uses_aes $kind);

                #[inline(always)]
                fn enter<$level: $crate::cpu::rounds::Aes>(self) -> Self::Output {
                    if const { $level::IS_PORTABLE || $gains } {
                        let ($($argument,)*) = self.0;
                        $level::call($crate::inlined!(move || $body))
                    } else {
                        self.enter::<$level::Below>()
                    }
                }
            }
            $crate::cpu::dispatch(backend, Call::<_ $(, $type)*>(($($argument,)*), ::core::marker::PhantomData))
        }
    };
}

/// Marks a closure `#[inline(always)]`. One that is left out of line loses the caller's target
/// features, and each intrinsic in it becomes a call.
#[doc(hidden)]
#[macro_export]
macro_rules! inlined {
    ($closure:expr) => {
        #[inline(always)]
        $closure
    };
}

/// Defines the two calls of `Simd`, for a level with these target features.
///
/// A subroutine is a method of its closure, so rustc compiles it with the module that wrote the closure.
/// A free function would put all of a crate's kernels in one unit, and need several times the memory.
///
/// rustc drops `inline(never)` from a function with `target_feature`. So if the whole build has the
/// features, the attribute is left out, or the secrets could move up into a frame that nobody wipes.
macro_rules! subroutines {
    (has_avx2: $has_avx2:expr $(, features: $($feature:literal)+)?) => {
        #[inline(always)]
        fn call_unwiped<R>(body: impl FnOnce() -> R) -> R {
            trait Subroutine<R>: FnOnce() -> R + Sized {
                /// # Safety
                /// The CPU must have the features.
                $(#[cfg_attr(not(all($(target_feature = $feature),+)), target_feature($(enable = $feature),+))])?
                #[inline(never)]
                unsafe fn subroutine(self) -> R {
                    self()
                }
            }
            impl<R, F: FnOnce() -> R> Subroutine<R> for F {}
            // SAFETY: code runs with a token only once its level was detected.
            unsafe { body.subroutine() }
        }

        #[inline(always)]
        fn call<R, Body: FnOnce() -> R>(body: Body) -> R {
            use $crate::secret::{CalleeFrame, SMALL_HELPERS, WIPES_STACK};

            trait Subroutine<R>: FnOnce() -> R + Sized {
                /// # Safety
                /// The CPU must have the features.
                $(#[cfg_attr(not(all($(target_feature = $feature),+)), target_feature($(enable = $feature),+))])?
                #[inline(never)]
                unsafe fn subroutine(self, frame: &mut CalleeFrame<{ $has_avx2 }>) -> R {
                    frame.enter(SMALL_HELPERS);
                    self()
                }
            }
            impl<R, F: FnOnce() -> R> Subroutine<R> for F {}
            // A closure that captures nothing has no secret to wipe.
            if const { WIPES_STACK && size_of::<Body>() > 0 } {
                // SAFETY: code runs with a token only once its level was detected.
                unsafe { body.subroutine(&mut CalleeFrame::new()) }
            } else {
                Self::call_unwiped(body)
            }
        }
    };
}
pub(super) use subroutines;

/// Defines `Level` from the back ends of one architecture, best first. Each row has the test that
/// detects it, and its tokens for kernels without and with AES.
macro_rules! levels {
    ($($level:ident $name:literal if $detected:expr => $vectors:ty, $aes:ty;)*) => {
        /// A level that this CPU can run.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) struct Level(Choice);

        #[derive(Clone, Copy, PartialEq, Eq)]
        enum Choice {
            $($level,)*
            Portable,
        }

        impl Choice {
            const ALL: &[Self] = &[$(Self::$level,)* Self::Portable];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$level => $name,)*
                    Self::Portable => "portable",
                }
            }

            #[inline]
            fn is_detected(self) -> bool {
                match self {
                    $(Self::$level => $detected,)*
                    Self::Portable => true,
                }
            }
        }

        impl Level {
            #[inline]
            pub(crate) fn best() -> Self {
                $(if $detected {
                    return Self(Choice::$level);
                })*
                Self(Choice::Portable)
            }

            #[inline]
            pub(crate) fn detected() -> impl Iterator<Item = Self> {
                Choice::ALL.iter().copied().filter(|choice| choice.is_detected()).map(Self)
            }

            pub(crate) fn undetected() -> impl Iterator<Item = &'static str> {
                Choice::ALL.iter().filter(|choice| !choice.is_detected()).map(|choice| choice.name())
            }

            pub(crate) fn name(self) -> &'static str {
                self.0.name()
            }

            #[inline(always)]
            pub(crate) fn run<K: super::Kernel>(self, kernel: K) -> K::Output {
                match self.0 {
                    $(Choice::$level => if const { K::USES_AES } {
                        kernel.enter::<$aes>()
                    } else {
                        kernel.enter::<$vectors>()
                    },)*
                    Choice::Portable => kernel.enter::<Portable>(),
                }
            }
        }
    };
}
pub(super) use levels;
