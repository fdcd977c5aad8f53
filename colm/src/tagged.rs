//! COLM with intermediate tags.

use crate::aes::Key;
use crate::layout::Layout;
use crate::message::{self, MAX_LEN, Progress, check_len};
use crate::stream::Decryptor;
use aead::consts::{U8, U16};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Buffer, Error, Nonce, Result, Tag, TagPosition};
use aeadkit_common::internal::mode::{
    Io, grow, open_detached, open_in_place, seal_detached, seal_in_place,
};
use aeadkit_common::internal::secret::{Verdict, release};
use aeadkit_common::{impl_keyed, impl_named, impl_piecewise};

type Whole<const TAU: usize> = message::Colm<TAU, MAX_LEN>;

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
pub struct Colm<const TAU: usize>(Key);

impl_named!([const TAU: usize] Colm<TAU>, "Colm{TAU}");
impl_keyed!([const TAU: usize] Colm<TAU>, key: U16, new: |key, backend| {
    const { assert!(1 <= TAU && TAU <= 127, "TAU must be from 1 to 127") };
    Self(Key::new(key, backend))
});
impl_piecewise!([const TAU: usize] Colm<TAU>, Whole<TAU>);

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
        let tags = Layout::of_message(TAU, aad, msg.len())?.inner_tags + 1;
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
        check_len(associated_data.len() as u64)?;
        Ok(Decryptor::new(&self.0, Progress::start(&self.0, nonce, associated_data)))
    }

    fn check_one_segment(len: usize) -> Result<()> {
        if len <= 16 * TAU { Ok(()) } else { Err(Error) }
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
        Self::check_one_segment(buffer.len())?;
        seal_detached::<Whole<TAU>, _>(&self.0, nonce, associated_data, buffer.into())
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> Result<()> {
        Self::check_one_segment(buffer.len())?;
        open_detached::<Whole<TAU>>(&self.0, nonce, associated_data, buffer.into(), tag)
    }

    fn encrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        if buffer.len() <= 16 * TAU {
            return seal_in_place::<Whole<TAU>, U16>(&self.0, nonce, associated_data, buffer);
        }
        let layout = Layout::of_message(TAU, associated_data, buffer.len())?;
        // Once the message is moved up this far, the output never overtakes it.
        let lead = 16 * layout.inner_tags;
        grow(buffer, lead + 16)?;
        let mut progress = Progress::<TAU>::start(&self.0, nonce, associated_data);
        let wire = buffer.as_mut();
        wire.copy_within(..layout.len, lead);
        for (start, on_wire, len, next) in layout.segments() {
            let io = Io::within(wire, lead + start..lead + start + len, on_wire);
            let tag = progress.seal(&self.0, io, next);
            wire[on_wire + len..][..16].copy_from_slice(&tag);
        }
        Ok(())
    }

    fn decrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        if buffer.len() <= 16 * TAU + 16 {
            return open_in_place::<Whole<TAU>, U16>(&self.0, nonce, associated_data, buffer);
        }
        let layout = Layout::of_wire(TAU, associated_data, buffer.len())?;
        let mut progress = Progress::<TAU>::start(&self.0, nonce, associated_data);
        let (wire, mut verdict) = (buffer.as_mut(), Verdict::if_zero(0));
        for (start, on_wire, len, next) in layout.segments() {
            let tag = wire[on_wire + len..].as_chunks().0[0];
            let io = Io::within(wire, on_wire..on_wire + len, start);
            verdict = verdict & progress.open(&self.0, io, next, &tag);
        }
        release(verdict, wire)?;
        buffer.truncate(layout.len);
        Ok(())
    }
}
