//! The work that a thread can take.

use super::buffer::Buffer;
use crate::Suite;
use crate::chunks::{self, Chunks, Failure, opened_size, sealed_size};
use crate::format::Keys;
use core::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Seal,
    Open,
}

/// Chunks to seal or open. Nothing changes its input, so a job that a worker loses can be run again.
#[derive(Clone)]
pub struct Job {
    pub direction: Direction,
    /// The index of the first chunk, which also tells the jobs of a stream apart.
    pub first: u64,
    pub input: Arc<Buffer>,
    pub range: Range<usize>,
    pub is_last: bool,
}

/// The result of a job. After a failure, `output` has only the chunks before it.
pub struct Done {
    pub output: Buffer,
    pub outcome: Result<(), Failure>,
}

impl Job {
    pub fn chunks(&self) -> Chunks<'_> {
        Chunks { first: self.first, bytes: &self.input[self.range.clone()], is_last: self.is_last }
    }

    pub fn run<S: Suite>(&self, keys: &Keys<S>, output: Buffer) -> Done {
        self.direction.run(keys, self.chunks(), output)
    }
}

impl Direction {
    /// Appends the result of `input` to `output`.
    pub fn run<S: Suite>(self, keys: &Keys<S>, input: Chunks<'_>, mut output: Buffer) -> Done {
        let len = match self {
            Self::Seal => sealed_size::<S>(input.bytes.len(), input.is_last),
            Self::Open => opened_size::<S>(input.bytes.len()),
        };
        let outcome = match self {
            Self::Seal => chunks::seal(keys, input, output.spare(len))
                .map_err(|error| Failure { verified: 0, error }),
            Self::Open => chunks::open(keys, input, output.spare(len)),
        };
        output.advance(outcome.map_or_else(|failure| failure.verified, |()| len));
        Done { output, outcome }
    }
}
