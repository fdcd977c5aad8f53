//! Seals or opens consecutive chunks from one buffer to another, in batches and on threads.

use super::threads::{GROUP, Threads};
use crate::format::{Keys, damaged, parts};
use crate::layout::{CHUNK_LEN, sealed_chunk_len, tag_len};
use crate::{Error, Suite};
use aead::inout::InOutBuf;
use aeadkit_common::Message;
use std::sync::{Mutex, PoisonError};
use std::vec::Vec;

/// The index of a chunk that failed, and why.
pub type Failure = (u64, Error);

/// Consecutive chunks. Only the last may be short.
pub struct Chunks<'a> {
    pub first: u64,
    pub count: usize,
    pub input: &'a [u8],
    pub output: &'a mut [u8],
}

impl Chunks<'_> {
    /// Cuts these into runs of `step` chunks. A full chunk has `sizes` in the input and the output.
    fn split(self, step: usize, sizes: [usize; 2]) -> impl ExactSizeIterator<Item = Self> {
        let Self { first, count, mut input, mut output } = self;
        (0..count).step_by(step).map(move |at| Self {
            first: first + at as u64,
            count: step.min(count - at),
            input: input.split_off(..input.len().min(step * sizes[0])).expect("in range"),
            output: output.split_off_mut(..output.len().min(step * sizes[1])).expect("in range"),
        })
    }

    /// Does `work` on each group, and returns the earliest failure.
    fn share(
        self,
        threads: Threads,
        sizes: [usize; 2],
        work: impl Fn(Self) -> Result<(), Failure> + Sync,
        meanwhile: impl FnOnce(),
    ) -> Result<(), Failure> {
        let failures = Mutex::new(Vec::new());
        let work = |group| {
            if let Err(failure) = work(group) {
                failures.lock().unwrap_or_else(PoisonError::into_inner).push(failure);
            }
        };
        threads.share(self.split(GROUP, sizes), work, meanwhile);
        let failures = failures.into_inner().unwrap_or_else(PoisonError::into_inner);
        failures.into_iter().min_by_key(|&(index, _)| index).map_or(Ok(()), Err)
    }
}

/// Seals a window. The calling thread runs `meanwhile` before it joins in.
pub fn seal<S: Suite>(
    keys: &Keys<S>,
    window: Chunks<'_>,
    threads: Threads,
    meanwhile: impl FnOnce(),
) -> Result<(), Failure> {
    let sizes = [CHUNK_LEN, sealed_chunk_len::<S>()];
    let work = |group: Chunks<'_>| {
        let (first, mut chunks) = (group.first, group.split(1, sizes));
        match S::BATCHES {
            Some(batches) => (batches.encrypt)(&keys.cipher, &mut messages(keys, chunks)?)
                .map_err(|_| (first, Error::ChunkSize)),
            None => chunks.try_for_each(|Chunks { first: index, input, output, .. }| {
                let [text, tag] = parts::<S>(input.len());
                let text = InOutBuf::new(input, &mut output[text]).expect("cut to size");
                let computed = keys.seal(index, text).map_err(|error| (index, error))?;
                output[tag].copy_from_slice(&computed);
                Ok(())
            }),
        }
    };
    window.share(threads, sizes, work, meanwhile)
}

/// Opens a window, likewise. After a failure the output has zeros from that chunk on.
pub fn open<S: Suite>(
    keys: &Keys<S>,
    window: Chunks<'_>,
    threads: Threads,
    meanwhile: impl FnOnce(),
) -> Result<(), Failure> {
    let sizes = [sealed_chunk_len::<S>(), CHUNK_LEN];
    let work = |group: Chunks<'_>| {
        let (first, mut chunks) = (group.first, group.split(1, sizes));
        match S::BATCHES {
            Some(batches) => {
                let mut messages = messages(keys, chunks)?;
                _ = (batches.decrypt)(&keys.cipher, &mut messages);
                (first..).zip(messages).try_for_each(|(index, message)| {
                    message.verdict().map_err(|_| (index, damaged(index, message.buffer.len())))
                })
            }
            None => chunks.try_for_each(|Chunks { first: index, input, output, .. }| {
                let [text, tag] = parts::<S>(input.len() - tag_len::<S>());
                let text = InOutBuf::new(&input[text], output).expect("cut to size");
                let tag = input[tag].try_into().expect("cut to size");
                keys.open(index, text, tag).map_err(|error| (index, error))
            }),
        }
    };
    let Chunks { first, count, input, output } = window;
    let outcome = Chunks { first, count, input, output }.share(threads, sizes, work, meanwhile);
    outcome.inspect_err(|(index, _)| output[(index - first) as usize * CHUNK_LEN..].fill(0))
}

/// A batch with a message for each chunk.
fn messages<'a, S: Suite>(
    keys: &Keys<S>,
    chunks: impl ExactSizeIterator<Item = Chunks<'a>>,
) -> Result<Vec<Message<'a, S::Aead>>, Failure> {
    let (mut messages, mut first) = (Vec::with_capacity(chunks.len()), None);
    for Chunks { first: index, input, output, .. } in chunks {
        // None of the batch will run, so the failure is that of its first chunk.
        let first = *first.get_or_insert(index);
        let nonce = keys.nonce(index).map_err(|error| (first, error))?;
        let message = match input.len() < output.len() {
            true => Message::sealing(nonce, &[], output, input.len()),
            false => Message::opening(nonce, &[], output),
        };
        messages.push(message.reading_from(input));
    }
    Ok(messages)
}
