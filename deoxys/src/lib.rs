#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

#[cfg(target_pointer_width = "16")]
compile_error!("aeadkit-deoxys does not support 16-bit targets: it gives wrong bytes on AVR");

mod bc;
mod block_cipher;
mod deoxys_i;
mod deoxys_ii;
mod skinny;
#[cfg(test)]
mod tests;
mod tweakable;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Encryptor, Message, Piecewise, WithBackend};
pub use block_cipher::{DeoxysBc256, DeoxysBc384};
pub use cipher;
pub use skinny::{Skinny128_256, Skinny128_384};

use aead::consts::{U8, U15, U16, U32};
use aeadkit_common::internal::Buffered;
use deoxys_i::{DeoxysI, Sealer};
use deoxys_ii::DeoxysII;
use skinny::DeoxysIISkinny;

aeadkit_common::old_named_aead! {
    /// Deoxys-I (v1.43) with a 128-bit key. One pass; **a nonce must never repeat**, and 8 bytes
    /// are too few to pick at random.
    DeoxysI128(DeoxysI<U16>), key: U16, nonce: U8, tag: U16;

    /// Deoxys-I (v1.43) with a 256-bit key. One pass; **a nonce must never repeat**, and 8 bytes
    /// are too few to pick at random.
    DeoxysI256(DeoxysI<U32>), key: U32, nonce: U8, tag: U16;

    /// Deoxys-II (v1.43) with a 128-bit key. Random nonces are fine, and a repeated one reveals
    /// only whether the whole input was repeated.
    DeoxysII128(DeoxysII<U16>), key: U16, nonce: U15, tag: U16;

    /// Deoxys-II (v1.43) with a 256-bit key. Random nonces are fine, and a repeated one reveals
    /// only whether the whole input was repeated.
    DeoxysII256(DeoxysII<U32>), key: U32, nonce: U15, tag: U16;

    /// The Deoxys-II mode over [`Skinny128_256`], for research. **No outside implementation or
    /// vector confirms this combination**, nobody has analysed it, and it interoperates with nothing.
    DeoxysII128Skinny(DeoxysIISkinny), key: U16, nonce: U15, tag: U16;
}

macro_rules! impl_piecewise {
    ($($name:ident)*) => {$(
        impl Piecewise for $name {
            type Encryptor<'key> = Buffered<Sealer<'key>, 16>;

            fn encryptor(&self, nonce: &Nonce<Self>, associated_data: &[u8]) -> aead::Result<Self::Encryptor<'_>> {
                Ok(Buffered::new(self.0.sealer(nonce, associated_data)))
            }
        }
    )*};
}
impl_piecewise!(DeoxysI128 DeoxysI256);
