#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod forms;
mod mac;
mod mode;
mod types;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Message, WithBackend};
pub use cipher;
pub use digest::{self, Mac};
pub use mac::{LightMac, LightMacAes128, LightMacAes128S32, LightMacGift128, MessageTooLong};
pub use types::{LightMacCtrAes128, LightMacCtrGift128};
