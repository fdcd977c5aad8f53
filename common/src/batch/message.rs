//! One message of a batch.

use crate::mode;
use aead::array::typenum::Unsigned;
use aead::{AeadCore, Error, Nonce, Result, Tag, TagPosition};
use core::fmt;
use core::ops::Range;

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
///
/// ```
/// use aeadkit_ascon::aead::Generate;
/// use aeadkit_ascon::{AeadBatch, AsconAead128, Key, KeyInit, Message, Nonce};
///
/// let cipher = AsconAead128::new(&Key::<AsconAead128>::generate());
/// let nonce = Nonce::<AsconAead128>::generate(); // a new one for every message
///
/// let mut slot = [0; 2048];
/// slot[..5].copy_from_slice(b"hello");
/// let mut batch = [Message::sealing(nonce, b"header", &mut slot, 5)];
/// cipher.encrypt_batch(&mut batch)?;
/// let mut packet = batch[0].packet()?.to_vec();
/// assert_eq!(packet.len(), 5 + 16);
///
/// let mut batch = [Message::opening(nonce, b"header", &mut packet)];
/// cipher.decrypt_batch(&mut batch)?;
/// assert_eq!(batch[0].plaintext()?, b"hello");
/// # Ok::<(), aeadkit_ascon::Error>(())
/// ```
pub struct Message<'a, A: AeadCore> {
    /// This message's own nonce.
    pub nonce: Nonce<A>,
    /// Data that is authenticated but not encrypted.
    pub associated_data: &'a [u8],
    /// The memory that is encrypted or decrypted in place, or that receives the result.
    pub buffer: &'a mut [u8],
    /// Written by encryption and read by decryption. For a packet, a batch leaves a copy of its tag here.
    pub tag: Tag<A>,
    /// Where the mode reads the received tag and writes the right one. A batch wipes whatever of it is secret.
    pub(super) mode_tag: mode::Tag,
    pub(super) input: Option<&'a [u8]>,
    /// The length of the text, where the buffer may be longer, and otherwise `usize::MAX`.
    pub(super) stated_len: usize,
    pub(super) framing: Framing,
    pub(super) status: Status,
}

/// Where a message keeps its tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framing {
    /// In the field `tag`.
    Detached,
    /// In the packet that will be made.
    Sealing,
    /// In the packet that was received.
    Opening,
}

/// How far the last batch got with a message.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    /// It was refused, or has not been run.
    NotDone,
    /// It was given to the mode, and its tag is still to be written or compared.
    Begun,
    Encrypted,
    Decrypted,
    EncryptedInGroup,
    DecryptedInGroup,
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
        Self {
            stated_len: len,
            framing: Framing::Sealing,
            ..Self::new(nonce, associated_data, buffer)
        }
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
        let (framing, status) = (Framing::Detached, Status::NotDone);
        Self {
            nonce,
            associated_data,
            buffer,
            tag,
            mode_tag: [0; _],
            input: None,
            stated_len: usize::MAX,
            framing,
            status,
        }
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
        let stated_len = match self.framing {
            Framing::Opening => input.len().saturating_sub(Self::TAG_LEN),
            _ => self.stated_len,
        };
        Self { input: Some(input), stated_len, status: Status::NotDone, ..self }
    }

    /// How the last batch call went for this message.
    ///
    /// # Errors
    /// If it was refused, or has not been in a batch yet.
    pub fn verdict(&self) -> Result<()> {
        match self.status {
            Status::NotDone | Status::Begun => Err(Error),
            _ => Ok(()),
        }
    }

    /// The bytes to send: the ciphertext and its tag, and nothing else of the buffer.
    ///
    /// # Errors
    /// Unless the message was made by [`sealing`](Self::sealing), and a batch has encrypted it.
    pub fn packet(&self) -> Result<&[u8]> {
        match (self.status, self.framing) {
            (Status::Encrypted | Status::EncryptedInGroup, Framing::Sealing) => {
                self.buffer.get(..self.stated_len + Self::TAG_LEN).ok_or(Error)
            }
            _ => Err(Error),
        }
    }

    /// The verified plaintext, and nothing else of the buffer.
    ///
    /// # Errors
    /// Unless a batch has decrypted the message and found it authentic.
    pub fn plaintext(&self) -> Result<&[u8]> {
        if !matches!(self.status, Status::Decrypted | Status::DecryptedInGroup) {
            return Err(Error);
        }
        let text = match (self.framing, self.input) {
            (Framing::Opening, None) => Self::text_and_tag(self.buffer.len())?.0,
            _ => 0..self.used_len(),
        };
        Ok(&self.buffer[text])
    }

    pub(super) const TAG_LEN: usize = A::TagSize::USIZE;

    /// Where the text and the tag lie in a packet of `len` bytes.
    #[inline(always)]
    pub(super) fn text_and_tag(len: usize) -> Result<(Range<usize>, Range<usize>)> {
        let text_len = len.checked_sub(Self::TAG_LEN).ok_or(Error)?;
        Ok(match A::TAG_POSITION {
            TagPosition::Postfix => (0..text_len, text_len..len),
            TagPosition::Prefix => (Self::TAG_LEN..len, 0..Self::TAG_LEN),
        })
    }

    /// How many of the buffer's first bytes hold the text, or a packet that is opened in place.
    #[inline(always)]
    pub(super) fn used_len(&self) -> usize {
        self.buffer.len().min(self.stated_len)
    }
}

impl<A: AeadCore> fmt::Debug for Message<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Message")
            .field("len", &self.used_len())
            .field("verdict", &self.verdict())
            .finish_non_exhaustive()
    }
}
