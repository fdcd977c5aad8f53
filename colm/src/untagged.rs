//! COLM without intermediate tags.

use crate::aes::Key;
use crate::message::Colm;
use aead::consts::{U8, U16};
use aeadkit_common::define_aead;

/// The known forgeries need 129 blocks.
const SHORT: u64 = 2048;

define_aead! {
    traits: [AeadBatch, Piecewise];

    /// COLM0 for messages of up to 2048 bytes, which the known forgeries do not reach.
    ///
    /// It gives the same bytes as [`Colm0`](crate::hazmat::Colm0), and refuses longer messages in both directions.
    pub struct Colm0Short { mode: Colm<0, SHORT>, nonce: U8, tag: U16, key: U16, new: Key::new }
}
