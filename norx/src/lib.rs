#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod arm;
mod forms;
mod mode;
mod primitive;
mod types;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{
    AeadBatch, Backend, Encryptor, Message, Piecewise, PiecewiseDecrypt, Verifier, WithBackend,
    hazmat,
};
pub use types::*;
