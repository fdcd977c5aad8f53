//! The suite for AEADs.

mod answers;
mod batches;
mod erased;
mod pieces;
mod refusals;
mod segments;
mod sizes;
mod tour;
mod trailers;

pub use answers::check_answers;
pub use erased::Cipher;

use crate::keys::{Named, check_key, from_key, keyed};
use crate::models::Model;
use crate::vectors::Inputs;
use aead::array::typenum::Unsigned;
use aead::{AeadInOut, KeySizeUser, TagPosition};
use aeadkit_calls::traits::{AdInPieces, FromKey, Segments, Trailer};
use aeadkit_calls::{Expansion, Listed, Row};
use aeadkit_common::{AeadBatch, Backend, Piecewise, PiecewiseDecrypt, WithBackend};

type New = fn(&[u8], Backend) -> Box<dyn Cipher>;

/// A cipher under test.
pub struct Subject {
    /// What the catalogue says about it.
    pub row: Row,
    /// What it can do besides one message in one call.
    pub can: Capabilities,
    model: Model,
    new: New,
    check_key: Option<fn(&Row)>,
    key_len: usize,
    nonce_len: usize,
    tag_len: usize,
    tag_position: TagPosition,
}

/// For each capability of the catalogue, a field for its calls and a method that sets them.
#[derive(Default)]
pub struct Capabilities {
    batch: Option<erased::RunBatch>,
    pieces: Option<erased::WithEncryptor>,
    verifier: Option<erased::WithDecryptor>,
    ad_pieces: Option<erased::WithEncryptor>,
    segments: Option<erased::DecryptSegments>,
    trailer: Option<erased::WithTrailer>,
}

#[allow(missing_docs, reason = "`aeadkit_calls::traits` describes them")]
impl Capabilities {
    pub fn batch<A: AeadBatch + 'static>(&mut self) {
        self.batch = Some(erased::run_batch::<A>);
    }

    pub fn pieces<A: Piecewise + 'static>(&mut self) {
        self.pieces = Some(erased::with_encryptor::<A>);
    }

    pub fn verifier<A: PiecewiseDecrypt + Piecewise + 'static>(&mut self) {
        self.verifier = Some(erased::with_tag_first_or_last::<A>);
    }

    pub fn tag_first<A: PiecewiseDecrypt + 'static>(&mut self) {
        self.verifier = Some(erased::with_tag_first::<A>);
    }

    pub fn ad_pieces<A: AdInPieces + 'static>(&mut self) {
        self.ad_pieces = Some(erased::with_encryptor_after_pieces::<A>);
    }

    pub fn segments<A: Segments + 'static>(&mut self) {
        self.segments = Some(erased::decrypt_segments::<A>);
    }

    pub fn trailer<A: Trailer + 'static>(&mut self) {
        self.trailer = Some(erased::with_trailer::<A>);
    }
}

impl Subject {
    /// A type of the catalogue, with no capabilities yet.
    pub fn listed<A: AeadInOut + Listed + FromKey + Named>(model: Model) -> Self {
        let new: New = |key, backend| Box::new(from_key::<A>(key, backend));
        Self { check_key: Some(check_key::<A>), ..Self::of::<A>(A::ROW, model, new) }
    }

    /// An instance of a generic type that the catalogue does not list.
    pub fn unlisted<A: AeadInOut + WithBackend + Named>(model: Model) -> Self {
        let row = Row { vectors: None, ..Row::named(std::any::type_name::<A>()) };
        Self::of::<A>(row, model, |key, backend| Box::new(keyed::<A>(key, backend)))
    }

    fn of<A: AeadInOut + KeySizeUser>(row: Row, model: Model, new: New) -> Self {
        Self {
            row,
            can: Capabilities::default(),
            model,
            new,
            check_key: None,
            key_len: A::KeySize::USIZE,
            nonce_len: A::NonceSize::USIZE,
            tag_len: A::TagSize::USIZE,
            tag_position: A::TAG_POSITION,
        }
    }

    /// Whether it has the capability `batch`.
    pub fn has_batches(&self) -> bool {
        self.can.batch.is_some()
    }

    /// Whether it has the capability `pieces`.
    pub fn has_pieces(&self) -> bool {
        self.can.pieces.is_some()
    }

    /// Whether it has the capability `verifier` or `tag_first`.
    pub fn has_verifier(&self) -> bool {
        self.can.verifier.is_some()
    }

    /// The type with a key, on one back end.
    pub fn cipher(&self, key: &[u8], backend: Backend) -> Box<dyn Cipher> {
        (self.new)(key, backend)
    }

    /// The key is named, small and wiped.
    pub fn key(&self) {
        self.check_key.expect("a listed type")(&self.row);
    }

    /// Seeded inputs of these lengths, or as near as the cipher allows.
    pub fn inputs(&self, seed: u64, ad_len: usize, len: usize) -> Inputs {
        Inputs::generate(seed, [self.key_len, self.nonce_len, ad_len, self.legal(len)])
    }

    fn legal(&self, len: usize) -> usize {
        self.row.max_message.min(len as u64) as usize
    }

    fn wire_len(&self, len: usize) -> usize {
        match self.row.expansion {
            Expansion::Fixed => len + self.tag_len,
            Expansion::Segments(segment) => len + self.tag_len * len.div_ceil(segment).max(1),
            Expansion::Padded { block, tag } => (len / block + 1) * block + tag,
        }
    }

    /// The length of the longest message that has an output of this length, if any has.
    fn message_len(&self, wire_len: usize) -> Option<usize> {
        (0..=self.legal(wire_len)).rev().find(|&len| self.wire_len(len) == wire_len)
    }

    /// The body and the tag that the detached methods give, if they can express `wire`.
    fn detach(&self, wire: &[u8], len: usize) -> Option<(Vec<u8>, Vec<u8>)> {
        let (body, tag) = match self.tag_position {
            TagPosition::Postfix => wire.split_at(len),
            TagPosition::Prefix => (&wire[self.tag_len..], &wire[..self.tag_len]),
        };
        let fill = self.tag_len.checked_sub(tag.len())?;
        Some((body.to_vec(), [tag, &vec![0; fill]].concat()))
    }
}
