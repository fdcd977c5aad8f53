//! The names that the crates `ascon-aead`, `ascon-aead128` and `ascon-hash` have for our types.

use crate::hash::AsconXofReader;
use crate::types::{AsconAead128, AsconAead128Truncated};
use aead::consts::U16;
use aead::{Key, Nonce, Tag};

/// A key of [`AsconAead128`]: 16 bytes.
pub type AsconAead128Key = Key<AsconAead128>;
/// A nonce of [`AsconAead128`]: 16 bytes.
pub type AsconAead128Nonce = Nonce<AsconAead128>;
/// A tag of [`AsconAead128`]: 16 bytes.
pub type AsconAead128Tag = Tag<AsconAead128>;

/// [`AsconAead128Truncated`], as `ascon-aead` calls it.
pub type TruncatedAsconAead128<T = U16> = AsconAead128Truncated<T>;
/// A key of [`AsconAead128Truncated`]: 16 bytes.
pub type TruncatedAsconAead128Key<T = U16> = Key<AsconAead128Truncated<T>>;
/// A nonce of [`AsconAead128Truncated`]: 16 bytes.
pub type TruncatedAsconAead128Nonce<T = U16> = Nonce<AsconAead128Truncated<T>>;
/// A tag of [`AsconAead128Truncated`]: `T` bytes.
pub type TruncatedAsconAead128Tag<T = U16> = Tag<AsconAead128Truncated<T>>;

/// [`AsconXofReader`], as `ascon-hash` calls it.
pub type AsconXof128Reader = AsconXofReader;
