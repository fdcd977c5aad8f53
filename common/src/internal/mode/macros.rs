//! The trait impls that every public type repeats.
//!
//! A blanket impl would do without macros, but the orphan rule forbids one for foreign traits.
//! Impls on a named type also compile its kernels in our crate and not in the user's.

use aead::common::AlgorithmName;
use core::{fmt, marker::PhantomData};

/// The name of a caller's cipher, for the format string of `impl_name!`.
pub fn name_of<C: AlgorithmName>() -> impl fmt::Display {
    struct Name<C>(PhantomData<C>);

    impl<C: AlgorithmName> fmt::Display for Name<C> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            C::write_alg_name(f)
        }
    }
    Name::<C>(PhantomData)
}

/// `AlgorithmName`, and a `Debug` that prints nothing else. The name is a format string.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_name {
    ([$($generics:tt)*] $type:ty, $($name:tt)+) => {
        impl<$($generics)*> $crate::aead::common::AlgorithmName for $type {
            fn write_alg_name(f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                write!(f, $($name)+)
            }
        }

        impl<$($generics)*> ::core::fmt::Debug for $type {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                <Self as $crate::aead::common::AlgorithmName>::write_alg_name(f)?;
                f.write_str(" { .. }")
            }
        }
    };
}

/// `impl_name!` and, under the calling crate's `zeroize` feature, `ZeroizeOnDrop`.
///
/// The type must keep all that is secret in `Secret` fields.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_named {
    ([$($generics:tt)*] $type:ty, $($name:tt)+) => {
        $crate::impl_name!([$($generics)*] $type, $($name)+);

        #[cfg(feature = "zeroize")]
        impl<$($generics)*> $crate::internal::secret::ZeroizeOnDrop for $type {}
    };
}

/// `Clone`, for a type whose first field is its key. A derived one would leave a copy of a large key on
/// the stack.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_clone {
    ([$($generics:tt)*] $type:ty $(, $second_field:expr)?) => {
        impl<$($generics)*> Clone for $type {
            #[inline]
            fn clone(&self) -> Self {
                use $crate::internal::secret::{SMALL_HELPERS, wiping_stack};
                let below = size_of::<Self>() + SMALL_HELPERS;
                wiping_stack(below, $crate::inlined!(|| Self(self.0.clone() $(, $second_field)?)))
            }
        }
    };
}

/// `KeySizeUser`, `KeyInit`, `WithBackend` and the seal, for a type whose first field is its key.
/// `new` makes the type from a key's bytes and a back end.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_keyed {
    ([$($generics:tt)*] $type:ty, key: $key_size:ty, new: $new:expr) => {
        const _: () = {
            use $crate::aead::{self, KeyInit, KeySizeUser};
            use $crate::{Backend, WithBackend, internal};

            impl<$($generics)*> internal::Sealed for $type {}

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
                    internal::mode::HasBackend::backend(&self.0)
                }
            }
        };
    };
}

