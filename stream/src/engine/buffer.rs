//! Memory that leaves nothing behind.

use super::spares;
use crate::wipe;
use core::{mem, ops::Deref};
use std::vec::Vec;

/// Large buffers start at a page. On AMD Zen 3 the kernel's copy is four times slower into one that
/// starts 16 bytes past a page, as a large `Vec` does.
const PAGE: usize = 4096;

/// Bytes in an allocation that is wiped when it is dropped or outgrown, as a `Vec`'s would not be.
#[derive(Default)]
pub struct Buffer {
    memory: Vec<u8>,
    /// The contents are `memory[start..end]`.
    start: usize,
    end: usize,
    /// No byte from here or from `end` on was ever handed out, so a short stream has little to wipe.
    touched: usize,
    is_public: bool,
}

impl Buffer {
    /// A buffer that will hold only sealed bytes, and so is not wiped.
    pub fn public() -> Self {
        Self { memory: Vec::new(), start: 0, end: 0, touched: 0, is_public: true }
    }

    pub fn capacity(&self) -> usize {
        self.memory.len() - self.start
    }

    /// Makes room for `capacity` bytes in all.
    pub fn grow_to(&mut self, capacity: usize) {
        if capacity > self.capacity() {
            let padding = if capacity >= 8 * PAGE { PAGE } else { 0 };
            let mut memory = spares::take(capacity + padding);
            let start = (memory.as_ptr().addr().wrapping_neg() % PAGE).min(padding);
            let end = start + self.len();
            memory[start..end].copy_from_slice(self);
            *self = Self { memory, start, end, touched: end, is_public: self.is_public };
        }
    }

    /// The next `len` bytes after the contents, which [`advance`](Self::advance) adds to them.
    pub fn spare(&mut self, len: usize) -> &mut [u8] {
        self.grow_to(self.len() + len);
        self.touched = self.touched.max(self.end + len);
        &mut self.memory[self.end..][..len]
    }

    pub fn advance(&mut self, len: usize) {
        self.end += len;
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.grow_to(self.len() + bytes.len());
        self.extend_within_capacity(bytes);
    }

    #[inline]
    pub fn extend_within_capacity(&mut self, bytes: &[u8]) {
        let start = self.end;
        self.end += bytes.len();
        self.memory[start..self.end].copy_from_slice(bytes);
    }

    /// Removes the first `len` bytes.
    pub fn discard(&mut self, len: usize) {
        if len > 0 {
            self.touched = self.touched.max(self.end);
            self.memory.copy_within(self.start + len..self.end, self.start);
            self.end -= len;
        }
    }

    pub fn clear(&mut self) {
        self.discard(self.len());
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.end - self.start
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.memory[self.start..self.end]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // With AVX-512, `memset` is very slow on the dangling pointer of an empty `Vec`.
        if !self.is_public && !self.memory.is_empty() {
            wipe::bytes(&mut self.memory[self.start..self.touched.max(self.end)]);
        }
        spares::give_back(mem::take(&mut self.memory));
    }
}
