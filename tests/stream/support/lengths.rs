//! Lengths and offsets for the property tests, biased towards the boundaries of chunks.

use aeadkit_stream::CHUNK_LEN;
use arbitrary::Arbitrary;

/// A place within a chunk.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Place {
    Start,
    NearStart(u8),
    NearEnd(u8),
    Anywhere(u16),
}

impl Place {
    pub fn within(self, chunk_len: usize) -> usize {
        match self {
            Self::Start => 0,
            Self::NearStart(step) => usize::from(step % 20),
            Self::NearEnd(step) => chunk_len - 1 - usize::from(step % 20),
            Self::Anywhere(at) => usize::from(at) % chunk_len,
        }
    }
}

/// An offset in one of the chunks of a stream.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Offset(u16, Place);

impl Offset {
    pub fn among(self, chunks: usize, chunk_len: usize) -> usize {
        usize::from(self.0) % chunks * chunk_len + self.1.within(chunk_len)
    }
}

/// The length of a read, a write or a message. It is often less than one chunk, and at most 70 chunks.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Length(u8, Offset);

impl Length {
    pub fn get(self) -> usize {
        self.1.among([1, 1, 3, 5, 18, 70][usize::from(self.0 % 6)], CHUNK_LEN)
    }
}

/// How many threads a stream may use, and a length that is often enough for them to start.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Size {
    OneThread(Length),
    Threads { has_three: bool, chunks: u8, rest: Length },
}

impl Size {
    pub fn threads(self) -> usize {
        match self {
            Self::OneThread(_) => 1,
            Self::Threads { has_three, .. } => 2 + usize::from(has_three),
        }
    }

    pub fn message_len(self) -> usize {
        match self {
            Self::OneThread(len) => len.get(),
            Self::Threads { chunks, rest, .. } => usize::from(chunks) * CHUNK_LEN + rest.get(),
        }
    }
}
