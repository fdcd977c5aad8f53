//! Associated data and messages that arrive in pieces.

use crate::alone::{Step, take_step};
use crate::format::Format;
use crate::key::Key;
use crate::permutation::State;
use aead::consts::U16;
use aeadkit_common::cpu::{Block, HasBackend};
use aeadkit_common::mode::{Buffered, Direction, Io, Job, Next};
use aeadkit_common::secret::{Secret, building};
use aeadkit_common::{Backend, mode};
use core::fmt;

/// One message in progress, of any of the ciphers.
#[derive(Clone)]
pub struct Progress {
    state: Secret<State<u64>>,
    /// A pointer keeps the format out of the public types.
    take_step: fn(Backend, &mut State<u64>, &mut Job<'_, Key>, Step),
}

impl Progress {
    pub(crate) fn new<F: Format>(key: &Key, nonce: &[u8]) -> Self {
        let mut progress = Self { state: Secret::default(), take_step: take_step::<F> };
        progress.take_header(key, nonce, &[], Step::Initialise);
        progress
    }

    /// Takes a step that has no text.
    pub(crate) fn take_header(&mut self, key: &Key, nonce: &[u8], ad: &[u8], step: Step) {
        let job = &mut Job { key, nonce, ad, io: Io::apart(&[], &mut []), tag: &mut [0; _] };
        (self.take_step)(key.backend(), &mut self.state, job, step);
    }
}

impl mode::Progress for Progress {
    type Key = Key;
    type BlockSize = U16;

    fn advance(&mut self, job: &mut Job<'_, Key>, next: Next, direction: Direction) {
        let step = if next == Next::End { Step::TextRest } else { Step::TextBlocks };
        (self.take_step)(job.key.backend(), &mut self.state, job, step(direction));
    }
}

/// A message whose associated data is still arriving.
///
/// It comes from a cipher's `begin`, as in [`AsconAead128::begin`](crate::AsconAead128::begin).
/// It is not `Clone`: a copy would reuse the nonce.
pub struct AssociatedData<'key> {
    key: &'key Key,
    progress: Progress,
    tag_len: usize,
    /// The latest 1 to 16 bytes wait here, so that the last step sees whether there were any.
    held: Secret<Block>,
    held_len: usize,
}

impl<'key> AssociatedData<'key> {
    pub(crate) fn new(key: &'key Key, progress: Progress, tag_len: usize) -> Self {
        Self { key, progress, tag_len, held: Secret::default(), held_len: 0 }
    }

    /// Takes in the next piece of associated data.
    pub fn update(&mut self, piece: &[u8]) {
        let (filling, rest) = piece.split_at(piece.len().min(16 - self.held_len));
        self.held[self.held_len..][..filling.len()].copy_from_slice(filling);
        self.held_len += filling.len();
        if !rest.is_empty() {
            let (blocks, last) = rest.split_at((rest.len() - 1) / 16 * 16);
            for blocks in [&self.held[..], blocks] {
                self.progress.take_header(self.key, &[], blocks, Step::AssociatedBlocks);
            }
            self.held[..last.len()].copy_from_slice(last);
            self.held_len = last.len();
        }
    }

    /// Ends the associated data, and returns the [`Encryptor`](crate::Encryptor) of the message,
    /// which has the same type for every Ascon cipher.
    pub fn finish(mut self) -> Buffered<&'key Key, Progress> {
        self.progress.take_header(self.key, &[], &self.held[..self.held_len], Step::AssociatedRest);
        // Dropping the original wipes it, where moving it would not.
        building(|| Buffered::resume(self.key, self.progress.clone(), u64::MAX, self.tag_len))
    }
}

impl fmt::Debug for AssociatedData<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AssociatedData").finish_non_exhaustive()
    }
}