/// `AeadCore`, `AeadInOut` and `AeadBatch`, for a type whose first field is the key of a `Mode`.
///
/// Where the `inline_if` condition holds, the kernels are compiled only in a crate that calls them.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_aead {
    ([$($generics:tt)*] $type:ty, $mode:ty, nonce: $nonce_size:ty, tag: $tag_size:ty $(, inline_if: $lazy:meta)?) => {
        const _: () = {
            use $crate::aead::{AeadCore, AeadInOut, Buffer, Nonce, Result, Tag, TagPosition};
            use $crate::aead::inout::InOutBuf;
            use $crate::internal::{batch as driver, mode as core_mode};
            use $crate::{AeadBatch, Message};
            use core_mode::Direction::{Decrypt, Encrypt};

            impl<$($generics)*> AeadCore for $type {
                type NonceSize = $nonce_size;
                type TagSize = $tag_size;
                const TAG_POSITION: TagPosition = <$mode as core_mode::Mode>::TAG_POSITION;
            }

            impl<$($generics)*> AeadInOut for $type {
                #[cfg_attr(any($($lazy)?), inline)]
                fn encrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: InOutBuf<'_, '_, u8>,
                ) -> Result<Tag<Self>> {
                    core_mode::seal_detached::<$mode, _>(&self.0, nonce, associated_data, buffer.into())
                }

                #[cfg_attr(any($($lazy)?), inline)]
                fn decrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: InOutBuf<'_, '_, u8>,
                    tag: &Tag<Self>,
                ) -> Result<()> {
                    core_mode::open_detached::<$mode>(&self.0, nonce, associated_data, buffer.into(), tag)
                }

                #[cfg_attr(any($($lazy)?), inline)]
                fn encrypt_in_place(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: &mut dyn Buffer,
                ) -> Result<()> {
                    core_mode::seal_in_place::<$mode, $tag_size>(&self.0, nonce, associated_data, buffer)
                }

                #[cfg_attr(any($($lazy)?), inline)]
                fn decrypt_in_place(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: &mut dyn Buffer,
                ) -> Result<()> {
                    core_mode::open_in_place::<$mode, $tag_size>(&self.0, nonce, associated_data, buffer)
                }
            }

            impl<$($generics)*> $type {
                /// One function for both directions, which then share a copy of the driver.
                #[inline(always)]
                fn batch_key(&self) -> &<$mode as core_mode::Mode>::Key {
                    &self.0
                }
            }

            // The driver is small and calls no intrinsic, so it is compiled only where it is used.
            impl<$($generics)*> AeadBatch for $type {
                #[cfg_attr(not(debug_assertions), inline)]
                fn encrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()> {
                    driver::under_one_key::<$mode, _>(&self.0, messages, Encrypt)
                }

                #[cfg_attr(not(debug_assertions), inline)]
                fn decrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()> {
                    driver::under_one_key::<$mode, _>(&self.0, messages, Decrypt)
                }

                #[cfg_attr(not(debug_assertions), inline)]
                fn encrypt_batch_with_keys(batch: &mut [(&Self, Message<'_, Self>)]) -> Result<()> {
                    driver::under_own_keys::<$mode, _>(batch, Self::batch_key, Encrypt)
                }

                #[cfg_attr(not(debug_assertions), inline)]
                fn decrypt_batch_with_keys(batch: &mut [(&Self, Message<'_, Self>)]) -> Result<()> {
                    driver::under_own_keys::<$mode, _>(batch, Self::batch_key, Decrypt)
                }
            }
        };
    };
}

/// `Piecewise`, for a type whose first field is the key of a `OnePass` mode.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_piecewise {
    ([$($generics:tt)*] $type:ty, $mode:ty) => {
        const _: () = {
            use $crate::aead::{Nonce, Result, Tag};
            use $crate::internal::mode::{Buffered, Mode, OnePass};
            use $crate::internal::secret::building;

            impl<$($generics)*> $crate::Piecewise for $type {
                type Encryptor<'key> = Buffered<&'key <$mode as Mode>::Key, <$mode as OnePass>::Progress>;
                type OwnedEncryptor = Buffered<<$mode as Mode>::Key, <$mode as OnePass>::Progress>;

                #[cfg_attr(not(debug_assertions), inline)]
                fn encryptor(&self, nonce: &Nonce<Self>, associated_data: &[u8]) -> Result<Self::Encryptor<'_>> {
                    building(|| Buffered::start::<$mode>(&self.0, nonce, associated_data, &Tag::<Self>::default()))
                }

                #[inline]
                fn into_encryptor(self, nonce: &Nonce<Self>, associated_data: &[u8]) -> Result<Self::OwnedEncryptor> {
                    // Dropping the original wipes it, where moving it would not.
                    building(|| Buffered::start::<$mode>(self.0.clone(), nonce, associated_data, &Tag::<Self>::default()))
                }
            }
        };
    };
}

/// `PiecewiseDecrypt`, likewise. The mode must have no intermediate tags.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_piecewise_decrypt {
    ([$($generics:tt)*] $type:ty, $mode:ty) => {
        impl<$($generics)*> $crate::PiecewiseDecrypt for $type {}

        impl<$($generics)*> $crate::internal::mode::HasOnePass for $type {
            type Mode = $mode;

            #[inline]
            fn mode_key(cipher: &Self) -> &<$mode as $crate::internal::mode::Mode>::Key {
                &cipher.0
            }
        }
    };
}

/// Defines a named AEAD from its `Mode`, its sizes, and the function that sets up its key.
#[doc(hidden)]
#[macro_export]
macro_rules! named_aead {
    ($(
        $(#[$attribute:meta])*
        $name:ident($mode:ty), key: $key_size:ty, nonce: $nonce_size:ty, tag: $tag_size:ty, new: $new:expr
        $(, inline_if: $lazy:meta)?;
    )*) => {$(
        $(#[$attribute])*
        pub struct $name(<$mode as $crate::internal::mode::Mode>::Key);

        const _: () = {
            $crate::impl_clone!([] $name);
            $crate::impl_named!([] $name, stringify!($name));
            $crate::impl_keyed!([] $name, key: $key_size, new: |key, backend| Self($new(key, backend)));
            $crate::impl_aead!([] $name, $mode, nonce: $nonce_size, tag: $tag_size $(, inline_if: $lazy)?);
        };
    )*};
}
