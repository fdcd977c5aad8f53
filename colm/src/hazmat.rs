//! COLM0, which **can be forged**. It is here to open data that exists, and for study.

use crate::forms::OneMessage;
use crate::forms::steps::MAX_LEN;
use crate::primitive::key::Key;
use aead::consts::{U8, U16};
use aeadkit_common::define_aead;

define_aead! {
    traits: [AeadBatch, Piecewise];

    /// COLM0 as its designers define it. **Messages over 2048 bytes can be forged.**
    ///
    /// Given two encryptions of one long message under different nonces, anyone can mix their
    /// blocks into a third that verifies. For new data use [`Colm127`](crate::Colm127) or
    /// [`Colm0Short`](crate::Colm0Short).
    ///
    /// It is not at the crate's root:
    ///
    /// ```compile_fail,E0432
    /// use aeadkit_colm::Colm0;
    /// ```
    pub struct Colm0 { mode: OneMessage<0, MAX_LEN>, nonce: U8, tag: U16, key: U16, new: Key::new }
}
