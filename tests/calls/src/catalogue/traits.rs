//! One way to call each kind of type, and each capability that has no public trait.
//!
//! An `aead` is called through `AeadInOut` and [`FromKey`], a `digest` through [`Digest`], and a
//! `primitive` through [`Primitive`].
//!
//! | Capability | Of | Its trait |
//! |---|---|---|
//! | `batch` | `aead` | `AeadBatch` |
//! | `pieces` | `aead` | `Piecewise` |
//! | `verifier` | `aead` | `PiecewiseDecrypt`, with the tag first or last |
//! | `tag_first` | `aead` | `PiecewiseDecrypt`, with the tag first |
//! | `ad_pieces` | `aead` | [`AdInPieces`] |
//! | `segments` | `aead` | [`Segments`] |
//! | `trailer` | `aead` | [`Trailer`] |
//! | `verify` | `digest` | [`Verify`] |
//! | `squeeze` | `digest` | `ExtendableOutput` |
//! | `key` | `digest`, `primitive` | [`FromKey`] |

use aead::{AeadInOut, Key, KeyInit, Nonce, Result, Tag};
use aeadkit_common::{Backend, Piecewise};

/// Which way a primitive is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The cipher or permutation itself.
    Encrypt,
    /// Its inverse.
    Decrypt,
}

/// A type with a key.
pub trait FromKey: KeyInit {
    /// Sets up the key. A mode over a caller's primitive ignores `backend`.
    fn from_key(key: &Key<Self>, backend: Backend) -> Self;

    /// The key's back end, unless a caller's primitive picks its own.
    fn chosen_backend(&self) -> Option<Backend>;
}

/// A hash, an XOF or a MAC.
pub trait Digest: Clone {
    /// The size of its key, or 0.
    const KEY_LEN: usize;
    /// The size of its output. An XOF gives 64 bytes.
    const OUTPUT_LEN: usize;

    /// Returns the state before any input. Only a CXOF uses `customization`.
    fn start(key: &[u8], customization: &[u8], backend: Backend) -> Self;

    /// Takes in more of the message.
    fn absorb(&mut self, piece: &[u8]);

    /// Writes `OUTPUT_LEN` bytes.
    fn finish(self, output: &mut [u8]);
}

/// A MAC.
pub trait Verify: Digest {
    /// Whether `tag` is right.
    fn accepts(self, tag: &[u8]) -> bool;
}

/// A block cipher, a tweakable one, or a permutation.
pub trait Primitive: Sized {
    /// The size of its key, or 0.
    const KEY_LEN: usize;
    /// The size of its tweak, or 0. Any bytes past the sixteenth are public.
    const TWEAK_LEN: usize;
    /// The size of a block.
    const BLOCK_LEN: usize;
    /// Whether [`all_blocks`](Self::all_blocks) calls a method for many blocks, and so needs checks of
    /// its own.
    const HAS_BULK_METHOD: bool = false;

    /// Sets up the key, if there is one.
    fn start(key: &[u8], backend: Backend) -> Self;

    /// Transforms every whole block by a call of its own.
    fn each_block(&self, direction: Direction, tweak: &[u8], blocks: &mut [u8]);

    /// Transforms every whole block in one call. MEM increments its tweak for each block.
    #[inline]
    fn all_blocks(&self, direction: Direction, tweak: &[u8], blocks: &mut [u8]) {
        self.each_block(direction, tweak, blocks);
    }
}

/// A legal value for the bytes of a tweak past the sixteenth, which only MEM has.
pub const PUBLIC_TWEAK: [u8; 6] = [0, 0, 0, 5, 3, 1];

/// An AEAD that accepts its associated data in several calls.
pub trait AdInPieces: Piecewise {
    /// An encryptor that has taken in `pieces`.
    fn encryptor_after(&self, nonce: &Nonce<Self>, pieces: &[&[u8]]) -> Self::Encryptor<'_>;
}

/// An AEAD whose decryptor releases each segment of plaintext once its tag is verified.
pub trait Segments: AeadInOut {
    /// Feeds the decryptor all of `pieces`, even after an error, and calls `take` with each released
    /// segment.
    fn decrypt_segments(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        pieces: &mut dyn Iterator<Item = &[u8]>,
        take: &mut dyn FnMut(&[u8]),
    ) -> Result<()>;
}

/// An AEAD that also authenticates a trailer: associated data that follows the message.
pub trait Trailer: AeadInOut {
    /// Calls `encrypt_with_trailer` in place, with no associated data before the message.
    fn seal_with_trailer(
        &self,
        nonce: &Nonce<Self>,
        body: &mut [u8],
        trailer: &[u8],
    ) -> Result<Tag<Self>>;

    /// Calls `decrypt_with_trailer` in the same way.
    fn open_with_trailer(
        &self,
        nonce: &Nonce<Self>,
        body: &mut [u8],
        trailer: &[u8],
        tag: &Tag<Self>,
    ) -> Result<()>;
}

/// Converts `bytes` to the array type that a call takes.
///
/// # Panics
/// If it has another size.
#[inline]
pub fn sized<'a, T>(bytes: &'a [u8]) -> &'a T
where
    &'a T: TryFrom<&'a [u8]>,
{
    bytes.try_into().unwrap_or_else(|_| panic!("a field of the wrong size"))
}
