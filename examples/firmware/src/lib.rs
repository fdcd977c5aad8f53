//! Checks and installs a sealed image that does not fit in RAM. An update is
//!
//! ```text
//! nonce (16 bytes) || the image's length (4, little-endian) || ciphertext || tag (16)
//! ```
//!
//! which is one ordinary message of Ascon-AEAD128, with the length as its associated data.
#![no_std]

use aeadkit_ascon::{AeadInOut, AsconAead128, Nonce, Tag, Verifier, hazmat::Decryptor};

const HEADER_LEN: usize = 20;
/// A multiple of Ascon's block, so that the decryptor holds back only the image's last few bytes.
const PIECE_LEN: usize = 256;

/// Where the update waits, such as an external flash chip. It is not trusted.
pub trait Storage {
    /// Fills `bytes` from `offset` on.
    ///
    /// # Errors
    /// [`Refusal::Unreadable`].
    fn read(&mut self, offset: usize, bytes: &mut [u8]) -> Result<(), Refusal>;
}

/// Where the image runs from. Nobody outside the chip may be able to read it.
pub trait Slot {
    /// The length of the longest image.
    const CAPACITY: usize;

    /// Makes the slot empty, and not bootable.
    fn erase(&mut self);
    /// Writes at an `offset` that is a multiple of 16.
    fn write(&mut self, offset: usize, bytes: &[u8]);
    /// Makes an image of `len` bytes bootable.
    fn commit(&mut self, len: usize);
}

/// Why an update was not installed. All but the last leave the old image as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It is cut off, or the storage failed.
    Unreadable,
    /// It does not fit in the slot.
    TooLong,
    /// It is damaged, forged, or sealed with another key.
    NotAuthentic,
    /// The storage changed or failed after the check. The slot is empty now.
    Changed,
}

/// Encrypts `image` in place, and returns what goes before it and after it.
///
/// # Errors
/// [`Refusal::TooLong`] from 4 GiB on.
pub fn seal(
    cipher: &AsconAead128,
    nonce: &Nonce<AsconAead128>,
    image: &mut [u8],
) -> Result<([u8; HEADER_LEN], Tag<AsconAead128>), Refusal> {
    let len = u32::try_from(image.len()).or(Err(Refusal::TooLong))?.to_le_bytes();
    let tag = cipher.encrypt_inout_detached(nonce, &len, image.into()).or(Err(Refusal::TooLong))?;
    let mut header = [0; HEADER_LEN];
    header[..16].copy_from_slice(nonce);
    header[16..].copy_from_slice(&len);
    Ok((header, tag))
}

/// Replaces the slot's image with the update, if that is authentic, and returns its length.
///
/// # Errors
/// Any [`Refusal`].
pub fn install<S: Slot>(
    cipher: &AsconAead128,
    storage: &mut impl Storage,
    slot: &mut S,
) -> Result<usize, Refusal> {
    let update = Update::read(storage, S::CAPACITY)?;
    update.verify(cipher, storage)?;
    slot.erase();
    if update.decrypt(cipher, storage, slot).is_err() {
        // What was written may be a forger's choice, and must neither run nor be seen.
        slot.erase();
        return Err(Refusal::Changed);
    }
    slot.commit(update.len());
    Ok(update.len())
}

/// All of an update but its ciphertext. It is read once, so both passes see the same.
#[derive(Default)]
struct Update {
    nonce: Nonce<AsconAead128>,
    len: [u8; 4],
    tag: Tag<AsconAead128>,
}

impl Update {
    fn read(storage: &mut impl Storage, capacity: usize) -> Result<Self, Refusal> {
        let mut update = Self::default();
        storage.read(0, &mut update.nonce)?;
        storage.read(16, &mut update.len)?;
        if update.len() > capacity {
            return Err(Refusal::TooLong);
        }
        storage.read(HEADER_LEN + update.len(), &mut update.tag)?;
        Ok(update)
    }

    fn len(&self) -> usize {
        u32::from_le_bytes(self.len) as usize
    }

    fn for_each_piece(
        &self,
        storage: &mut impl Storage,
        mut take: impl FnMut(&mut [u8]) -> Result<(), aeadkit_ascon::Error>,
    ) -> Result<(), Refusal> {
        let mut buffer = [0; PIECE_LEN];
        for start in (0..self.len()).step_by(PIECE_LEN) {
            let piece = &mut buffer[..PIECE_LEN.min(self.len() - start)];
            storage.read(HEADER_LEN + start, piece)?;
            take(piece)?;
        }
        Ok(())
    }

    /// The first pass. Out of line, the two passes share their stack.
    #[inline(never)]
    fn verify(&self, cipher: &AsconAead128, storage: &mut impl Storage) -> Result<(), Refusal> {
        let mut verifier = Verifier::new(cipher, &self.nonce, &self.len)?;
        self.for_each_piece(storage, |piece| verifier.update(piece))?;
        Ok(verifier.finish(&self.tag)?)
    }

    /// The second pass. It checks the tag again, since the storage may have changed.
    #[inline(never)]
    fn decrypt(
        &self,
        cipher: &AsconAead128,
        storage: &mut impl Storage,
        slot: &mut impl Slot,
    ) -> Result<(), Refusal> {
        let (mut decryptor, mut written) = (Decryptor::new(cipher, &self.nonce, &self.len)?, 0);
        self.for_each_piece(storage, |piece| {
            let len = decryptor.update_in_place(piece, piece.len())?;
            slot.write(written, &piece[..len]);
            written += len;
            Ok(())
        })?;
        let mut last = [0; 16];
        let len = decryptor.finish(&self.tag, &mut last)?;
        slot.write(written, &last[..len]);
        Ok(())
    }
}

impl From<aeadkit_ascon::Error> for Refusal {
    fn from(_: aeadkit_ascon::Error) -> Self {
        Self::NotAuthentic
    }
}
