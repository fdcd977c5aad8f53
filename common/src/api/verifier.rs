//! Checking a ciphertext in pieces, with no output.

use super::hazmat::{Decryptor, Unfinished};
use super::{Piecewise, PiecewiseDecrypt};
use crate::cpu::target::WIDE_WORDS;
use crate::secret::{Secret, building};
use aead::{Nonce, Result, Tag};
use core::fmt;

/// The plaintext passes through this many bytes of stack, or through [`SMALL_SCRATCH`] if its piece is
/// short. Both are whole blocks of every cipher, so no output outgrows them. On a large CPU the first is
/// enough to fill the vectors, and the second is quick to wipe.
const SCRATCH: usize = if WIDE_WORDS { 3072 } else { 192 };
const SMALL_SCRATCH: usize = if WIDE_WORDS { 384 } else { 192 };

/// Checks one message in pieces and in constant memory, and outputs nothing.
///
/// The pieces are the ciphertext without its tag, split in any way. [`hazmat`](crate::hazmat) says
/// how to decrypt it afterwards.
#[must_use = "nothing is checked until `finish`"]
pub struct Verifier<'key, A: PiecewiseDecrypt>(Decryptor<'key, A>);

impl<'key, A: PiecewiseDecrypt> Verifier<'key, A> {
    /// Starts a message whose tag need not be known until its end. Deoxys-II cannot do that.
    ///
    /// # Errors
    /// If the associated data is too long for the cipher.
    pub fn new(cipher: &'key A, nonce: &Nonce<A>, associated_data: &[u8]) -> Result<Self>
    where
        A: Piecewise,
    {
        building(|| Decryptor::start(cipher, nonce, associated_data, None).map(Self))
    }

    /// Starts a message of any cipher. [`finish`](Self::finish) must be given the same tag.
    ///
    /// # Errors
    /// If the associated data is too long for the cipher.
    pub fn with_tag(
        cipher: &'key A,
        nonce: &Nonce<A>,
        associated_data: &[u8],
        tag: &Tag<A>,
    ) -> Result<Self> {
        building(|| Decryptor::start(cipher, nonce, associated_data, Some(tag)).map(Self))
    }

    /// Takes in the next piece.
    ///
    /// # Errors
    /// If the message would outgrow the cipher's limit. Nothing has changed then.
    pub fn update(&mut self, piece: &[u8]) -> Result<()> {
        self.0.message.check_limit(piece.len())?;
        if SMALL_SCRATCH < SCRATCH && piece.len() <= 2 * SMALL_SCRATCH {
            self.decrypt_through::<SMALL_SCRATCH>(piece)
        } else {
            self.decrypt_through::<SCRATCH>(piece)
        }
    }

    fn decrypt_through<const N: usize>(&mut self, piece: &[u8]) -> Result<()> {
        const { assert!(N.is_multiple_of(Unfinished::<A>::BLOCK)) };
        let scratch = &mut Secret::<[u8; N]>::default();
        piece.chunks(N).try_for_each(|part| self.0.update(part, &mut **scratch).map(drop))
    }

    /// Checks the tag.
    ///
    /// # Errors
    /// If the message is not authentic.
    pub fn finish(mut self, tag: &Tag<A>) -> Result<()> {
        self.0.end(tag, &mut *Secret::<[u8; SMALL_SCRATCH]>::default()).map(drop)
    }
}

impl<A: PiecewiseDecrypt> fmt::Debug for Verifier<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").finish_non_exhaustive()
    }
}
