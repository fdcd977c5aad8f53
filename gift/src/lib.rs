#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod block_cipher;
mod cofb;
mod rounds;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Encryptor, Message, Piecewise, WithBackend};
pub use block_cipher::{Gift64, Gift128, Gift128b};
pub use cipher;

use aead::consts::U16;
use aeadkit_common::internal::{Buffered, check_lengths};
use cofb::{Cofb, Sealer};

/// What SUNDAE and LightMAC need. No part of it is stable: they pin this crate's exact version.
#[doc(hidden)]
pub mod internal {
    pub use crate::rounds::{Layout, Planes, Serial, SerialJob};

    /// A key of GIFT-128.
    pub type GiftKey = crate::rounds::Schedule<crate::rounds::Block128>;
}

aeadkit_common::old_named_aead! {
    /// GIFT-COFB. One pass; **a nonce must never repeat**.
    GiftCofb(Cofb), key: U16, nonce: U16, tag: U16;
}

impl Piecewise for GiftCofb {
    type Encryptor<'key> = Buffered<Sealer<'key>, 16>;

    fn encryptor(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
    ) -> aead::Result<Self::Encryptor<'_>> {
        check_lengths::<Cofb>(associated_data.len(), 0)?;
        Ok(Buffered::new(Sealer::new(&self.0, &nonce.0, associated_data)))
    }
}
