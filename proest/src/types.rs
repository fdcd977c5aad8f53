//! The public AEADs.

use crate::forms::{Ape, Copa, Otr};
use crate::padded::{Padded, PaddedMode};
use crate::primitive::size::{P128, P256};
use aead::consts::{U16, U32, U48, U64, U96};
use aeadkit_common::define_aead;
use aeadkit_common::secret::building;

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
