//! The traits that every type with a secret has: its name, its key setup, `Clone` and `ZeroizeOnDrop`.

use aead::common::AlgorithmName;
use core::fmt;
use core::marker::PhantomData;

/// The name of a caller's cipher, for the format string of `impl_named!`.
pub fn name_of<C: AlgorithmName>() -> impl fmt::Display {
    struct Name<C>(PhantomData<C>);

    impl<C: AlgorithmName> fmt::Display for Name<C> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            C::write_alg_name(f)
        }
    }
    Name::<C>(PhantomData)
}

/// `AlgorithmName`, a `Debug` that prints only the name, and `ZeroizeOnDrop` if the calling crate has
/// its feature `zeroize`. The type must keep all its secrets in `Secret` fields.
///
/// The name is a format string with its arguments, and by default that of the type. With `over: C`, the
/// type wraps a caller's cipher, and has each trait only if `C` has.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_named {
    ($name:ident) => {
        $crate::impl_named!([] $name, name: (stringify!($name)));
    };
    ([$($generics:tt)*] $type:ty, $(over: $cipher:ident,)? name: ($($name:tt)+)) => {
        const _: () = {
            use $crate::aead::common::AlgorithmName;
            use ::core::fmt;

            impl<$($generics)*> AlgorithmName for $type $(where $cipher: AlgorithmName)? {
                fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    write!(f, $($name)+)
                }
            }

            impl<$($generics)*> fmt::Debug for $type $(where $cipher: AlgorithmName)? {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    Self::write_alg_name(f)?;
                    f.write_str(" { .. }")
                }
            }

            #[cfg(feature = "zeroize")]
            impl<$($generics)*> $crate::secret::ZeroizeOnDrop for $type
            $(where $cipher: $crate::secret::ZeroizeOnDrop)? {}
        };
    };
}

/// `impl_named!` and `Clone`, for a tuple struct whose first field is its key and whose others are `Copy`.
///
/// With `key` and `new`, it also has `KeyInit` and `WithBackend`: `new` makes the type from a key's bytes
/// and a back end. A type that is `over` a caller's cipher has no back end of its own.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_keyed {
    ($name:ident, key: $key_size:ty, new: $new:expr) => {
        $crate::impl_keyed!([] $name, key: $key_size, new: $new, name: (stringify!($name)));
    };
    ([$($generics:tt)*] $type:ty, key: $key_size:ty, new: $new:expr, name: $name:tt) => {
        $crate::impl_keyed!([$($generics)*] $type, name: $name);

        const _: () = {
            use $crate::aead::{self, KeyInit, KeySizeUser};
            use $crate::{Backend, WithBackend};

            impl<$($generics)*> KeySizeUser for $type {
                type KeySize = $key_size;
            }

            impl<$($generics)*> KeyInit for $type {
                #[inline]
                fn new(key: &aead::Key<Self>) -> Self {
                    Self::with_backend(key, Backend::best())
                }
            }

            impl<$($generics)*> WithBackend for $type {
                #[inline]
                fn with_backend(key: &aead::Key<Self>, backend: Backend) -> Self {
                    let new: fn(&aead::Key<Self>, Backend) -> Self = $new;
                    new(key, backend)
                }

                fn backend(&self) -> Backend {
                    $crate::cpu::HasBackend::backend(&self.0)
                }
            }
        };
    };
    ([$($generics:tt)*] $type:ty, $(over: $cipher:ident,)? name: $name:tt) => {
        $crate::impl_named!([$($generics)*] $type, $(over: $cipher,)? name: $name);

        #[doc(hidden)]
        impl<$($generics)*> $crate::api::Sealed for $type {}

        // A derived `Clone` could leave a copy of the key on the stack.
        impl<$($generics)*> Clone for $type $(where $cipher: Clone)? {
            #[inline]
            #[allow(clippy::needless_update, clippy::init_numbered_fields)]
            fn clone(&self) -> Self {
                use $crate::secret::{SMALL_HELPERS, wiping_stack};
                let below = size_of::<Self>() + SMALL_HELPERS;
                wiping_stack(below, $crate::inlined!(|| Self { 0: self.0.clone(), ..*self }))
            }
        }
    };
}
