//! Secrets: storage that is wiped when dropped, and the one place where a verdict becomes public.
//!
//! What is kept in memory by design, such as a key or an unfinished message, lives in a [`Secret`].
//! What a call leaves on the stack is zeroed as `stack` describes.

mod stack;
mod verdict;

pub(crate) use stack::CalleeFrame;
pub use stack::{FOREIGN_CIPHER, SMALL_HELPERS, WIPES_STACK, building, wipe_below, wiping_stack};
pub use verdict::{Verdict, release};
#[cfg(feature = "zeroize")]
pub use zeroize::ZeroizeOnDrop;

use aead::array::{Array, ArraySize};
use core::ops::{Deref, DerefMut};

/// A type that can be overwritten with zeros.
pub trait Zero {
    /// The value whose bytes are all zero.
    fn zeroed() -> Self;
}

macro_rules! zero_integers {
    ($($integer:ty)*) => {$(
        impl Zero for $integer {
            #[inline(always)]
            fn zeroed() -> Self {
                0
            }
        }
    )*};
}
zero_integers!(u8 u16 u32 u64 u128 usize);

impl<T: Zero + Copy, const N: usize> Zero for [T; N] {
    #[inline(always)]
    fn zeroed() -> Self {
        [T::zeroed(); N]
    }
}

impl<N: ArraySize> Zero for Array<u8, N> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self::default()
    }
}

/// Zeroes `value` even if nothing reads it again. Does nothing without the `zeroize` feature.
///
/// Plain stores and one barrier let the compiler use wide words; volatile stores of single bytes
/// would cost more than sealing a short packet.
#[inline(always)]
#[cfg_attr(not(feature = "zeroize"), allow(unused_variables))]
pub fn wipe<T: Zero>(value: &mut T) {
    #[cfg(feature = "zeroize")]
    {
        *value = T::zeroed();
        zeroize::optimization_barrier(value);
    }
}

/// Defines a value that is [wiped](wipe) when dropped, if the condition holds.
macro_rules! wiped_values {
    ($($(#[$attribute:meta])* $name:ident if $is_wiped:expr;)*) => {$(
        $(#[$attribute])*
        #[derive(Clone)]
        pub struct $name<T: Zero>(pub T);

        impl<T: Zero> Default for $name<T> {
            #[inline(always)]
            fn default() -> Self {
                Self(T::zeroed())
            }
        }

        impl<T: Zero> Deref for $name<T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T: Zero> DerefMut for $name<T> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut T {
                &mut self.0
            }
        }

        impl<T: Zero> Drop for $name<T> {
            #[inline]
            fn drop(&mut self) {
                if const { $is_wiped } {
                    wipe(&mut self.0);
                }
            }
        }
    )*};
}

wiped_values! {
    /// A value that is [wiped](wipe) when dropped.
    Secret if true;
    /// A [`Secret`] that is a local of a kernel. Where the kernel's whole frame is zeroed, it is not
    /// wiped a second time.
    Scratch if !WIPES_STACK;
}
