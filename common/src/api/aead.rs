//! The macro that defines an AEAD.
//!
//! A blanket impl would need no macro, but the orphan rule forbids one for RustCrypto's traits. An impl
//! on a named type also compiles its kernels in our crate, and not in each user's.

/// Defines AEADs. Each has `AeadInOut`, all that `impl_keyed!` gives, and the listed `traits`.
///
/// ```text
/// define_aead! {
///     traits: [AeadBatch, Piecewise, PiecewiseDecrypt];
///
///     /// The documentation.
///     pub struct Name { mode: Mode, nonce: U16, tag: U16, key: U16, new: Key::new }
/// }
/// ```
///
/// `mode` is a `Mode`, or else a `Wire`. `new` makes its key from the key's bytes and a back end. With
/// `inline_if: condition` after `tag`, the kernels are compiled only in a crate that calls them.
///
/// A generic struct is declared by hand, with the mode's key as its first field. `impl[T: Bound] Name<T>`
/// then replaces `pub struct Name`, and what follows `tag` goes to `impl_keyed!`. A struct with
/// `over: C where [C: Bound]` gets its `KeyInit` from its own `from_cipher`.
#[doc(hidden)]
#[macro_export]
macro_rules! define_aead {
    (traits: $traits:tt; $(
        $(#[$attribute:meta])*
        pub struct $name:ident {
            mode: $mode:ty, nonce: $nonce_size:ty, tag: $tag_size:ty, $(inline_if: $lazy:meta,)?
            key: $key_size:ty, new: $new:expr $(,)?
        }
    )+) => {$(
        $(#[$attribute])*
        pub struct $name(<$mode as $crate::mode::Wire>::Key);

        $crate::impl_keyed!($name, key: $key_size, new: |key, backend| Self($new(key, backend)));
        $crate::define_aead!(@AeadInOut [] $name, [], $mode, $nonce_size, $tag_size $(, $lazy)?);
        $crate::define_aead!(@each $traits [] $name, [], $mode);
    )+};

    (traits: $traits:tt; impl[$($generics:tt)*] $type:ty {
        mode: $mode:ty, nonce: $nonce_size:ty, tag: $tag_size:ty,
        over: $cipher:ident where [$($bounds:tt)*], name: $name:tt $(,)?
    }) => {
        $crate::impl_keyed!([$($generics)*] $type, over: $cipher, name: $name);
        $crate::define_aead!(@AeadInOut [$($generics)*] $type, [$($bounds)*], $mode, $nonce_size, $tag_size);
        $crate::define_aead!(@each $traits [$($generics)*] $type, [$($bounds)*], $mode);

        const _: () = {
            use $crate::aead::{self, KeyInit, KeySizeUser};

            impl<$($generics)*> KeySizeUser for $type where $cipher: KeySizeUser {
                type KeySize = $cipher::KeySize;
            }

            impl<$($generics)*> KeyInit for $type where $cipher: KeyInit, $($bounds)* {
                fn new(key: &aead::Key<Self>) -> Self {
                    $crate::secret::building(|| Self::from_cipher($cipher::new(key)))
                }
            }
        };
    };

    (traits: $traits:tt; $(impl $generics:tt $type:ty {
        mode: $mode:ty, nonce: $nonce_size:ty, tag: $tag_size:ty,
        key: $key_size:ty, new: $new:expr, name: $name:tt $(,)?
    })+) => {$(
        $crate::impl_keyed!($generics $type, key: $key_size, new: $new, name: $name);
        $crate::define_aead!(@AeadInOut $generics $type, [], $mode, $nonce_size, $tag_size);
        $crate::define_aead!(@each $traits $generics $type, [], $mode);
    )+};

    // A trait of the list may name a `Mode` of its own, as in `Piecewise by Other`.
    (@each [$($trait:ident $(by $own_mode:ty)?),*] $generics:tt $type:ty, $bounds:tt, $mode:ty) => {
        $($crate::define_aead!(@$trait $generics $type, $bounds, $($own_mode,)? $mode);)*
    };

    (@AeadInOut [$($generics:tt)*] $type:ty, [$($bounds:tt)*], $mode:ty, $nonce_size:ty, $tag_size:ty $(, $lazy:meta)?) => {
        const _: () = {
            use $crate::aead::{AeadCore, AeadInOut, Buffer, Nonce, Result, Tag, TagPosition, inout::InOutBuf};
            use $crate::mode::Wire;

            impl<$($generics)*> AeadCore for $type where $($bounds)* {
                type NonceSize = $nonce_size;
                type TagSize = $tag_size;
                // Rustdoc would print a plain path, with the hidden type in it.
                const TAG_POSITION: TagPosition = core::convert::identity(<$mode as Wire>::TAG_POSITION);
            }

            impl<$($generics)*> AeadInOut for $type where $($bounds)* {
                #[cfg_attr(any($($lazy)?), inline)]
                fn encrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: InOutBuf<'_, '_, u8>,
                ) -> Result<Tag<Self>> {
                    <$mode>::seal_detached(&self.0, nonce, associated_data, buffer.into())
                }

                #[cfg_attr(any($($lazy)?), inline)]
                fn decrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: InOutBuf<'_, '_, u8>,
                    tag: &Tag<Self>,
                ) -> Result<()> {
                    <$mode>::open_detached(&self.0, nonce, associated_data, buffer.into(), tag)
                }

                #[cfg_attr(any($($lazy)?), inline)]
                fn encrypt_in_place(&self, nonce: &Nonce<Self>, associated_data: &[u8], buffer: &mut dyn Buffer) -> Result<()> {
                    <$mode>::seal_in_place::<$tag_size>(&self.0, nonce, associated_data, buffer)
                }

                #[cfg_attr(any($($lazy)?), inline)]
                fn decrypt_in_place(&self, nonce: &Nonce<Self>, associated_data: &[u8], buffer: &mut dyn Buffer) -> Result<()> {
                    <$mode>::open_in_place::<$tag_size>(&self.0, nonce, associated_data, buffer)
                }
            }
        };
    };

    (@AeadBatch [$($generics:tt)*] $type:ty, [$($bounds:tt)*], $mode:ty) => {
        const _: () = {
            use $crate::mode::{Direction::{Decrypt, Encrypt}, Mode};
            use $crate::{AeadBatch, Message, aead::Result, batch};

            impl<$($generics)*> $type where $($bounds)* {
                /// Both directions pass this same function to the driver, and so share one copy of it.
                #[inline(always)]
                fn batch_key(&self) -> &<$mode as Mode>::Key {
                    &self.0
                }
            }

            // The driver is small and calls no intrinsic, so it is compiled only where it is used.
            impl<$($generics)*> AeadBatch for $type where $($bounds)* {
                #[cfg_attr(not(debug_assertions), inline)]
                fn encrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()> {
                    batch::under_one_key::<$mode, _>(&self.0, messages, Encrypt)
                }

                #[cfg_attr(not(debug_assertions), inline)]
                fn decrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()> {
                    batch::under_one_key::<$mode, _>(&self.0, messages, Decrypt)
                }

                #[cfg_attr(not(debug_assertions), inline)]
                fn encrypt_batch_with_keys(batch: &mut [(&Self, Message<'_, Self>)]) -> Result<()> {
                    batch::under_own_keys::<$mode, _>(batch, Self::batch_key, Encrypt)
                }

                #[cfg_attr(not(debug_assertions), inline)]
                fn decrypt_batch_with_keys(batch: &mut [(&Self, Message<'_, Self>)]) -> Result<()> {
                    batch::under_own_keys::<$mode, _>(batch, Self::batch_key, Decrypt)
                }
            }
        };
    };

    (@Piecewise [$($generics:tt)*] $type:ty, [], $mode:ty $(, $replaced:ty)?) => {
        const _: () = {
            use $crate::aead::{Nonce, Result, Tag};
            use $crate::mode::{Buffered, Mode, OnePass};
            use $crate::secret::building;

            impl<$($generics)*> $crate::Piecewise for $type {
                #[doc(hidden)]
                type Encryptor<'key> = Buffered<&'key <$mode as Mode>::Key, <$mode as OnePass>::Progress>;
                #[doc(hidden)]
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

    // The mode must have no intermediate tags.
    (@PiecewiseDecrypt [$($generics:tt)*] $type:ty, [], $mode:ty) => {
        impl<$($generics)*> $crate::PiecewiseDecrypt for $type {
            #[doc(hidden)]
            type Mode = $mode;

            #[doc(hidden)]
            #[inline]
            fn mode_key(cipher: &Self) -> &<$mode as $crate::mode::Mode>::Key {
                &cipher.0
            }
        }
    };
}
