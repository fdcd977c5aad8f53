//! COLM without intermediate tags.
#![allow(deprecated)]

use crate::aes::Key;
use crate::message::{Colm, MAX_LEN};
use aead::consts::{U8, U16};
use aeadkit_common::{impl_piecewise, named_aead};

/// The known forgeries need 129 blocks.
const SHORT: u64 = 2048;

named_aead! {
    /// COLM0 as its designers define it. **Messages over 2048 bytes can be forged.**
    ///
    /// Given two encryptions of one long message under different nonces, anyone can mix their
    /// blocks into a third that verifies. This type exists for interoperation and study.
    #[deprecated(note = "COLM0 can be forged when a message exceeds 2048 bytes; use `Colm127` or `Colm0Short`")]
    Colm0(Colm<0, MAX_LEN>), key: U16, nonce: U8, tag: U16, new: Key::new;

    /// COLM0 for messages of up to 2048 bytes, which the known forgeries do not reach.
    ///
    /// It gives the same bytes as `Colm0`, and refuses longer messages in both directions.
    Colm0Short(Colm<0, SHORT>), key: U16, nonce: U8, tag: U16, new: Key::new;
}
impl_piecewise!([] Colm0, Colm<0, MAX_LEN>);
impl_piecewise!([] Colm0Short, Colm<0, SHORT>);
