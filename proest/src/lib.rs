#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod ape;
mod batch;
mod block;
mod blocks;
mod copa;
mod even_mansour;
mod keyed;
mod otr;
mod padded;
mod permutation;
mod run;
mod size;
mod state;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{Backend, WithBackend};
pub use permutation::{Proest128, Proest256};

use aead::consts::{U16, U32, U48, U64, U96};
use aeadkit_common::define_aead;
use aeadkit_common::secret::building;
use keyed::{Ape, Copa, Otr};
use padded::{Padded, PaddedMode};
use size::{P128, P256};

/// COPA over Prøst-128. A repeated nonce reveals which leading blocks two messages share.
///
/// `TagSize` is the most that a message can grow: see the [crate's page](crate).
pub struct Proest128Copa(Copa<P128>);

/// COPA over Prøst-256. A repeated nonce reveals which leading blocks two messages share.
///
/// `TagSize` is the most that a message can grow: see the [crate's page](crate).
pub struct Proest256Copa(Copa<P256>);

/// OTR over Prøst-128. **A nonce must never repeat, and keys must be independent.**
///
/// `TagSize` is the most that a message can grow: see the [crate's page](crate).
pub struct Proest128Otr(Otr<P128>);

/// OTR over Prøst-256. **A nonce must never repeat, and keys must be independent.**
///
/// `TagSize` is the most that a message can grow: see the [crate's page](crate).
pub struct Proest256Otr(Otr<P256>);

/// APE over Prøst-128, with **only 64 bits of security**. A repeated nonce reveals which
/// leading blocks two messages share.
///
/// `TagSize` is the most that a message can grow: see the [crate's page](crate).
pub struct Proest128Ape(Ape<P128>);

/// APE over Prøst-256. A repeated nonce reveals which leading blocks two messages share.
///
/// `TagSize` is the most that a message can grow: see the [crate's page](crate).
pub struct Proest256Ape(Ape<P256>);

// `building` must enclose `Self(..)`, because moving the key into that wrapper leaves a copy on the stack.
define_aead! {
    traits: [];

    impl[] Proest128Copa {
        mode: Padded<Copa<P128>>, nonce: U16, tag: U48, key: U32,
        new: |key, backend| building(|| Self(PaddedMode::new(key, backend))), name: ("Proest128Copa")
    }

    impl[] Proest256Copa {
        mode: Padded<Copa<P256>>, nonce: U32, tag: U96, key: U64,
        new: |key, backend| building(|| Self(PaddedMode::new(key, backend))), name: ("Proest256Copa")
    }

    impl[] Proest128Otr {
        mode: Padded<Otr<P128>>, nonce: U16, tag: U48, key: U32,
        new: |key, backend| building(|| Self(PaddedMode::new(key, backend))), name: ("Proest128Otr")
    }

    impl[] Proest256Otr {
        mode: Padded<Otr<P256>>, nonce: U32, tag: U96, key: U64,
        new: |key, backend| building(|| Self(PaddedMode::new(key, backend))), name: ("Proest256Otr")
    }

    impl[] Proest128Ape {
        mode: Padded<Ape<P128>>, nonce: U32, tag: U32, key: U16,
        new: |key, backend| building(|| Self(PaddedMode::new(key, backend))), name: ("Proest128Ape")
    }

    impl[] Proest256Ape {
        mode: Padded<Ape<P256>>, nonce: U64, tag: U64, key: U32,
        new: |key, backend| building(|| Self(PaddedMode::new(key, backend))), name: ("Proest256Ape")
    }
}
