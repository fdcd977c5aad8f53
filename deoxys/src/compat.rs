//! The names of the `deoxys` crate, whose `Nonce` and `Tag` differ from those at our root.
//!
//! Once the package is renamed in `Cargo.toml`, write `use deoxys::compat::..` for `use deoxys::..`.

#[doc(no_inline)]
pub use crate::{DeoxysI128, DeoxysI256, DeoxysII128, DeoxysII256};
#[doc(no_inline)]
pub use ::aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, consts};

/// A nonce of `N` bytes: `U8` for Deoxys-I, and `U15` for Deoxys-II.
pub type Nonce<N> = aead::array::Array<u8, N>;

/// A tag of any of the four ciphers: 16 bytes.
pub type Tag = aead::array::Array<u8, consts::U16>;
