#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod forms;
mod generic;
mod mode;
mod primitive;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Message, WithBackend};
pub use cipher;
pub use generic::{NonceSize, Sundae};

use aead::consts::{U0, U8, U12, U16};
use forms::{OverAes, OverGift};

aeadkit_common::define_aead! {
    traits: [AeadBatch];

    /// SUNDAE-GIFT (v1.0) with no nonce: equal inputs give equal outputs.
    pub struct SundaeGift0 { mode: OverGift, nonce: U0, tag: U16, key: U16, new: OverGift::key::<0> }

    /// SUNDAE-GIFT (v1.0) with a 64-bit nonce.
    pub struct SundaeGift64 { mode: OverGift, nonce: U8, tag: U16, key: U16, new: OverGift::key::<8> }

    /// SUNDAE-GIFT (v1.0) with a 96-bit nonce, the designers' primary member.
    pub struct SundaeGift96 { mode: OverGift, nonce: U12, tag: U16, key: U16, new: OverGift::key::<12> }

    /// SUNDAE-GIFT (v1.0) with a 128-bit nonce.
    pub struct SundaeGift128 { mode: OverGift, nonce: U16, tag: U16, key: U16, new: OverGift::key::<16> }

    /// SUNDAE over AES-128 with no nonce: equal inputs give equal outputs.
    pub struct SundaeAes0 { mode: OverAes, nonce: U0, tag: U16, key: U16, new: OverAes::key::<0> }

    /// SUNDAE over AES-128 with a 64-bit nonce.
    pub struct SundaeAes64 { mode: OverAes, nonce: U8, tag: U16, key: U16, new: OverAes::key::<8> }

    /// SUNDAE over AES-128 with a 96-bit nonce.
    pub struct SundaeAes96 { mode: OverAes, nonce: U12, tag: U16, key: U16, new: OverAes::key::<12> }

    /// SUNDAE over AES-128 with a 128-bit nonce.
    pub struct SundaeAes128 { mode: OverAes, nonce: U16, tag: U16, key: U16, new: OverAes::key::<16> }
}
