//! The public ciphers.

use crate::alone::{self, Step};
use crate::format::{OldRate8, OldRate16, Standard};
use crate::key::Key;
use crate::lanes::lanes;
use crate::pieces::{AssociatedData, Progress};
use aead::array::{ArraySize, typenum::Unsigned};
use aead::consts::{U4, U5, U6, U7, U8, U9, U10, U11, U12, U13, U14, U15, U16, U20, U32};
use aead::{AeadCore, Nonce};
use aeadkit_common::Backend;
use aeadkit_common::internal::batch::Lanes;
use aeadkit_common::internal::mode::{Direction, HasBackend, Job, Mode, OnePass};
use aeadkit_common::internal::secret::building;
use aeadkit_common::{
    impl_aead, impl_keyed, impl_named, impl_piecewise, impl_piecewise_decrypt, named_aead,
};
use core::marker::PhantomData;

/// An impl for each format, where a generic one would be compiled in the user's crate.
macro_rules! modes {
    ($($format:ty)*) => {$(
        impl Mode for $format {
            type Key = Key;

            fn crypt(job: &mut Job<'_, Key>, direction: Direction) {
                alone::crypt::<Self>(job.key.backend(), job, direction);
            }

            fn lanes<'k>(backend: Backend) -> Option<&'k Lanes<Key>> {
                lanes::<Self>(backend)
            }
        }

        impl OnePass for $format {
            type Progress = Progress;

            fn start(job: &mut Job<'_, Key>) -> Progress {
                let mut progress = Self::begin(job.key, job.nonce);
                progress.take_header(job.key, &[], job.ad, Step::AssociatedRest);
                progress
            }
        }

        impl $format {
            fn begin(key: &Key, nonce: &[u8]) -> Progress {
                Progress::new::<Self>(key, nonce)
            }
        }
    )*};
}
modes!(Standard OldRate8 OldRate16);

const STANDARD_IV: u64 = 0x0000_1000_808c_0001;

named_aead! {
    /// Ascon-AEAD128 of NIST SP 800-232. **A nonce must never repeat**; random ones are fine.
    ///
    /// The key, the nonce and the tag have 16 bytes each. The output is the ciphertext, as long as the
    /// message, and then the tag.
    ///
    /// ```
    /// use aeadkit_ascon::aead::{Aead, Generate};
    /// use aeadkit_ascon::{AsconAead128, Key, KeyInit, Nonce};
    ///
    /// let cipher = AsconAead128::new(&Key::<AsconAead128>::generate());
    /// let nonce = Nonce::<AsconAead128>::generate();
    /// let sealed = cipher.encrypt(&nonce, &b"attack at dawn"[..])?;
    /// assert_eq!(sealed.len(), 14 + 16);
    /// assert_eq!(cipher.decrypt(&nonce, &sealed[..])?, b"attack at dawn");
    /// # Ok::<(), aeadkit_ascon::Error>(())
    /// ```
    AsconAead128(Standard), key: U16, nonce: U16, tag: U16, new: Key::new::<Standard, STANDARD_IV>;

    /// Ascon-128 of **v1.2**, for interoperation. It is not the NIST standard.
    Ascon128(OldRate8), key: U16, nonce: U16, tag: U16, new: Key::new::<OldRate8, 0x8040_0c06_0000_0000>;

    /// Ascon-128a of **v1.2**, for interoperation. It is not the NIST standard.
    Ascon128a(OldRate16), key: U16, nonce: U16, tag: U16, new: Key::new::<OldRate16, 0x8080_0c08_0000_0000>;

    /// Ascon-80pq of **v1.2**, for interoperation. It is not the NIST standard, and its key of
    /// 20 bytes only hinders a quantum search.
    Ascon80pq(OldRate8), key: U20, nonce: U16, tag: U16, new: Key::new::<OldRate8, 0xa040_0c06_0000_0000>;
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
pub struct AsconAead128Truncated<T: TagSize>(Key, PhantomData<T>);

/// [`AsconAead128`] with nonce masking, and a tag of `T` bytes as in [`AsconAead128Truncated`].
///
/// The key is the cipher's 16 bytes, then 16 that are XORed into every nonce. That keeps 128-bit
/// strength when many keys are attacked at once. It does not give 256 bits, and it gives up key
/// commitment and security under related keys.
#[derive(Clone)]
pub struct AsconAead128Masked<T: TagSize = U16>(Key, PhantomData<T>);

macro_rules! with_any_tag_size {
    ($($name:ident, key: $key_size:ty;)*) => {$(
        impl_named!([T: TagSize] $name<T>, "{}<U{}>", stringify!($name), T::USIZE);
        impl_aead!([T: TagSize] $name<T>, Standard, nonce: U16, tag: T);
        impl_keyed!([T: TagSize] $name<T>, key: $key_size,
            new: |key, backend| Self(Key::new::<Standard, STANDARD_IV>(key, backend), PhantomData));
    )*};
}
with_any_tag_size! {
    AsconAead128Truncated, key: U16;
    AsconAead128Masked, key: U32;
}

/// What Ascon offers beyond the traits of every cipher.
macro_rules! impl_extras {
    ($([$($generics:tt)*] $type:ty: $format:ty;)*) => {$(
        impl_piecewise!([$($generics)*] $type, $format);
        impl_piecewise_decrypt!([$($generics)*] $type, $format);

        impl<$($generics)*> $type {
            /// Starts to encrypt a message whose associated data arrives in pieces.
            pub fn begin(&self, nonce: &Nonce<Self>) -> AssociatedData<'_> {
                let tag_len = <Self as AeadCore>::TagSize::USIZE;
                building(|| AssociatedData::new(&self.0, <$format>::begin(&self.0, nonce), tag_len))
            }
        }
    )*};
}
impl_extras! {
    [] AsconAead128: Standard;
    [] Ascon128: OldRate8;
    [] Ascon128a: OldRate16;
    [] Ascon80pq: OldRate8;
    [T: TagSize] AsconAead128Truncated<T>: Standard;
    [T: TagSize] AsconAead128Masked<T>: Standard;
}
