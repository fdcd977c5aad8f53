//! COLM0, which **can be forged**. It is here to open data that exists, and for study.

use crate::aes::Key;
use crate::message::{Colm, MAX_LEN};
use aead::consts::{U8, U16};
use aeadkit_common::{impl_piecewise, named_aead};

named_aead! {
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
    Colm0(Colm<0, MAX_LEN>), key: U16, nonce: U8, tag: U16, new: Key::new;
}
impl_piecewise!([] Colm0, Colm<0, MAX_LEN>);
