#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod forms;
mod hash;
mod mac;
mod mode;
mod parameters;
mod primitive;

pub use aeadkit_common::{Backend, WithBackend};
#[doc(no_inline)]
pub use digest::{self, Digest, Key, KeyInit, Mac, common::KeySizeUser, consts};
pub use hash::{Blake2s, Blake2s256};
pub use mac::{Blake2sMac, Blake2sMac256};
pub use parameters::{OutputSize, Parameters};
