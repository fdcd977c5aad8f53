#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

#[cfg(target_pointer_width = "16")]
compile_error!(
    "aeadkit-sundae does not support 16-bit targets: its batches give wrong bytes on AVR"
);

mod batch;
mod chain;
mod ciphers;
mod generic;
mod mode;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Message, WithBackend};
pub use cipher;
pub use generic::Sundae;
pub use mode::NonceSize;

use aead::consts::{U0, U8, U12, U16};
use ciphers::{Aes128, Gift};
use mode::Core;

aeadkit_common::old_named_aead! {
    /// SUNDAE-GIFT (v1.0) with no nonce: equal inputs give equal outputs.
    SundaeGift0(Core<Gift, U0>), key: U16, nonce: U0, tag: U16;

    /// SUNDAE-GIFT (v1.0) with a 64-bit nonce.
    SundaeGift64(Core<Gift, U8>), key: U16, nonce: U8, tag: U16;

    /// SUNDAE-GIFT (v1.0) with a 96-bit nonce, the designers' primary member.
    SundaeGift96(Core<Gift, U12>), key: U16, nonce: U12, tag: U16;

    /// SUNDAE-GIFT (v1.0) with a 128-bit nonce.
    SundaeGift128(Core<Gift, U16>), key: U16, nonce: U16, tag: U16;

    /// SUNDAE over AES-128 with no nonce: equal inputs give equal outputs.
    SundaeAes0(Core<Aes128, U0>), key: U16, nonce: U0, tag: U16;

    /// SUNDAE over AES-128 with a 64-bit nonce.
    SundaeAes64(Core<Aes128, U8>), key: U16, nonce: U8, tag: U16;

    /// SUNDAE over AES-128 with a 96-bit nonce.
    SundaeAes96(Core<Aes128, U12>), key: U16, nonce: U12, tag: U16;

    /// SUNDAE over AES-128 with a 128-bit nonce.
    SundaeAes128(Core<Aes128, U16>), key: U16, nonce: U16, tag: U16;
}
