//! COLM with intermediate tags, and the layout of its output.

use crate::kernel::Next;
use crate::message::{Key, MAX_LEN, check_len};
use crate::sealer::Sealer;
use crate::stream::Decryptor;
use aead::array::Array;
use aead::consts::{U8, U16};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Buffer, Error, Nonce, Result, Tag, TagPosition};
use aeadkit_common::internal::{Block, Buffered, Io, Verdict, grow, release};
use aeadkit_common::{Backend, Piecewise};

/// COLM with a tag after every `TAU` blocks of 16 bytes, for `TAU` from 1 to 127.
///
/// The tags are inline, so a message of m > 0 bytes grows by `16 * m.div_ceil(16 * TAU)`. The
/// detached methods have room for one tag only, and refuse a message of over `16 * TAU` bytes.
///
/// No other `TAU` compiles:
///
/// ```
/// # use aeadkit_colm::{Colm, KeyInit};
/// Colm::<1>::new(&[0; 16].into());
/// ```
/// ```compile_fail,E0080
/// # use aeadkit_colm::{Colm, KeyInit};
/// Colm::<0>::new(&[0; 16].into());
/// ```
/// ```compile_fail,E0080
/// # use aeadkit_colm::{Colm, KeyInit};
/// Colm::<128>::new(&[0; 16].into());
/// ```
#[derive(Clone)]
pub struct Colm<const TAU: usize>(Checked<TAU>);

/// A key that can only be made for a legal `TAU`.
#[derive(Clone)]
struct Checked<const TAU: usize>(Key);

impl<const TAU: usize> Checked<TAU> {
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        const { assert!(1 <= TAU && TAU <= 127, "TAU must be from 1 to 127") };
        Self(Key::new(key, backend))
    }

    fn backend(&self) -> Backend {
        self.0.backend()
    }
}

aeadkit_common::impl_named!([const TAU: usize] Colm<TAU>, "Colm{TAU}");
aeadkit_common::old_impl_keyed!([const TAU: usize] Colm<TAU>, Checked<TAU>, key: U16);

impl<const TAU: usize> Colm<TAU> {
    /// `Aead::encrypt`, with room for every tag from the start.
    ///
    /// The trait's own method, which generic code reaches, reserves room for one tag. For a message
    /// of several segments its vector then grows, and may leave the plaintext in freed memory.
    /// Generic code avoids that with `encrypt_in_place` on a buffer that has the room.
    ///
    /// # Errors
    /// If the message or the associated data is longer than 2^61 - 1 bytes.
    #[cfg(feature = "alloc")]
    pub fn encrypt<'msg, 'aad>(
        &self,
        nonce: &Nonce<Self>,
        plaintext: impl Into<aead::Payload<'msg, 'aad>>,
    ) -> Result<alloc::vec::Vec<u8>> {
        let aead::Payload { msg, aad } = plaintext.into();
        let tags = Layout::of_message(TAU as u8, aad, msg.len())?.inner_tags + 1;
        let mut wire = alloc::vec::Vec::with_capacity(msg.len() + 16 * tags);
        wire.extend_from_slice(msg);
        self.encrypt_in_place(nonce, aad, &mut wire).map(|()| wire)
    }

    /// Starts to decrypt a stream, one verified segment at a time.
    ///
    /// # Errors
    /// If the associated data is longer than 2^61 - 1 bytes.
    pub fn decryptor(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
    ) -> Result<Decryptor<'_, TAU>> {
        self.0.0.start_now(TAU as u8, nonce, associated_data).map(Decryptor::new)
    }

    fn check_detached(ad: &[u8], len: usize) -> Result<()> {
        if len <= 16 * TAU { check_len(ad.len() as u64) } else { Err(Error) }
    }
}

