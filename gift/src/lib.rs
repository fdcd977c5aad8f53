#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod block_cipher;
mod cofb;
mod rounds;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{
    AeadBatch, Backend, Encryptor, Message, Piecewise, PiecewiseDecrypt, Verifier, WithBackend,
    hazmat,
};
pub use block_cipher::{Gift64, Gift128, Gift128b};
pub use cipher;
pub use cofb::types::GiftCofb;

/// What SUNDAE and LightMAC need. No part of it is stable: they pin this crate's exact version.
#[doc(hidden)]
pub mod internal {
    pub use crate::rounds::columns::Columns;
    pub use crate::rounds::lanes::{EncryptLanes, most_lanes, with_lanes};
    pub use crate::rounds::layout::Layout;
    pub use crate::rounds::schedule::GiftKey;
    pub use crate::rounds::single::{OneAtATime, State, prefers_columns};
    pub use crate::rounds::words::Scalar;
}
