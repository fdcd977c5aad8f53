//! Memory that leaves nothing behind.

use core::ops::Deref;
use std::{vec, vec::Vec};

/// Bytes in an allocation that is wiped when it is dropped or outgrown, as a `Vec`'s would not be.
#[derive(Default)]
pub struct Buffer {
    memory: Vec<u8>,
    len: usize,
    /// No byte from here on was ever handed out, so a short stream has little to wipe.
    touched: usize,
}

impl Buffer {
    /// The next `len` bytes after the contents, which [`advance`](Self::advance) adds to them.
    pub fn spare(&mut self, len: usize) -> &mut [u8] {
        let end = self.len + len;
        if end > self.memory.len() {
            // Half as much again keeps the copying linear, and the waste within a thread's budget.
            let mut memory = vec![0; end.max(self.memory.len() / 2 * 3)];
            memory[..self.len].copy_from_slice(self);
            *self = Self { memory, len: self.len, touched: 0 };
        }
        self.touched = self.touched.max(end);
        &mut self.memory[self.len..end]
    }

    pub fn advance(&mut self, len: usize) {
        self.len += len;
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.spare(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    /// Removes the first `len` bytes.
    pub fn discard(&mut self, len: usize) {
        self.memory.copy_within(len..self.len, 0);
        self.len -= len;
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.memory[..self.len]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // `Zeroize` would write one byte at a time, which is slower than sealing them.
        let touched = &mut self.memory[..self.touched];
        touched.fill(0);
        zeroize::optimization_barrier(touched);
    }
}
