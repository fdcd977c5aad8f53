#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod bare;
mod forms;
mod mode;
mod padded;
mod primitive;
mod types;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{Backend, WithBackend};
pub use bare::{Proest128, Proest256};
pub use types::*;
