#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod alone;
mod ciphers;
mod generic;
mod lanes;
mod mode;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Message, WithBackend};
pub use cipher;
pub use generic::{NonceSize, Sundae};

use aead::consts::{U0, U8, U12, U16};
use ciphers::{aes::OverAes, gift::OverGift};

aeadkit_common::named_aead! {
    /// SUNDAE-GIFT (v1.0) with no nonce: equal inputs give equal outputs.
    SundaeGift0(OverGift), key: U16, nonce: U0, tag: U16, new: OverGift::key::<0>;

    /// SUNDAE-GIFT (v1.0) with a 64-bit nonce.
    SundaeGift64(OverGift), key: U16, nonce: U8, tag: U16, new: OverGift::key::<8>;

    /// SUNDAE-GIFT (v1.0) with a 96-bit nonce, the designers' primary member.
    SundaeGift96(OverGift), key: U16, nonce: U12, tag: U16, new: OverGift::key::<12>;

    /// SUNDAE-GIFT (v1.0) with a 128-bit nonce.
    SundaeGift128(OverGift), key: U16, nonce: U16, tag: U16, new: OverGift::key::<16>;

    /// SUNDAE over AES-128 with no nonce: equal inputs give equal outputs.
    SundaeAes0(OverAes), key: U16, nonce: U0, tag: U16, new: OverAes::key::<0>;

    /// SUNDAE over AES-128 with a 64-bit nonce.
    SundaeAes64(OverAes), key: U16, nonce: U8, tag: U16, new: OverAes::key::<8>;

    /// SUNDAE over AES-128 with a 96-bit nonce.
    SundaeAes96(OverAes), key: U16, nonce: U12, tag: U16, new: OverAes::key::<12>;

    /// SUNDAE over AES-128 with a 128-bit nonce.
    SundaeAes128(OverAes), key: U16, nonce: U16, tag: U16, new: OverAes::key::<16>;
}
