//! Checking a ciphertext in pieces, with no output.

use super::hazmat::{Decryptor, Unfinished};
use super::{Piecewise, PiecewiseDecrypt};
use crate::cpu::target::WIDE_WORDS;
use crate::inlined;
use crate::secret::{SMALL_HELPERS, Secret, wiping_stack};
use aead::{Error, Nonce, Result, Tag};
use arrayvec::ArrayVec;
use core::fmt;

/// Short pieces wait until they make this many bytes, since each call of the cipher has a fixed cost. A
/// small CPU has no memory to spare for that.
const GATHERED: usize = if WIDE_WORDS { 768 } else { 0 };

/// The plaintext passes through one of these sizes of stack, which is wiped afterwards. Each is whole blocks
/// of every cipher, so no output outgrows it.
const SMALL_SCRATCH: usize = 192;
const LARGE_SCRATCH: usize = 3072;

/// Checks one message in pieces and in constant memory, and outputs nothing.
///
/// The pieces are the ciphertext without its tag, split in any way. [`hazmat`](crate::hazmat) says
/// how to decrypt it afterwards.
#[must_use = "nothing is checked until `finish`"]
pub struct Verifier<'key, A: PiecewiseDecrypt> {
    decryptor: Decryptor<'key, A>,
    /// Ciphertext that the decryptor has yet to see.
    gathered: ArrayVec<u8, GATHERED>,
}

impl<'key, A: PiecewiseDecrypt> Verifier<'key, A> {
    /// Starts a message whose tag need not be known until its end. Deoxys-II cannot do that.
    ///
    /// # Errors
    /// If the associated data is too long for the cipher.
    pub fn new(cipher: &'key A, nonce: &Nonce<A>, associated_data: &[u8]) -> Result<Self>
    where
        A: Piecewise,
    {
        Self::start(cipher, nonce, associated_data, None)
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
        Self::start(cipher, nonce, associated_data, Some(tag))
    }

    fn start(cipher: &'key A, nonce: &[u8], ad: &[u8], tag: Option<&Tag<A>>) -> Result<Self> {
        // This is `building`, but for the part that is secret.
        let below = 3 * size_of::<Decryptor<A>>() + 6 * SMALL_HELPERS;
        wiping_stack(
            below,
            inlined!(|| Ok(Self {
                decryptor: Decryptor::start(cipher, nonce, ad, tag)?,
                gathered: ArrayVec::new()
            })),
        )
    }

    /// Takes in the next piece.
    ///
    /// # Errors
    /// If the message would outgrow the cipher's limit. Nothing has changed then.
    #[inline]
    pub fn update(&mut self, piece: &[u8]) -> Result<()> {
        self.decryptor.message.check_limit(self.gathered.len() + piece.len())?;
        self.gathered.try_extend_from_slice(piece).or_else(|_| self.overflow(piece))
    }

    /// Takes a piece that has no room to wait. The cipher gets only whole multiples of [`GATHERED`], which keeps
    /// its steps full.
    fn overflow(&mut self, mut piece: &[u8]) -> Result<()> {
        if !self.gathered.is_empty() {
            let filling;
            (filling, piece) = piece.split_at(self.gathered.remaining_capacity());
            self.gathered.try_extend_from_slice(filling).map_err(|_| Error)?;
            discard_plaintext(&mut self.decryptor, &self.gathered)?;
            self.gathered.clear();
        }
        let (now, later) =
            piece.split_at(piece.len() - piece.len().checked_rem(GATHERED).unwrap_or(0));
        discard_plaintext(&mut self.decryptor, now)?;
        self.gathered.try_extend_from_slice(later).map_err(|_| Error)
    }

    /// Checks the tag.
    ///
    /// # Errors
    /// If the message is not authentic.
    pub fn finish(mut self, tag: &Tag<A>) -> Result<()> {
        discard_plaintext(&mut self.decryptor, &self.gathered)?;
        self.decryptor.end(tag, &mut *Secret::<[u8; SMALL_SCRATCH]>::default()).map(drop)
    }
}

/// Decrypts through the smallest scratch space that suits the length.
fn discard_plaintext<A: PiecewiseDecrypt>(
    decryptor: &mut Decryptor<'_, A>,
    ciphertext: &[u8],
) -> Result<()> {
    if ciphertext.is_empty() {
        Ok(())
    } else if const { WIDE_WORDS } && ciphertext.len() > GATHERED {
        decrypt_through::<A, LARGE_SCRATCH>(decryptor, ciphertext)
    } else if const { WIDE_WORDS } && ciphertext.len() > SMALL_SCRATCH {
        decrypt_through::<A, GATHERED>(decryptor, ciphertext)
    } else {
        decrypt_through::<A, SMALL_SCRATCH>(decryptor, ciphertext)
    }
}

fn decrypt_through<A: PiecewiseDecrypt, const N: usize>(
    decryptor: &mut Decryptor<'_, A>,
    ciphertext: &[u8],
) -> Result<()> {
    const { assert!(N.is_multiple_of(Unfinished::<A>::BLOCK)) };
    let scratch = &mut Secret::<[u8; N]>::default();
    ciphertext.chunks(N).try_for_each(|part| decryptor.update(part, &mut **scratch).map(drop))
}

impl<A: PiecewiseDecrypt> fmt::Debug for Verifier<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").finish_non_exhaustive()
    }
}
