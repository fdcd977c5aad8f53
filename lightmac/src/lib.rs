#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod ciphers;
mod ctr;
mod mac;
mod passes;
mod state;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Message, WithBackend};
pub use cipher;
pub use digest::{self, Mac};
pub use mac::{LightMac, LightMacAes128, LightMacAes128S32, LightMacGift128, MessageTooLong};

use aead::consts::{U12, U16, U48};
use ciphers::{Aes128, Gift};
use ctr::CtrThenMac;

aeadkit_common::old_named_aead! {
    /// AES-128 in counter mode, then [`LightMacAes128`]. The composition is this project's own,
    /// for research; **a nonce must never repeat**.
    LightMacCtrAes128(CtrThenMac<Aes128>), key: U48, nonce: U12, tag: U16;

    /// `Gift128b` in counter mode, then [`LightMacGift128`]. The composition is this project's own,
    /// for research; **a nonce must never repeat**.
    LightMacCtrGift128(CtrThenMac<Gift>), key: U48, nonce: U12, tag: U16;
}
