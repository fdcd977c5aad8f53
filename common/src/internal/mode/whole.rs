//! `AeadInOut` for a [`Mode`] with tags of `T` bytes: one whole message at a time.

use super::{Direction, Io, Job, Mode, Tag};
use crate::internal::secret::{Verdict, release};
use aead::array::{Array, ArraySize};
use aead::{Buffer, Error, Result, TagPosition};

/// The one length check, for both directions.
#[inline]
pub fn check_lengths<M: Mode>(ad_len: usize, message_len: usize) -> Result<()> {
    // No slice is longer than `isize::MAX`.
    let fits = |len: usize, limit: u64| limit >= isize::MAX as u64 || len as u64 <= limit;
    if fits(ad_len, M::MAX_ASSOCIATED_DATA) && fits(message_len, M::MAX_MESSAGE) {
        Ok(())
    } else {
        Err(Error)
    }
}

/// Appends `extra` zeros, or leaves the buffer as it was.
pub fn grow(buffer: &mut dyn Buffer, extra: usize) -> Result<()> {
    static ZEROS: [u8; 256] = [0; 256];
    let len = buffer.len();
    let target = len.checked_add(extra).ok_or(Error)?;
    for start in (len..target).step_by(ZEROS.len()) {
        if buffer.extend_from_slice(&ZEROS[..ZEROS.len().min(target - start)]).is_err() {
            buffer.truncate(len);
            return Err(Error);
        }
    }
    Ok(())
}

/// `AeadInOut::encrypt_inout_detached`.
#[inline(always)]
pub fn seal_detached<M: Mode, T: ArraySize>(
    key: &M::Key,
    nonce: &[u8],
    ad: &[u8],
    io: Io<'_>,
) -> Result<Array<u8, T>> {
    check_lengths::<M>(ad.len(), io.len())?;
    let mut tag = Tag::default();
    M::crypt(&mut Job { key, nonce, ad, io, tag: &mut tag }, Direction::Encrypt);
    Ok(Array::<u8, T>::slice_as_chunks(&tag).0[0].clone())
}

/// Decrypts, and compares the tags. The caller must `release` the output.
#[inline(always)]
fn open<M: Mode>(key: &M::Key, nonce: &[u8], ad: &[u8], io: Io<'_>, received: &[u8]) -> Verdict {
    let mut tag = Tag::default();
    // At opt-level "s", `copy_from_slice` stays a call that can panic.
    let front = &mut tag[..received.len()];
    for (i, byte) in received.iter().enumerate() {
        front[i] = *byte;
    }
    M::crypt(&mut Job { key, nonce, ad, io, tag: &mut tag }, Direction::Decrypt);
    Verdict::compare(&tag[..received.len()], received)
}

/// `AeadInOut::decrypt_inout_detached`.
#[inline(always)]
pub fn open_detached<M: Mode>(
    key: &M::Key,
    nonce: &[u8],
    ad: &[u8],
    mut io: Io<'_>,
    tag: &[u8],
) -> Result<()> {
    check_lengths::<M>(ad.len(), io.len())?;
    release(open::<M>(key, nonce, ad, io.reborrow(), tag), io.output())
}

/// Cuts what goes on the wire into its text and its tag.
#[inline(always)]
fn split_wire<M: Mode>(wire: &mut [u8], tag_len: usize) -> Option<(&mut [u8], &mut [u8])> {
    match M::TAG_POSITION {
        TagPosition::Postfix => wire.split_at_mut_checked(wire.len().checked_sub(tag_len)?),
        TagPosition::Prefix => wire.split_at_mut_checked(tag_len).map(|(tag, text)| (text, tag)),
    }
}

/// `AeadInOut::encrypt_in_place`. It grows the buffer first, so a full one keeps its message.
#[inline]
pub fn seal_in_place<M: Mode, T: ArraySize>(
    key: &M::Key,
    nonce: &[u8],
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let len = buffer.len();
    check_lengths::<M>(ad.len(), len)?;
    grow(buffer, T::USIZE)?;
    let wire = buffer.as_mut();
    if M::TAG_POSITION == TagPosition::Prefix {
        wire.copy_within(..len, T::USIZE);
    }
    let (text, tag) = split_wire::<M>(wire, T::USIZE).ok_or(Error)?;
    tag.copy_from_slice(&seal_detached::<M, T>(key, nonce, ad, text.into())?);
    Ok(())
}

/// `AeadInOut::decrypt_in_place`. A failed verification zeroes the tag's bytes too.
#[inline]
pub fn open_in_place<M: Mode, T: ArraySize>(
    key: &M::Key,
    nonce: &[u8],
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let wire = buffer.as_mut();
    let (text, tag) = split_wire::<M>(wire, T::USIZE).ok_or(Error)?;
    let len = text.len();
    check_lengths::<M>(ad.len(), len)?;
    release(open::<M>(key, nonce, ad, text.into(), &tag[..T::USIZE]), wire)?;
    if M::TAG_POSITION == TagPosition::Prefix {
        wire.copy_within(T::USIZE.., 0);
        // The move leaves a copy of the plaintext's end where the caller cannot wipe it.
        wire[len..].fill(0);
    }
    buffer.truncate(len);
    Ok(())
}
