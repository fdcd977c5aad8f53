#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod arm;
mod block_cipher;
pub mod compat;
mod forms;
mod generic;
mod mode;
mod primitive;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{
    AeadBatch, Backend, Encryptor, Message, Piecewise, PiecewiseDecrypt, Verifier, WithBackend,
    hazmat,
};
pub use block_cipher::{DeoxysBc256, DeoxysBc384, Skinny128_256, Skinny128_384};
pub use cipher;
pub use generic::DeoxysIIOver;

use aead::consts::{U8, U15, U16, U32};
use aeadkit_common::define_aead;
use forms::kernels::{DeoxysI, DeoxysII, DeoxysIISkinny, bc_key};
use primitive::skinny;

define_aead! {
    traits: [AeadBatch, Piecewise, PiecewiseDecrypt];

    /// Deoxys-I (v1.43) with a 128-bit key. One pass; **a nonce must never repeat**, and 8 bytes
    /// are too few to pick at random.
    pub struct DeoxysI128 { mode: DeoxysI, nonce: U8, tag: U16, inline_if: not(debug_assertions), key: U16, new: bc_key }

    /// Deoxys-I (v1.43) with a 256-bit key. One pass; **a nonce must never repeat**, and 8 bytes
    /// are too few to pick at random.
    pub struct DeoxysI256 { mode: DeoxysI, nonce: U8, tag: U16, inline_if: not(debug_assertions), key: U32, new: bc_key }
}

define_aead! {
    traits: [AeadBatch, PiecewiseDecrypt];

    /// Deoxys-II (v1.43) with a 128-bit key. Random nonces are fine, and a repeated one reveals
    /// only whether the whole input was repeated.
    ///
    /// The key has 16 bytes, the nonce 15 and the tag 16. The output is the ciphertext, as long as the
    /// message, and then the tag.
    ///
    /// ```
    /// use aeadkit_deoxys::aead::{Aead, Generate};
    /// use aeadkit_deoxys::{DeoxysII128, Key, KeyInit, Nonce};
    ///
    /// let cipher = DeoxysII128::new(&Key::<DeoxysII128>::generate());
    /// let nonce = Nonce::<DeoxysII128>::generate();
    /// let sealed = cipher.encrypt(&nonce, &b"attack at dawn"[..])?;
    /// assert_eq!(sealed.len(), 14 + 16);
    /// assert_eq!(cipher.decrypt(&nonce, &sealed[..])?, b"attack at dawn");
    /// # Ok::<(), aeadkit_deoxys::Error>(())
    /// ```
    pub struct DeoxysII128 { mode: DeoxysII, nonce: U15, tag: U16, key: U16, new: bc_key }

    /// Deoxys-II (v1.43) with a 256-bit key. Random nonces are fine, and a repeated one reveals
    /// only whether the whole input was repeated.
    ///
    /// The key has 32 bytes, the nonce 15 and the tag 16. The output is the ciphertext, as long as the
    /// message, and then the tag.
    ///
    /// ```
    /// use aeadkit_deoxys::aead::{Aead, Generate};
    /// use aeadkit_deoxys::{DeoxysII256, Key, KeyInit, Nonce};
    ///
    /// let cipher = DeoxysII256::new(&Key::<DeoxysII256>::generate());
    /// let nonce = Nonce::<DeoxysII256>::generate();
    /// let sealed = cipher.encrypt(&nonce, &b"attack at dawn"[..])?;
    /// assert_eq!(sealed.len(), 14 + 16);
    /// assert_eq!(cipher.decrypt(&nonce, &sealed[..])?, b"attack at dawn");
    /// # Ok::<(), aeadkit_deoxys::Error>(())
    /// ```
    pub struct DeoxysII256 { mode: DeoxysII, nonce: U15, tag: U16, key: U32, new: bc_key }
}

define_aead! {
    traits: [AeadBatch];

    /// The Deoxys-II mode over [`Skinny128_256`], for research. **No outside implementation or
    /// vector confirms this combination**, nobody has analysed it, and it interoperates with nothing.
    pub struct DeoxysII128Skinny { mode: DeoxysIISkinny, nonce: U15, tag: U16, inline_if: not(debug_assertions), key: U16, new: skinny::Schedule::new }
}
