//! The public ciphers.

use crate::primitive::{Key, OldRate8, OldRate16, Standard};
use aead::array::ArraySize;
use aead::consts::{U4, U5, U6, U7, U8, U9, U10, U11, U12, U13, U14, U15, U16, U20, U32};
use aeadkit_common::define_aead;
use core::marker::PhantomData;

const STANDARD_IV: u64 = 0x0000_1000_808c_0001;

define_aead! {
    traits: [AeadBatch, Piecewise, PiecewiseDecrypt];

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
    pub struct AsconAead128 { mode: Standard, nonce: U16, tag: U16, key: U16, new: Key::new::<Standard, STANDARD_IV> }

    /// Ascon-128 of **v1.2**, for interoperation. It is not the NIST standard.
    pub struct Ascon128 { mode: OldRate8, nonce: U16, tag: U16, key: U16, new: Key::new::<OldRate8, 0x8040_0c06_0000_0000> }

    /// Ascon-128a of **v1.2**, for interoperation. It is not the NIST standard.
    pub struct Ascon128a { mode: OldRate16, nonce: U16, tag: U16, key: U16, new: Key::new::<OldRate16, 0x8080_0c08_0000_0000> }

    /// Ascon-80pq of **v1.2**, for interoperation. It is not the NIST standard, and its key of
    /// 20 bytes only hinders a quantum search.
    pub struct Ascon80pq { mode: OldRate8, nonce: U16, tag: U16, key: U20, new: Key::new::<OldRate8, 0xa040_0c06_0000_0000> }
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
pub struct AsconAead128Truncated<T: TagSize>(Key, PhantomData<T>);

/// [`AsconAead128`] with nonce masking, and a tag of `T` bytes as in [`AsconAead128Truncated`].
///
/// The key is the cipher's 16 bytes, then 16 that are XORed into every nonce. That keeps 128-bit
/// strength when many keys are attacked at once. It does not give 256 bits, and it gives up key
/// commitment and security under related keys.
pub struct AsconAead128Masked<T: TagSize = U16>(Key, PhantomData<T>);

define_aead! {
    traits: [AeadBatch, Piecewise, PiecewiseDecrypt];

    impl[T: TagSize] AsconAead128Truncated<T> {
        mode: Standard, nonce: U16, tag: T, key: U16,
        new: |key, backend| Self(Key::new::<Standard, STANDARD_IV>(key, backend), PhantomData),
        name: ("AsconAead128Truncated<U{}>", T::USIZE),
    }

    impl[T: TagSize] AsconAead128Masked<T> {
        mode: Standard, nonce: U16, tag: T, key: U32,
        new: |key, backend| Self(Key::new::<Standard, STANDARD_IV>(key, backend), PhantomData),
        name: ("AsconAead128Masked<U{}>", T::USIZE),
    }
}
