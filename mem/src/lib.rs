#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod arm;
mod block_cipher;
mod forms;
mod mode;
mod primitive;
mod types;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Encryptor, Message, Piecewise, WithBackend};
pub use block_cipher::{Mem4, Mem6, Tweak};
pub use types::{Mro4, Mro6, Mrs4, Mrs6, Opp4, Opp6};
