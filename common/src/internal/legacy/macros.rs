/// `KeySizeUser`, `KeyInit`, `WithBackend` and the seal, for a newtype around a core that has
/// `new(key, backend)` and `backend()`.
#[doc(hidden)]
#[macro_export]
macro_rules! old_impl_keyed {
    ([$($generics:tt)*] $type:ty, $core:ty, key: $key_size:ty) => {
        impl<$($generics)*> $crate::internal::Sealed for $type {}

        impl<$($generics)*> $crate::aead::KeySizeUser for $type {
            type KeySize = $key_size;
        }

        impl<$($generics)*> $crate::aead::KeyInit for $type {
            #[inline]
            fn new(key: &$crate::aead::Key<Self>) -> Self {
                $crate::WithBackend::with_backend(key, $crate::Backend::best())
            }
        }

        const _: () = {
            #[allow(unused_imports)]
            use $crate::internal::Mode as _;

            impl<$($generics)*> $crate::WithBackend for $type {
                fn with_backend(key: &$crate::aead::Key<Self>, backend: $crate::Backend) -> Self {
                    Self(<$core>::new(key, backend))
                }

                fn backend(&self) -> $crate::Backend {
                    self.0.backend()
                }
            }
        };
    };
}

/// `AeadCore`, `AeadInOut` and `AeadBatch` for a newtype around a `Mode`.
#[doc(hidden)]
#[macro_export]
macro_rules! old_impl_aead {
    ([$($generics:tt)*] $type:ty, $mode:ty, nonce: $nonce_size:ty, tag: $tag_size:ty) => {
        const _: () = {
            use $crate::aead::{AeadCore, AeadInOut, Buffer, Nonce, Result, Tag, TagPosition};
            use $crate::aead::inout::InOutBuf;
            use $crate::{AeadBatch, Message, internal};

            impl<$($generics)*> AeadCore for $type {
                type NonceSize = $nonce_size;
                type TagSize = $tag_size;
                const TAG_POSITION: TagPosition = <$mode as internal::Mode>::TAG_POSITION;
            }

            impl<$($generics)*> AeadInOut for $type {
                fn encrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: InOutBuf<'_, '_, u8>,
                ) -> Result<Tag<Self>> {
                    internal::seal_detached(&self.0, nonce, associated_data, buffer.into())
                }

                fn decrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: InOutBuf<'_, '_, u8>,
                    tag: &Tag<Self>,
                ) -> Result<()> {
                    internal::open_detached(&self.0, nonce, associated_data, buffer.into(), tag)
                }

                fn encrypt_in_place(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: &mut dyn Buffer,
                ) -> Result<()> {
                    internal::seal_in_place(&self.0, nonce, associated_data, buffer)
                }

                fn decrypt_in_place(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: &mut dyn Buffer,
                ) -> Result<()> {
                    internal::open_in_place(&self.0, nonce, associated_data, buffer)
                }
            }

            impl<$($generics)*> AeadBatch for $type {
                fn encrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()> {
                    internal::seal_batch(&self.0, messages)
                }

                fn encrypt_batch_with_keys(batch: &mut [(&Self, Message<'_, Self>)]) -> Result<()> {
                    batch.iter_mut().map(|(key, m)| key.encrypt_batch(core::slice::from_mut(m))).fold(Ok(()), Result::and)
                }

                fn decrypt_batch_with_keys(batch: &mut [(&Self, Message<'_, Self>)]) -> Result<()> {
                    batch.iter_mut().map(|(key, m)| key.decrypt_batch(core::slice::from_mut(m))).fold(Ok(()), Result::and)
                }

                fn decrypt_batch(&self, messages: &mut [Message<'_, Self>]) -> Result<()> {
                    internal::open_batch(&self.0, messages)
                }
            }
        };
    };
}

/// Defines a named AEAD around a `Mode`, with all of the above.
#[doc(hidden)]
#[macro_export]
macro_rules! old_named_aead {
    ($(
        $(#[$attribute:meta])*
        $name:ident($mode:ty), key: $key_size:ty, nonce: $nonce_size:ty, tag: $tag_size:ty;
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone)]
        pub struct $name($mode);

        #[allow(deprecated)]
        const _: () = {
            $crate::impl_named!([] $name, stringify!($name));
            $crate::old_impl_keyed!([] $name, $mode, key: $key_size);
            $crate::old_impl_aead!([] $name, $mode, nonce: $nonce_size, tag: $tag_size);
        };
    )*};
}
