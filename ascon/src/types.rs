//! The public ciphers.

use crate::batch;
use crate::cipher::{Cipher, Nist, V12LongKey, V12Rate8, V12Rate16, Variant};
use crate::pieces::{AssociatedData, Sealer};
use aead::array::ArraySize;
use aead::consts::{U4, U5, U6, U7, U8, U9, U10, U11, U12, U13, U14, U15, U16, U20, U32};
use aead::{Nonce, Result};
use aeadkit_common::internal::{Buffered, Mode};
use aeadkit_common::{
    Message, Piecewise, SizedMessage, impl_aead, impl_keyed, impl_named, named_aead,
};

named_aead! {
    /// Ascon-AEAD128 of NIST SP 800-232. **A nonce must never repeat**; random ones are fine.
    AsconAead128(Cipher<Nist, U16, U16>), key: U16, nonce: U16, tag: U16;

    /// Ascon-128 of **v1.2**, for interoperation. It is not the NIST standard.
    Ascon128(Cipher<V12Rate8, U16, U16>), key: U16, nonce: U16, tag: U16;

    /// Ascon-128a of **v1.2**, for interoperation. It is not the NIST standard.
    Ascon128a(Cipher<V12Rate16, U16, U16>), key: U16, nonce: U16, tag: U16;

    /// Ascon-80pq of **v1.2**, for interoperation. It is not the NIST standard, and its key of
    /// 20 bytes only hinders a quantum search.
    Ascon80pq(Cipher<V12LongKey, U20, U16>), key: U20, nonce: U16, tag: U16;
}

/// The sizes that SP 800-232 allows for a tag: [`U4`] to [`U16`].
pub trait TagSize: ArraySize + Send + Sync + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! tag_sizes {
    ($($size:ty)*) => {$(
        impl sealed::Sealed for $size {}
        impl TagSize for $size {}
    )*};
}
tag_sizes!(U4 U5 U6 U7 U8 U9 U10 U11 U12 U13 U14 U15 U16);

/// [`AsconAead128`] with its tag cut to `T` bytes, from 4 to 16.
///
/// A key must keep one tag size for life. A forgery succeeds once in 2^(8 `T`) tries, and with
/// fewer than 8 bytes the standard wants the key replaced after one failure.
///
/// ```
/// use aeadkit_ascon::{AsconAead128Truncated, KeyInit, consts::U4};
/// AsconAead128Truncated::<U4>::new(&[0; 16].into());
/// ```
/// ```compile_fail
/// use aeadkit_ascon::{AsconAead128Truncated, KeyInit, consts::U3};
/// AsconAead128Truncated::<U3>::new(&[0; 16].into());
/// ```
/// ```compile_fail
/// use aeadkit_ascon::{AsconAead128Truncated, KeyInit, consts::U17};
/// AsconAead128Truncated::<U17>::new(&[0; 16].into());
/// ```
#[derive(Clone)]
pub struct AsconAead128Truncated<T: TagSize>(Cipher<Nist, U16, T>);

/// [`AsconAead128`] with nonce masking, and a tag of `T` bytes as in [`AsconAead128Truncated`].
///
/// The key is the cipher's 16 bytes, then 16 that are XORed into every nonce. That keeps 128-bit
/// strength when many keys are attacked at once. It does not give 256 bits, and it gives up key
/// commitment and security under related keys.
#[derive(Clone)]
pub struct AsconAead128Masked<T: TagSize = U16>(Cipher<Nist, U32, T>);

impl_named!([T: TagSize] AsconAead128Truncated<T>, "AsconAead128Truncated<U{}>", T::USIZE);
impl_keyed!([T: TagSize] AsconAead128Truncated<T>, Cipher<Nist, U16, T>, key: U16);
impl_aead!([T: TagSize] AsconAead128Truncated<T>, Cipher<Nist, U16, T>, nonce: U16, tag: T);
impl_named!([T: TagSize] AsconAead128Masked<T>, "AsconAead128Masked<U{}>", T::USIZE);
impl_keyed!([T: TagSize] AsconAead128Masked<T>, Cipher<Nist, U32, T>, key: U32);
impl_aead!([T: TagSize] AsconAead128Masked<T>, Cipher<Nist, U32, T>, nonce: U16, tag: T);

impl<V: Variant, K: ArraySize, T: ArraySize> Cipher<V, K, T> {
    fn begin(&self, nonce: &[u8; 16]) -> AssociatedData<'_> {
        AssociatedData::new::<V::Format>(self.backend(), &self.key, nonce, T::USIZE)
    }

    /// A batch in which each message is paired with a public cipher, whose core `core_of` finds.
    fn crypt_pairs<'k, A>(
        pairs: &mut [(&'k A, SizedMessage<'_, U16, T>)],
        decrypt: bool,
        core_of: fn(&A) -> &Self,
    ) -> Result<()> {
        if let Some(&(first, _)) = pairs.first() {
            let backend = core_of(first).backend();
            batch::crypt::<V::Format, _, T>(backend, pairs, decrypt, |(cipher, message)| {
                (&core_of(*cipher).key, message)
            });
        }
        pairs.iter().try_for_each(|(_, message)| message.verdict())
    }
}

/// What Ascon offers beyond the traits of every cipher.
macro_rules! impl_extras {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*> $type {
            /// Starts to encrypt a message whose associated data arrives in pieces.
            pub fn begin(&self, nonce: &Nonce<Self>) -> AssociatedData<'_> {
                self.0.begin(&nonce.0)
            }

            /// [`encrypt_batch`](crate::AeadBatch::encrypt_batch) with a key for each message.
            ///
            /// It is as fast as a batch under one key, and runs on the first key's back end.
            ///
            /// # Errors
            /// Never, as Ascon has no length limit.
            pub fn encrypt_batch_with_keys(batch: &mut [(&Self, Message<'_, Self>)]) -> Result<()> {
                Cipher::crypt_pairs(batch, false, |cipher: &Self| &cipher.0)
            }

            /// [`decrypt_batch`](crate::AeadBatch::decrypt_batch) with a key for each message.
            ///
            /// # Errors
            /// If any message is forged. That one is zeroed, the others are decrypted, and each
            /// message's `verdict` tells them apart.
            pub fn decrypt_batch_with_keys(batch: &mut [(&Self, Message<'_, Self>)]) -> Result<()> {
                Cipher::crypt_pairs(batch, true, |cipher: &Self| &cipher.0)
            }
        }

        impl<$($generics)*> Piecewise for $type {
            type Encryptor<'key> = Buffered<Sealer<'key>, 16>;

            fn encryptor(&self, nonce: &Nonce<Self>, associated_data: &[u8]) -> Result<Self::Encryptor<'_>> {
                let mut message = self.begin(nonce);
                message.update(associated_data);
                Ok(message.finish())
            }
        }
    )*};
}
impl_extras! {
    [] AsconAead128;
    [] Ascon128;
    [] Ascon128a;
    [] Ascon80pq;
    [T: TagSize] AsconAead128Truncated<T>;
    [T: TagSize] AsconAead128Masked<T>;
}
