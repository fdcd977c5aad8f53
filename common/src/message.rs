//! One message of a batch.

use aead::array::typenum::Unsigned;
use aead::{AeadCore, Error, Nonce, Result, Tag, TagPosition};
use core::{fmt, ops::Range};

/// One message in a batch of the cipher `A`.
///
/// A packet is a ciphertext with its tag, as `Aead::encrypt` returns it.
///
/// | Made by | `buffer` before | `buffer` after | The tag is in |
/// |---|---|---|---|
/// | [`sealing`](Self::sealing) | starts with the plaintext | starts with the [`packet`](Self::packet) | the packet |
/// | [`opening`](Self::opening) | is the packet | holds the [`plaintext`](Self::plaintext) | the packet |
/// | [`new`](Self::new) | is the plaintext | is the ciphertext | the field `tag` |
/// | [`with_tag`](Self::with_tag) | is the ciphertext | is the plaintext | the field `tag` |
///
/// With [`reading_from`](Self::reading_from), what `buffer` would hold before comes from another slice.
pub struct Message<'a, A: AeadCore> {
    /// This message's own nonce.
    pub nonce: Nonce<A>,
    /// Data that is authenticated but not encrypted.
    pub associated_data: &'a [u8],
    /// The memory that is encrypted or decrypted in place, or that receives the result.
    pub buffer: &'a mut [u8],
    /// Written by encryption and read by decryption. For a packet, a batch leaves a copy of its tag here.
    pub tag: Tag<A>,
    pub(crate) input: Option<&'a [u8]>,
    pub(crate) framing: Framing,
    pub(crate) status: Status,
    pub(crate) ran_in_group: bool,
}

/// Where a message keeps its tag.
#[derive(Clone, Copy)]
pub(crate) enum Framing {
    /// In the field `tag`.
    Detached,
    /// In the packet that will be made from this many bytes of plaintext.
    Sealing(usize),
    /// In the packet that was received.
    Opening,
}

/// How far the last batch got with a message.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    /// It was refused, or has not been run.
    NotDone,
    /// It was given to the mode, and its tag is still to be written or compared.
    Begun,
    Encrypted,
    Decrypted,
}

impl<'a, A: AeadCore> Message<'a, A> {
    /// A message to encrypt into a packet. Its plaintext is `buffer[..len]`.
    ///
    /// A batch refuses it unless `buffer` also has room for the tag. Any bytes after that are left
    /// alone, so `buffer` can be a whole slot of a ring. It cannot be decrypted.
    pub fn sealing(
        nonce: Nonce<A>,
        associated_data: &'a [u8],
        buffer: &'a mut [u8],
        len: usize,
    ) -> Self {
        Self { framing: Framing::Sealing(len), ..Self::new(nonce, associated_data, buffer) }
    }

    /// A packet to decrypt. It cannot be encrypted.
    pub fn opening(nonce: Nonce<A>, associated_data: &'a [u8], packet: &'a mut [u8]) -> Self {
        Self { framing: Framing::Opening, ..Self::new(nonce, associated_data, packet) }
    }

    /// A message to encrypt, whose tag will be in the field [`tag`](Self::tag).
    pub fn new(nonce: Nonce<A>, associated_data: &'a [u8], buffer: &'a mut [u8]) -> Self {
        Self::with_tag(nonce, associated_data, buffer, Tag::<A>::default())
    }

    /// A message to decrypt, whose tag came separately.
    pub fn with_tag(
        nonce: Nonce<A>,
        associated_data: &'a [u8],
        buffer: &'a mut [u8],
        tag: Tag<A>,
    ) -> Self {
        let (input, framing, status) = (None, Framing::Detached, Status::NotDone);
        Self { nonce, associated_data, buffer, tag, input, framing, status, ran_in_group: false }
    }

    /// Reads from `input`, and only writes to the buffer.
    ///
    /// | Made by | `input` is | The buffer |
    /// |---|---|---|
    /// | `sealing` | the plaintext, of exactly `len` bytes | has room for the packet |
    /// | `opening` | the packet | has room for the plaintext |
    /// | `new`, `with_tag` | the plaintext or the ciphertext | is exactly as long |
    #[must_use]
    pub fn reading_from(self, input: &'a [u8]) -> Self {
        Self { input: Some(input), status: Status::NotDone, ..self }
    }

    /// How the last batch call went for this message.
    ///
    /// # Errors
    /// If it was refused, or has not been in a batch yet.
    pub fn verdict(&self) -> Result<()> {
        match self.status {
            Status::Encrypted | Status::Decrypted => Ok(()),
            Status::NotDone | Status::Begun => Err(Error),
        }
    }

    /// The bytes to send: the ciphertext and its tag, and nothing else of the buffer.
    ///
    /// # Errors
    /// Unless the message was made by [`sealing`](Self::sealing), and a batch has encrypted it.
    pub fn packet(&self) -> Result<&[u8]> {
        match (self.status, self.framing) {
            (Status::Encrypted, Framing::Sealing(len)) => self.buffer.get(..len + Self::TAG_LEN),
            _ => None,
        }
        .ok_or(Error)
    }

    /// The verified plaintext, and nothing else of the buffer.
    ///
    /// # Errors
    /// Unless a batch has decrypted the message and found it authentic.
    pub fn plaintext(&self) -> Result<&[u8]> {
        match (self.status, self.framing, self.input) {
            (Status::Decrypted, Framing::Opening, None) => {
                self.buffer.get(Self::text_and_tag(self.buffer.len())?.0)
            }
            (Status::Decrypted, ..) => self.buffer.get(..self.written_by_decryption()),
            _ => None,
        }
        .ok_or(Error)
    }

    pub(crate) const TAG_LEN: usize = A::TagSize::USIZE;

    /// Where the text and the tag lie in a packet of `len` bytes.
    #[inline(always)]
    pub(crate) fn text_and_tag(len: usize) -> Result<(Range<usize>, Range<usize>)> {
        let text_len = len.checked_sub(Self::TAG_LEN).ok_or(Error)?;
        Ok(match A::TAG_POSITION {
            TagPosition::Postfix => (0..text_len, text_len..len),
            TagPosition::Prefix => (Self::TAG_LEN..len, 0..Self::TAG_LEN),
        })
    }

    /// The length of the plaintext or the ciphertext, if the message's lengths are legal.
    #[inline(always)]
    pub(crate) fn text_len(&self) -> usize {
        match self.framing {
            Framing::Detached => self.buffer.len(),
            Framing::Sealing(len) => len.min(self.buffer.len()),
            Framing::Opening => {
                self.input.map_or(self.buffer.len(), <[u8]>::len).saturating_sub(Self::TAG_LEN)
            }
        }
    }

    /// How many of the buffer's first bytes belong to a decryption, and are zeroed if it fails.
    #[inline(always)]
    pub(crate) fn written_by_decryption(&self) -> usize {
        if self.input.is_some() { self.text_len() } else { self.buffer.len() }
    }
}

impl<A: AeadCore> fmt::Debug for Message<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Message")
            .field("len", &self.text_len())
            .field("verdict", &self.verdict())
            .finish_non_exhaustive()
    }
}
