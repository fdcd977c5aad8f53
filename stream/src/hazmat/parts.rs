//! Sealing the parts of one stream in any order.

use crate::chunks::{self, Chunks, sealed_size};
use crate::counter::Counter;
use crate::format::{Header, Keys};
use crate::layout::{CHUNK_LEN, HEADER_LEN, chunk_index, chunk_offset, sealed_len};
use crate::{Error, Suite, wipe};
use aead::Key;
use core::{fmt, ops::Range};

/// A suite whose cipher, given one nonce twice, shows only whether the two messages are equal.
///
/// Implement it only for such a cipher, as Deoxys-II and AES-GCM-SIV are. With any other, a part
/// that is sealed again with other bytes shows plaintext, and may let chunks be forged.
///
/// ```
/// use aeadkit_stream::{Suite, hazmat::ToleratesRepeatedNonces};
///
/// enum Mine {}
///
/// impl Suite for Mine {
///     type Aead = aeadkit_deoxys::DeoxysII256;
///     type Hash = sha2::Sha256;
///     const NAME: &str = "EXAMPLE_DEOXYS_II_256";
/// }
///
/// impl ToleratesRepeatedNonces for Mine {}
/// ```
#[diagnostic::on_unimplemented(
    note = "a part may be sealed twice, so `PartSealer` needs a suite such as `DeoxysII256`"
)]
pub trait ToleratesRepeatedNonces: Suite {}

#[cfg(feature = "deoxys")]
impl ToleratesRepeatedNonces for aeadkit_deoxys::DeoxysII128 {}
#[cfg(feature = "deoxys")]
impl ToleratesRepeatedNonces for aeadkit_deoxys::DeoxysII256 {}

/// Seals the parts of one stream in any order and on any machine, as a multipart upload needs.
///
/// The stream is the [`header`](Self::header), and then the sealed parts in the order of their
/// offsets. Each part but the last has a multiple of [`CHUNK_LEN`] bytes, as any whole number of MiB
/// is. The cost of a part does not depend on its offset.
///
/// **Whoever holds two versions of a part can choose between them**, chunk by chunk, and the stream
/// still opens. They also see which chunks of the two are equal, and a version that was sealed as the
/// last lets them end the stream there. So seal a part again only to retry it, and start a new
/// stream for new contents.
///
/// ```
/// use aeadkit_stream::{DeoxysII256, Key, aead::Generate, hazmat::PartSealer, open};
///
/// let key = Key::<DeoxysII256>::generate();
/// let header = *PartSealer::<DeoxysII256>::new(&key, b"videos/1")?.header();
///
/// let upload = |offset, plaintext: &[u8], is_last| {
///     let parts = PartSealer::<DeoxysII256>::resume(&key, b"videos/1", &header)?;
///     let place = parts.sealed_part_range(offset, plaintext.len(), is_last)?;
///     let mut sealed = vec![0; (place.end - place.start) as usize];
///     parts.seal_part(offset, plaintext, is_last, &mut sealed).map(|_| sealed)
/// };
/// let second = upload(1 << 20, b"the end", true)?;
/// let first = upload(0, &vec![7; 1 << 20], false)?;
///
/// let object = [&header[..], &first, &second].concat();
/// assert!(open::<DeoxysII256>(&key, b"videos/1", &object)?.ends_with(b"the end"));
/// # Ok::<(), aeadkit_stream::Error>(())
/// ```
///
/// It does not compile for a suite that a repeated nonce would break:
///
/// ```compile_fail,E0277
/// fn upload(parts: &aeadkit_stream::hazmat::PartSealer<aeadkit_stream::AsconAead128>) {}
/// ```
pub struct PartSealer<S: ToleratesRepeatedNonces> {
    keys: Keys<S>,
    header: Header,
}

impl<S: ToleratesRepeatedNonces> PartSealer<S> {
    /// Starts a stream, with a salt from the operating system. Keep its [`header`](Self::header).
    ///
    /// # Errors
    /// [`Error::NoRandomness`].
    #[cfg(feature = "getrandom")]
    pub fn new(key: &Key<S::Aead>, context: &[u8]) -> Result<Self, Error> {
        let mut header = crate::format::blank_header(&crate::format::random_salt()?);
        wipe::after_derivation::<S, _>(|| {
            Ok(Self { keys: Keys::derive(key, context, &mut header, |_| ()), header })
        })
    }

    /// Goes on with the stream that has this header.
    ///
    /// # Errors
    /// [`Error::WrongKey`].
    pub fn resume(
        key: &Key<S::Aead>,
        context: &[u8],
        header: &[u8; HEADER_LEN],
    ) -> Result<Self, Error> {
        let resume = |keys| Self { keys, header: *header };
        wipe::after_derivation::<S, _>(|| {
            Keys::derive_checked(key, context, header, |_| ()).map(resume)
        })
    }

    /// The bytes that go before the first part.
    pub fn header(&self) -> &[u8; HEADER_LEN] {
        &self.header
    }

    /// Where the part with `len` bytes of plaintext from `offset` on lies in the stream, counted from
    /// the start of the header. Its length is what [`seal_part`](Self::seal_part) writes.
    ///
    /// # Errors
    /// [`Error::UnalignedPart`] or [`Error::TooLong`].
    pub fn sealed_part_range(
        &self,
        offset: u64,
        len: usize,
        is_last: bool,
    ) -> Result<Range<u64>, Error> {
        if !offset.is_multiple_of(CHUNK_LEN as u64) || !(is_last || len.is_multiple_of(CHUNK_LEN)) {
            return Err(Error::UnalignedPart);
        }
        let first = Counter::starting_at(chunk_index(offset)).take(len, is_last)?;
        let end = offset + len as u64;
        let end = if is_last { sealed_len::<S>(end) } else { chunk_offset::<S>(chunk_index(end)) };
        Ok(chunk_offset::<S>(first)?..end?)
    }

    /// Seals the plaintext from `offset` on into the start of `output`, and returns the length written.
    ///
    /// Exactly one part of a stream `is_last`. It may have any length, even 0.
    ///
    /// # Errors
    /// [`Error::UnalignedPart`], [`Error::TooLong`], or [`Error::ChunkSize`] if `output` is too short.
    pub fn seal_part(
        &self,
        offset: u64,
        plaintext: &[u8],
        is_last: bool,
        output: &mut [u8],
    ) -> Result<usize, Error> {
        self.sealed_part_range(offset, plaintext.len(), is_last)?;
        let len = sealed_size::<S>(plaintext.len(), is_last);
        let part = Chunks { first: chunk_index(offset), bytes: plaintext, is_last };
        chunks::seal(&self.keys, part, output.get_mut(..len).ok_or(Error::ChunkSize)?)?;
        Ok(len)
    }
}

impl<S: ToleratesRepeatedNonces> fmt::Debug for PartSealer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PartSealer").field("suite", &S::NAME).finish_non_exhaustive()
    }
}
