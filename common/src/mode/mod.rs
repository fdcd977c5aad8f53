//! What a mode is given, what it must supply, and the checks between it and the public traits.

mod data;
mod grouping;
mod io;
mod pieces;
mod wire;

pub use data::Data;
pub use grouping::{CryptGroup, Grouping, HAS_GROUPS, MAX_WIDTH, Outline};
pub use io::{Io, pad, tail};
pub use pieces::{Buffered, Next, OnePass, Progress, copy_piece};
pub use wire::{Wire, append, check_lengths};

use crate::cpu::{Backend, HasBackend};
use crate::secret::wipe;
use aead::TagPosition;

/// Which way a message goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// From plaintext to ciphertext.
    Encrypt,
    /// From ciphertext to plaintext.
    Decrypt,
}

impl Direction {
    /// Which of a step's input and output is the plaintext.
    #[inline(always)]
    pub fn plaintext<T>(self, input: T, output: T) -> T {
        if self == Self::Encrypt { input } else { output }
    }

    /// Which of a step's input and output is the ciphertext.
    #[inline(always)]
    pub fn ciphertext<T>(self, input: T, output: T) -> T {
        self.plaintext(output, input)
    }
}

/// Marks a cipher that only encrypts, which gives that direction its own copy of a generic mode. The
/// compiler then drops the other direction from each copy before it inlines, and builds far faster.
pub enum Sealing {}

/// Room for the longest tag. A shorter one is its first bytes.
pub type Tag = [u8; 32];

/// Wipes the tag that a mode computed, unless all of it is now public. After a forgery it is the tag
/// that would have been accepted, and of a tag cut to `len` bytes the rest was never sent.
#[inline(always)]
pub fn wipe_unless_public(
    tag: &mut Tag,
    len: usize,
    outcome: aead::Result<()>,
) -> aead::Result<()> {
    if len < 16 || outcome.is_err() {
        wipe(tag);
    }
    outcome
}

/// One message, as a mode sees it. The lengths are within the mode's limits.
pub struct Job<'a, K> {
    /// This message's own key.
    pub key: &'a K,
    /// The nonce, of the size that the public type has.
    pub nonce: &'a [u8],
    /// The associated data.
    pub ad: &'a [u8],
    /// The text to encrypt or decrypt, and the place for the result.
    pub io: Io<'a>,
    /// A decryption starts with the received tag here. Either direction ends with the right one.
    pub tag: &'a mut Tag,
}

impl<K> Job<'_, K> {
    /// The same message, borrowed for a shorter time. Advancing the copy's strings does not advance the
    /// original's.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Job<'_, K> {
        Job { key: self.key, nonce: self.nonce, ad: self.ad, io: self.io.reborrow(), tag: self.tag }
    }
}

/// One of a job's strings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The associated data.
    Ad,
    /// The text before it is encrypted or decrypted.
    Input,
    /// The text afterwards.
    Output,
}

impl<'a, K> Job<'a, K> {
    /// That string, for reading.
    #[inline(always)]
    pub fn string(self, part: Part) -> &'a [u8] {
        match part {
            Part::Ad => self.ad,
            Part::Input => self.io.into_input(),
            Part::Output => self.io.into_output(),
        }
    }
}

/// A caller's block cipher, as the key of a mode.
#[derive(Clone)]
pub struct Foreign<C>(pub C);

/// The cipher picks its own instructions, so nothing depends on this.
impl<C> HasBackend for Foreign<C> {
    fn backend(&self) -> Backend {
        Backend::best()
    }
}

/// An AEAD whose ciphertext is as long as its message. `define_aead!` gives it the public traits.
pub trait Mode {
    /// The key, as it is stored. It may hold a user's cipher, and so need not be `'static`.
    type Key: HasBackend;

    /// Where the tag goes on the wire.
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
    /// The longest message, in bytes.
    const MAX_MESSAGE: u64 = u64::MAX;
    /// The longest associated data, in bytes.
    const MAX_ASSOCIATED_DATA: u64 = u64::MAX;

    /// Encrypts or decrypts, and sets the tag. The caller compares it, and releases the output.
    fn crypt(job: &mut Job<'_, Self::Key>, direction: Direction);

    /// How `backend` runs several messages together, if that can be faster than one by one.
    #[inline]
    fn grouping<'k>(_backend: Backend, _batch: Outline) -> Option<&'k Grouping<Self::Key>> {
        None
    }
}
