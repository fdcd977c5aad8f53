//! Checking a ciphertext in pieces, with no output.

use super::hazmat::{Decryptor, Unfinished};
use super::{Piecewise, PiecewiseDecrypt};
use crate::cpu::target::WIDE_WORDS;
use crate::inlined;
use crate::secret::{SMALL_HELPERS, Secret, wiping_stack};
use aead::{Nonce, Result, Tag};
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
    /// Its first `gathered_len` bytes are ciphertext that the decryptor has yet to see.
    gathered: Secret<[u8; GATHERED]>,
    gathered_len: usize,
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
                gathered: Secret::default(),
                gathered_len: 0
            })),
        )
    }

    /// Takes in the next piece.
    ///
    /// # Errors
    /// If the message would outgrow the cipher's limit. Nothing has changed then.
    #[inline]
    pub fn update(&mut self, piece: &[u8]) -> Result<()> {
        self.decryptor.message.check_limit(self.gathered_len + piece.len())?;
        let fits = piece.len() <= GATHERED - self.gathered_len;
        let later = if fits { piece } else { self.decrypt_front(piece)? };
        self.gather(later);
        Ok(())
    }

    #[inline]
    fn gather(&mut self, bytes: &[u8]) {
        self.gathered[self.gathered_len..][..bytes.len()].copy_from_slice(bytes);
        self.gathered_len += bytes.len();
    }

    /// Decrypts what was gathered and the front of `piece`, and returns its rest. The cipher gets only whole
    /// multiples of [`GATHERED`] bytes, which keeps its steps full.
    fn decrypt_front<'p>(&mut self, mut piece: &'p [u8]) -> Result<&'p [u8]> {
        if self.gathered_len > 0 {
            let filling;
            (filling, piece) = piece.split_at(GATHERED - self.gathered_len);
            self.gather(filling);
            discard_plaintext(&mut self.decryptor, &*self.gathered)?;
            self.gathered_len = 0;
        }
        let (now, later) =
            piece.split_at(piece.len() - piece.len().checked_rem(GATHERED).unwrap_or(0));
        discard_plaintext(&mut self.decryptor, now).map(|()| later)
    }

    /// Checks the tag.
    ///
    /// # Errors
    /// If the message is not authentic.
    pub fn finish(mut self, tag: &Tag<A>) -> Result<()> {
        discard_plaintext(&mut self.decryptor, &self.gathered[..self.gathered_len])?;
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
