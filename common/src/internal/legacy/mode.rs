//! The checks around a mode that expands a message by a fixed tag.

use super::batch::{open_each, seal_each};
use super::grow;
use crate::internal::{Io, Verdict, release};
use crate::{Backend, SizedMessage};
use aead::array::{Array, ArraySize, typenum::Unsigned};
use aead::{Buffer, Error, Result, TagPosition};

/// The core of an AEAD whose ciphertext is as long as its message. `impl_aead!` does the rest.
///
/// The methods that take data see only lengths within the limits. Mark `seal` and `open`
/// `#[inline(always)]`, so that their arguments reach the kernel without a copy through memory.
pub trait Mode: Sized {
    /// The size of a key.
    type KeySize: ArraySize;
    /// The size of a nonce.
    type NonceSize: ArraySize;
    /// The size of a tag.
    type TagSize: ArraySize;

    /// Where the tag goes on the wire.
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
    /// The longest message, in bytes.
    const MAX_MESSAGE: u64 = u64::MAX;
    /// The longest associated data, in bytes.
    const MAX_ASSOCIATED_DATA: u64 = u64::MAX;

    /// Sets up a key.
    fn new(key: &Array<u8, Self::KeySize>, backend: Backend) -> Self;

    /// The back end given to `new`.
    fn backend(&self) -> Backend;

    /// Encrypts, and returns the tag.
    fn seal(
        &self,
        nonce: &Array<u8, Self::NonceSize>,
        ad: &[u8],
        io: Io<'_>,
    ) -> Array<u8, Self::TagSize>;

    /// Decrypts, and compares the tag. The caller releases or zeroes the output.
    fn open(
        &self,
        nonce: &Array<u8, Self::NonceSize>,
        ad: &[u8],
        io: Io<'_>,
        tag: &Array<u8, Self::TagSize>,
    ) -> Verdict;

    /// Encrypts each message and sets its tag.
    fn seal_many(&self, messages: &mut [SizedMessage<'_, Self::NonceSize, Self::TagSize>]) {
        seal_each(self, messages);
    }

    /// Decrypts each message and passes it to `conclude`.
    fn open_many(&self, messages: &mut [SizedMessage<'_, Self::NonceSize, Self::TagSize>]) {
        open_each(self, messages);
    }
}

/// The one length check, for both directions.
#[inline]
pub fn check_lengths<M: Mode>(ad_len: usize, message_len: usize) -> Result<()> {
    let fits = ad_len as u64 <= M::MAX_ASSOCIATED_DATA && message_len as u64 <= M::MAX_MESSAGE;
    if fits { Ok(()) } else { Err(Error) }
}

/// `AeadInOut::encrypt_inout_detached`.
#[inline(always)]
pub fn seal_detached<M: Mode>(
    mode: &M,
    nonce: &Array<u8, M::NonceSize>,
    ad: &[u8],
    io: Io<'_>,
) -> Result<Array<u8, M::TagSize>> {
    check_lengths::<M>(ad.len(), io.len())?;
    Ok(mode.seal(nonce, ad, io))
}

/// `AeadInOut::decrypt_inout_detached`.
#[inline(always)]
pub fn open_detached<M: Mode>(
    mode: &M,
    nonce: &Array<u8, M::NonceSize>,
    ad: &[u8],
    mut io: Io<'_>,
    tag: &Array<u8, M::TagSize>,
) -> Result<()> {
    check_lengths::<M>(ad.len(), io.len())?;
    let verdict = mode.open(nonce, ad, io.reborrow(), tag);
    release(verdict, io.output())
}

/// `AeadInOut::encrypt_in_place`. It grows the buffer first, so a full one keeps its message.
#[inline]
pub fn seal_in_place<M: Mode>(
    mode: &M,
    nonce: &Array<u8, M::NonceSize>,
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let (len, tag_len) = (buffer.len(), M::TagSize::USIZE);
    check_lengths::<M>(ad.len(), len)?;
    grow(buffer, tag_len)?;
    let wire = buffer.as_mut();
    let (body, tag) = match M::TAG_POSITION {
        TagPosition::Postfix => wire.split_at_mut(len),
        TagPosition::Prefix => {
            wire.copy_within(..len, tag_len);
            let (tag, body) = wire.split_at_mut(tag_len);
            (body, tag)
        }
    };
    tag.copy_from_slice(&mode.seal(nonce, ad, body.into()));
    Ok(())
}

/// `AeadInOut::decrypt_in_place`. A failed verification zeroes the tag's bytes too.
#[inline]
pub fn open_in_place<M: Mode>(
    mode: &M,
    nonce: &Array<u8, M::NonceSize>,
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let (wire, tag_len) = (buffer.as_mut(), M::TagSize::USIZE);
    let len = wire.len().checked_sub(tag_len).ok_or(Error)?;
    check_lengths::<M>(ad.len(), len)?;
    let (body_at, tag_at) = match M::TAG_POSITION {
        TagPosition::Postfix => (0, len),
        TagPosition::Prefix => (tag_len, 0),
    };
    let mut tag = Array::default();
    tag.copy_from_slice(&wire[tag_at..][..tag_len]);
    let verdict = mode.open(nonce, ad, (&mut wire[body_at..][..len]).into(), &tag);
    release(verdict, wire)?;
    if body_at > 0 {
        wire.copy_within(body_at.., 0);
        // The move leaves a copy of the plaintext's end where the caller cannot wipe it.
        wire[len..].fill(0);
    }
    buffer.truncate(len);
    Ok(())
}
