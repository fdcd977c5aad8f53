//! One whole message at a time: the length checks, the place of the tag, and its comparison.

use super::{Direction, Io, Job, Mode, Tag, wipe_unless_public};
use crate::secret::{Secret, Verdict, release};
use aead::array::{Array, ArraySize};
use aead::{Buffer, Error, Result, TagPosition};

/// The methods of `AeadInOut`, for tags of `T` bytes.
///
/// Every [`Mode`] has them. A cipher implements them itself only if its ciphertext is longer than its
/// plaintext, as with COLM's intermediate tags and Prøst's padding.
pub trait Wire {
    /// The key, as it is stored.
    type Key;
    /// Where the tag goes on the wire.
    const TAG_POSITION: TagPosition = TagPosition::Postfix;

    /// `encrypt_inout_detached`.
    fn seal_detached<T: ArraySize>(
        key: &Self::Key,
        nonce: &[u8],
        ad: &[u8],
        io: Io<'_>,
    ) -> Result<Array<u8, T>>;

    /// `decrypt_inout_detached`. An authentication failure zeroes the output.
    fn open_detached(
        key: &Self::Key,
        nonce: &[u8],
        ad: &[u8],
        io: Io<'_>,
        tag: &[u8],
    ) -> Result<()>;

    /// `encrypt_in_place`. A buffer that has no room for the tag gets its plaintext back.
    fn seal_in_place<T: ArraySize>(
        key: &Self::Key,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()>;

    /// `decrypt_in_place`. An authentication failure zeroes the whole buffer, with the tag.
    fn open_in_place<T: ArraySize>(
        key: &Self::Key,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()>;
}

impl<M: Mode> Wire for M {
    type Key = M::Key;
    const TAG_POSITION: TagPosition = <M as Mode>::TAG_POSITION;

    #[inline(always)]
    fn seal_detached<T: ArraySize>(
        key: &M::Key,
        nonce: &[u8],
        ad: &[u8],
        io: Io<'_>,
    ) -> Result<Array<u8, T>> {
        check_lengths::<M>(ad.len(), io.len())?;
        let mut tag = Tag::default();
        M::crypt(&mut Job { key, nonce, ad, io, tag: &mut tag }, Direction::Encrypt);
        let sent = Array::<u8, T>::slice_as_chunks(&tag).0[0].clone();
        wipe_unless_public(&mut tag, T::USIZE, Ok(())).map(|()| sent)
    }

    #[inline(always)]
    fn open_detached(
        key: &M::Key,
        nonce: &[u8],
        ad: &[u8],
        mut io: Io<'_>,
        tag: &[u8],
    ) -> Result<()> {
        check_lengths::<M>(ad.len(), io.len())?;
        let right = &mut Tag::default();
        let outcome = release(open::<M>(key, nonce, ad, io.reborrow(), tag, right), io.output());
        wipe_unless_public(right, tag.len(), outcome)
    }

    #[inline]
    fn seal_in_place<T: ArraySize>(
        key: &M::Key,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        check_lengths::<M>(ad.len(), buffer.len())?;
        let tag = M::seal_detached::<T>(key, nonce, ad, buffer.as_mut().into())?;
        if append(buffer, [&tag[..]]).is_err() {
            _ = open::<M>(key, nonce, ad, buffer.as_mut().into(), &tag, &mut Secret::default());
            return Err(Error);
        }
        if <M as Mode>::TAG_POSITION == TagPosition::Prefix {
            let wire = buffer.as_mut();
            wire.copy_within(..wire.len() - T::USIZE, T::USIZE);
            wire[..T::USIZE].copy_from_slice(&tag);
        }
        Ok(())
    }

    #[inline]
    fn open_in_place<T: ArraySize>(
        key: &M::Key,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        let wire = buffer.as_mut();
        let (text, tag) = split_wire::<M>(wire, T::USIZE).ok_or(Error)?;
        let len = text.len();
        check_lengths::<M>(ad.len(), len)?;
        let right = &mut Tag::default();
        let outcome =
            release(open::<M>(key, nonce, ad, text.into(), &tag[..T::USIZE], right), wire);
        wipe_unless_public(right, T::USIZE, outcome)?;
        if <M as Mode>::TAG_POSITION == TagPosition::Prefix {
            wire.copy_within(T::USIZE.., 0);
            // The move leaves a copy of the plaintext's end where the caller cannot wipe it.
            wire[len..].fill(0);
        }
        buffer.truncate(len);
        Ok(())
    }
}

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

/// Appends all of `parts`, or leaves the buffer as it was.
///
/// A `Vec` that grows frees its old memory unwiped, so the buffer must hold no plaintext by now.
#[inline]
pub fn append<'a>(
    buffer: &mut dyn Buffer,
    parts: impl IntoIterator<Item = &'a [u8]>,
) -> Result<()> {
    let len = buffer.len();
    let outcome = parts.into_iter().try_for_each(|part| buffer.extend_from_slice(part));
    outcome.inspect_err(|_| buffer.truncate(len))
}

/// Decrypts, and compares the tags. `tag` is room for the right one. The caller must `release` the output.
#[inline(always)]
fn open<M: Mode>(
    key: &M::Key,
    nonce: &[u8],
    ad: &[u8],
    io: Io<'_>,
    received: &[u8],
    tag: &mut Tag,
) -> Verdict {
    // At opt-level "s", `copy_from_slice` stays a call that can panic.
    let front = &mut tag[..received.len()];
    for (i, byte) in received.iter().enumerate() {
        front[i] = *byte;
    }
    M::crypt(&mut Job { key, nonce, ad, io, tag }, Direction::Decrypt);
    Verdict::compare(&tag[..received.len()], received)
}

/// Cuts what goes on the wire into its text and its tag.
#[inline(always)]
fn split_wire<M: Mode>(wire: &mut [u8], tag_len: usize) -> Option<(&mut [u8], &mut [u8])> {
    match <M as Mode>::TAG_POSITION {
        TagPosition::Postfix => wire.split_at_mut_checked(wire.len().checked_sub(tag_len)?),
        TagPosition::Prefix => wire.split_at_mut_checked(tag_len).map(|(tag, text)| (text, tag)),
    }
}
