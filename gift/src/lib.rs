#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod block_cipher;
mod forms;
mod mode;
mod primitive;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{
    AeadBatch, Backend, Encryptor, Message, Piecewise, PiecewiseDecrypt, Verifier, WithBackend,
    hazmat,
};
pub use block_cipher::{Gift64, Gift128, Gift128b};
pub use cipher;

use aead::consts::U16;
use forms::Cofb;
use primitive::schedule::GiftKey;

aeadkit_common::define_aead! {
    traits: [AeadBatch, Piecewise, PiecewiseDecrypt];

    /// GIFT-COFB. One pass; **a nonce must never repeat**.
    pub struct GiftCofb { mode: Cofb, nonce: U16, tag: U16, key: U16, new: GiftKey::new }
}

/// What SUNDAE and LightMAC need. No part of it is stable: they pin this crate's exact version.
#[doc(hidden)]
pub mod internal {
    pub use crate::forms::{prefers_columns, with_lanes};
    pub use crate::primitive::columns::Columns;
    pub use crate::primitive::lanes::{EncryptLanes, most_lanes};
    pub use crate::primitive::layout::Layout;
    pub use crate::primitive::schedule::GiftKey;
    pub use crate::primitive::single::{OneAtATime, State};
    pub use crate::primitive::words::Scalar;
}
