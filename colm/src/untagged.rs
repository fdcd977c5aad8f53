//! COLM without intermediate tags.

use crate::aes::Key;
use crate::message::Colm;
use aead::consts::{U8, U16};
use aeadkit_common::{impl_piecewise, named_aead};

/// The known forgeries need 129 blocks.
const SHORT: u64 = 2048;

named_aead! {
    /// COLM0 for messages of up to 2048 bytes, which the known forgeries do not reach.
    ///
    /// It gives the same bytes as [`Colm0`](crate::hazmat::Colm0), and refuses longer messages in both directions.
    Colm0Short(Colm<0, SHORT>), key: U16, nonce: U8, tag: U16, new: Key::new;
}
impl_piecewise!([] Colm0Short, Colm<0, SHORT>);
