#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(target_pointer_width = "16")]
compile_error!("aeadkit-colm does not support 16-bit targets: it is too large to be tested on one");

mod arm;
mod forms;
mod generic;
pub mod hazmat;
mod mode;
mod primitive;
mod segment_decryptor;
mod types;
mod wire;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Encryptor, Message, Piecewise, WithBackend};
pub use cipher;
pub use generic::ColmOver;
pub use segment_decryptor::{SegmentDecryptor, StreamError};
pub use types::{Colm, Colm0Short};

/// COLM with a tag after every 1920 bytes.
pub type Colm120 = Colm<120>;
/// COLM with a tag after every 1984 bytes.
pub type Colm124 = Colm<124>;
/// COLM with a tag after every 2032 bytes, as its designers recommend.
pub type Colm127 = Colm<127>;
