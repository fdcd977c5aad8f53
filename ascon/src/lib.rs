#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod aliases;
mod arm;
mod forms;
mod hash;
mod keyed;
mod mode;
mod permutation;
mod pieces;
mod primitive;
mod saved;
mod types;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{
    AeadBatch, Backend, Encryptor, Message, Piecewise, PiecewiseDecrypt, Verifier, WithBackend,
    hazmat,
};
pub use aliases::*;
#[doc(no_inline)]
pub use digest::{self, Digest, ExtendableOutput, Mac, Reset, Update, XofReader};
pub use hash::{AsconCxof128, AsconHash256, AsconXof128, AsconXofReader};
pub use keyed::{AsconMac, AsconPrf, AsconPrfReader};
pub use permutation::AsconP;
pub use pieces::AssociatedData;
pub use types::{
    Ascon80pq, Ascon128, Ascon128a, AsconAead128, AsconAead128Masked, AsconAead128Truncated,
    TagSize,
};