impl<const TAU: usize> AeadCore for Colm<TAU> {
    type NonceSize = U8;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl<const TAU: usize> AeadInOut for Colm<TAU> {
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> Result<Tag<Self>> {
        Self::check_detached(associated_data, buffer.len())?;
        Ok(self.0.0.start(TAU as u8, nonce, associated_data).seal(buffer.into(), Next::End).into())
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> Result<()> {
        Self::check_detached(associated_data, buffer.len())?;
        let (mut io, mut progress) =
            (Io::from(buffer), self.0.0.start(TAU as u8, nonce, associated_data));
        release(progress.open(io.reborrow(), Next::End, &tag.0), io.output())
    }

    fn encrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        seal_in_place(&self.0.0, TAU as u8, nonce, associated_data, buffer)
    }

    fn decrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        open_in_place(&self.0.0, TAU as u8, nonce, associated_data, buffer)
    }
}

impl<const TAU: usize> Piecewise for Colm<TAU> {
    type Encryptor<'key> = Buffered<Sealer<'key, MAX_LEN>, 16>;

    fn encryptor(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
    ) -> Result<Self::Encryptor<'_>> {
        Sealer::start(&self.0.0, TAU as u8, nonce, associated_data)
    }
}

/// How a message is cut into segments, each of which is followed by 16 bytes.
struct Layout {
    len: usize,
    segment_len: usize,
    /// One less than the number of segments.
    inner_tags: usize,
}

impl Layout {
    fn of_message(tau: u8, ad: &[u8], len: usize) -> Result<Self> {
        check_len(ad.len() as u64).and(check_len(len as u64))?;
        let segment_len = 16 * usize::from(tau);
        Ok(Self { len, segment_len, inner_tags: len.saturating_sub(1) / segment_len })
    }

    fn of_wire(tau: u8, ad: &[u8], wire_len: usize) -> Result<Self> {
        let segments = wire_len.div_ceil(16 * usize::from(tau) + 16).max(1);
        let layout = Self::of_message(tau, ad, wire_len.checked_sub(16 * segments).ok_or(Error)?)?;
        // No message ends in an empty segment, unless that is its only one.
        if layout.inner_tags + 1 == segments { Ok(layout) } else { Err(Error) }
    }

    /// Each segment's start in the message and on the wire, its length, and what follows it.
    fn segments(&self) -> impl Iterator<Item = (usize, usize, usize, Next)> {
        (0..self.inner_tags + 1).map(|index| {
            let start = index * self.segment_len;
            let next = if index < self.inner_tags { Next::Tag } else { Next::End };
            (start, start + 16 * index, self.segment_len.min(self.len - start), next)
        })
    }
}

fn seal_in_place(
    key: &Key,
    tau: u8,
    nonce: &Array<u8, U8>,
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let layout = Layout::of_message(tau, ad, buffer.len())?;
    // Once the message is moved up this far, the output never overtakes it.
    let lead = 16 * layout.inner_tags;
    grow(buffer, lead + 16)?;
    let (wire, mut progress) = (buffer.as_mut(), key.start(tau, nonce, ad));
    if lead > 0 {
        wire.copy_within(..layout.len, lead);
    }
    for (start, on_wire, len, next) in layout.segments() {
        let tag = progress.seal(Io::within(wire, lead + start..lead + start + len, on_wire), next);
        wire[on_wire + len..][..16].copy_from_slice(&tag);
    }
    Ok(())
}

fn open_in_place(
    key: &Key,
    tau: u8,
    nonce: &Array<u8, U8>,
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let layout = Layout::of_wire(tau, ad, buffer.len())?;
    let (wire, mut progress) = (buffer.as_mut(), key.start(tau, nonce, ad));
    let mut verdict = Verdict::if_zero(0);
    for (start, on_wire, len, next) in layout.segments() {
        let tag: Block = wire[on_wire + len..].as_chunks().0[0];
        verdict =
            verdict & progress.open(Io::within(wire, on_wire..on_wire + len, start), next, &tag);
    }
    release(verdict, wire)?;
    buffer.truncate(layout.len);
    Ok(())
}
