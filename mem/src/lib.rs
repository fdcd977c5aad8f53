#![no_std]
#![cfg_attr(not(target_arch = "arm"), forbid(unsafe_code))]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod block_cipher;
mod cipher;
mod mro;
mod mrs;
mod opp;
mod permutation;
mod window;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Encryptor, Message, Piecewise, WithBackend};
pub use block_cipher::{Mem4, Mem6, Tweak};

use aead::consts::{U16, U32};
use aeadkit_common::internal::Buffered;
use opp::{Opp, Sealer};
use {mro::Mro, mrs::Mrs};

aeadkit_common::old_named_aead! {
    /// OPP (as repaired in 2018) with 4 rounds. One pass; **a nonce must never repeat**.
    Opp4(Opp<4>), key: U32, nonce: U16, tag: U32;

    /// OPP (as repaired in 2018) with 6 rounds. One pass; **a nonce must never repeat**.
    Opp6(Opp<6>), key: U32, nonce: U16, tag: U32;

    /// MRO with 4 rounds. Two parallel passes; a repeated nonce reveals only whether the whole
    /// input was repeated.
    Mro4(Mro<4>), key: U32, nonce: U16, tag: U32;

    /// MRO with 6 rounds. Two parallel passes; a repeated nonce reveals only whether the whole
    /// input was repeated.
    Mro6(Mro<6>), key: U32, nonce: U16, tag: U32;

    /// MRS with 4 rounds. Two serial passes; a repeated nonce reveals only whether the whole input
    /// was repeated.
    Mrs4(Mrs<4>), key: U32, nonce: U16, tag: U32;

    /// MRS with 6 rounds. Two serial passes; a repeated nonce reveals only whether the whole input
    /// was repeated.
    Mrs6(Mrs<6>), key: U32, nonce: U16, tag: U32;
}

macro_rules! impl_piecewise {
    ($($name:ident)*) => {$(
        impl Piecewise for $name {
            type Encryptor<'key> = Buffered<Sealer<'key>, 128>;

            fn encryptor(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
            ) -> aead::Result<Self::Encryptor<'_>> {
                Ok(Buffered::new(self.0.sealer(&nonce.0, associated_data)))
            }
        }
    )*};
}
impl_piecewise!(Opp4 Opp6);
