//! Sealed bytes that have been received and not yet opened.

use super::buffer::Buffer;
use core::{mem, ops::Range};
use std::sync::Arc;

/// Two buffers, so that one can be filled while workers still read the other. With one thread the
/// second is never allocated.
pub struct Inbox {
    current: Arc<Buffer>,
    /// How many bytes of `current` have been taken.
    taken: usize,
    previous: Option<Arc<Buffer>>,
}

impl Inbox {
    pub fn new() -> Self {
        Self { current: Arc::new(Buffer::public()), taken: 0, previous: None }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.current[self.taken..]
    }

    /// Removes the first `len` bytes, and returns where they still lie.
    pub fn take(&mut self, len: usize) -> (Arc<Buffer>, Range<usize>) {
        self.taken += len;
        (Arc::clone(&self.current), self.taken - len..self.taken)
    }

    pub fn clear(&mut self) {
        self.taken = self.current.len();
    }

    /// Whether a buffer is free of jobs, so that receiving needs no third one.
    pub fn has_free_buffer(&self) -> bool {
        self.previous.as_ref().is_none_or(|previous| Arc::strong_count(previous) == 1)
    }

    /// A buffer with just the bytes that have not been taken, to append to.
    pub fn buffer(&mut self) -> &mut Buffer {
        if Arc::get_mut(&mut self.current).is_none() {
            let mut free =
                self.previous.take().and_then(Arc::into_inner).unwrap_or_else(Buffer::public);
            free.clear();
            free.extend(self.bytes());
            self.previous = Some(mem::replace(&mut self.current, Arc::new(free)));
            self.taken = 0;
        }
        let buffer = Arc::get_mut(&mut self.current).expect("no job has it");
        buffer.discard(mem::take(&mut self.taken));
        buffer
    }
}
