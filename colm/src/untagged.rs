//! COLM without intermediate tags.
#![allow(deprecated)]

use crate::kernel::Next;
use crate::message::{Key, MAX_LEN};
use crate::sealer::Sealer;
use aead::array::Array;
use aead::consts::{U8, U16};
use aead::{Nonce, Result};
use aeadkit_common::internal::{Buffered, Io, Mode, Verdict};
use aeadkit_common::{Backend, Piecewise};

/// The known forgeries need 129 blocks.
const SHORT: u64 = 2048;

aeadkit_common::old_named_aead! {
    /// COLM0 as its designers define it. **Messages over 2048 bytes can be forged.**
    ///
    /// Given two encryptions of one long message under different nonces, anyone can mix their
    /// blocks into a third that verifies. This type exists for interoperation and study.
    #[deprecated(note = "COLM0 can be forged when a message exceeds 2048 bytes; use `Colm127` or `Colm0Short`")]
    Colm0(Untagged<MAX_LEN>), key: U16, nonce: U8, tag: U16;

    /// COLM0 for messages of up to 2048 bytes, which the known forgeries do not reach.
    ///
    /// It gives the same bytes as `Colm0`, and refuses longer messages in both directions.
    Colm0Short(Untagged<SHORT>), key: U16, nonce: U8, tag: U16;
}

#[derive(Clone)]
struct Untagged<const LIMIT: u64>(Key);

impl<const LIMIT: u64> Mode for Untagged<LIMIT> {
    type KeySize = U16;
    type NonceSize = U8;
    type TagSize = U16;
    const MAX_MESSAGE: u64 = LIMIT;
    const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self(Key::new(key, backend))
    }

    fn backend(&self) -> Backend {
        self.0.backend()
    }

    #[inline(always)]
    fn seal(&self, nonce: &Array<u8, U8>, ad: &[u8], io: Io<'_>) -> Array<u8, U16> {
        self.0.start(0, nonce, ad).seal(io, Next::End).into()
    }

    #[inline(always)]
    fn open(&self, nonce: &Array<u8, U8>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U16>) -> Verdict {
        self.0.start(0, nonce, ad).open(io, Next::End, &tag.0)
    }
}

impl Piecewise for Colm0 {
    type Encryptor<'key> = Buffered<Sealer<'key, MAX_LEN>, 16>;

    fn encryptor(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
    ) -> Result<Self::Encryptor<'_>> {
        Sealer::start(&self.0.0, 0, nonce, associated_data)
    }
}

impl Piecewise for Colm0Short {
    type Encryptor<'key> = Buffered<Sealer<'key, SHORT>, 16>;

    fn encryptor(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
    ) -> Result<Self::Encryptor<'_>> {
        Sealer::start(&self.0.0, 0, nonce, associated_data)
    }
}
