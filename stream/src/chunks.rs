//! Seals or opens consecutive chunks from one buffer to another, in batches if the suite has them.
//!
//! Everything that takes more than one chunk at a time ends up here.

use crate::format::{Keys, damaged, parts};
use crate::layout::{CHUNK_LEN, MAX_CHUNKS, sealed_chunk_len, tag_len};
use crate::{Error, Suite, wipe};
use aead::inout::InOutBuf;
use aeadkit_common::Message;
use arrayvec::ArrayVec;

/// The most chunks in a batch: enough to fill its lanes, and few enough to stay in a core's cache.
pub const BATCH: usize = 16;

/// Consecutive chunks of a stream, as plaintext or sealed.
#[derive(Clone, Copy)]
pub struct Chunks<'a> {
    /// The index of the first.
    pub first: u64,
    pub bytes: &'a [u8],
    /// Whether the stream ends with them. Then a short chunk follows the full ones, even if no byte
    /// is left for it. Otherwise all are full.
    pub is_last: bool,
}

/// Where opening stopped, and why.
#[derive(Clone, Copy)]
pub struct Failure {
    /// The bytes of authentic plaintext before the chunk that failed.
    pub verified: usize,
    pub error: Error,
}

/// The length of the chunks that hold `len` bytes of plaintext.
pub fn sealed_size<S: Suite>(len: usize, is_last: bool) -> usize {
    len + (len / CHUNK_LEN + usize::from(is_last)) * tag_len::<S>()
}

/// The length of the plaintext in `len` bytes of chunks, if they are authentic.
pub fn opened_size<S: Suite>(len: usize) -> usize {
    let full = sealed_chunk_len::<S>();
    len / full * CHUNK_LEN + (len % full).saturating_sub(tag_len::<S>())
}

/// The length of the plaintext in one sealed chunk of `len` bytes.
pub fn text_len<S: Suite>(len: usize) -> Result<usize, Error> {
    match len.checked_sub(tag_len::<S>()) {
        None => Err(Error::CutOff),
        Some(len @ ..=CHUNK_LEN) => Ok(len),
        Some(_) => Err(Error::ChunkSize),
    }
}

/// One chunk, and the room for its result.
struct Chunk<'a> {
    index: u64,
    input: &'a [u8],
    output: &'a mut [u8],
}

impl<'a> Chunks<'a> {
    /// Each chunk in turn. A full one has `sizes` in the input and in the output.
    fn each(
        self,
        sizes: [usize; 2],
        mut output: &'a mut [u8],
    ) -> impl ExactSizeIterator<Item = Chunk<'a>> {
        let Self { first, bytes: mut input, is_last } = self;
        (0..input.len() / sizes[0] + usize::from(is_last)).map(move |at| Chunk {
            index: first.saturating_add(at as u64),
            input: input.split_off(..input.len().min(sizes[0])).expect("in range"),
            output: output.split_off_mut(..output.len().min(sizes[1])).expect("in range"),
        })
    }
}

/// Seals plaintext into `output`, whose length is its [`sealed_size`].
pub fn seal<S: Suite>(keys: &Keys<S>, plain: Chunks<'_>, output: &mut [u8]) -> Result<(), Error> {
    let mut chunks = plain.each([CHUNK_LEN, sealed_chunk_len::<S>()], output);
    wipe::after_chunks::<S, _>(chunks.len(), || {
        while let (Some(batches), 2..) = (S::BATCHES, chunks.len()) {
            let (mut batch, mut tags) = (ArrayVec::<_, BATCH>::new(), ArrayVec::<_, BATCH>::new());
            for Chunk { index, input, output } in chunks.by_ref().take(BATCH) {
                let [text, tag] = output.get_disjoint_mut(parts::<S>(input.len())).expect("apart");
                let message = Message::<S::Aead>::new(keys.nonce(index)?, &[], text);
                batch.push(message.reading_from(input));
                tags.push(tag);
            }
            (batches.encrypt)(&keys.cipher, &mut batch).map_err(|_| Error::ChunkSize)?;
            tags.iter_mut().zip(&batch).for_each(|(tag, sealed)| tag.copy_from_slice(&sealed.tag));
        }
        chunks.try_for_each(|Chunk { index, input, output }| {
            let [text, tag] = output.get_disjoint_mut(parts::<S>(input.len())).expect("apart");
            let text = InOutBuf::new(input, text).expect("cut to size");
            keys.seal(index, text).map(|computed| tag.copy_from_slice(&computed))
        })
    })
}

/// Opens chunks into `output`, whose length is their [`opened_size`].
///
/// The first chunk that fails decides the error, and the output has zeros from there on.
pub fn open<S: Suite>(
    keys: &Keys<S>,
    sealed: Chunks<'_>,
    output: &mut [u8],
) -> Result<(), Failure> {
    let mut verified = 0;
    let mut chunks = sealed.each([sealed_chunk_len::<S>(), CHUNK_LEN], output);
    let outcome = wipe::after_chunks::<S, _>(chunks.len(), || {
        // A chunk that has no tag or no nonce stays out of the batches, and is refused in its turn.
        let with_tags = sealed.bytes.len() + CHUNK_LEN;
        let with_nonces = usize::try_from(MAX_CHUNKS.saturating_sub(sealed.first));
        let mut sound =
            (with_tags / sealed_chunk_len::<S>()).min(with_nonces.unwrap_or(usize::MAX));
        while let (Some(batches), 2..) = (S::BATCHES, sound) {
            let mut batch = ArrayVec::<_, BATCH>::new();
            for Chunk { index, input, output } in chunks.by_ref().take(sound.min(BATCH)) {
                let [text, tag] = parts::<S>(output.len());
                let tag = input[tag].try_into().expect("cut to size");
                let message = Message::<S::Aead>::with_tag(keys.nonce(index)?, &[], output, tag);
                batch.push(message.reading_from(&input[text]));
            }
            // Each message has a verdict of its own, which tells the chunk.
            _ = (batches.decrypt)(&keys.cipher, &mut batch);
            for message in &batch {
                let index = sealed.first + (verified / CHUNK_LEN) as u64;
                message.verdict().map_err(|_| damaged(index, message.buffer.len()))?;
                verified += message.buffer.len();
            }
            sound -= sound.min(BATCH);
        }
        chunks.try_for_each(|Chunk { index, input, output }| {
            let len = text_len::<S>(input.len())?;
            let [text, tag] = parts::<S>(len);
            let text = InOutBuf::new(&input[text], output).expect("cut to size");
            keys.open(index, text, input[tag].try_into().expect("cut to size"))?;
            verified += len;
            Ok(())
        })
    });
    drop(chunks);
    outcome.map_err(|error| {
        wipe::bytes(&mut output[verified..]);
        Failure { verified, error }
    })
}
