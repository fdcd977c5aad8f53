//! Counting allocations, and placing buffers.
#![allow(unsafe_code)]

use aead::{Buffer, Error};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Runs `work`, which must not allocate.
pub fn without_allocating<R>(work: impl FnOnce() -> R) -> R {
    let before = ALLOCATIONS.get();
    let result = work();
    assert_eq!(ALLOCATIONS.get(), before, "it allocated");
    result
}

const FENCE: u8 = 0xa5;

/// A buffer of fixed capacity, `offset` bytes past a multiple of 64, fenced on both sides.
///
/// Dropping it checks that the fences are whole.
pub struct Placed {
    memory: Vec<u8>,
    start: usize,
    len: usize,
    capacity: usize,
}

impl Placed {
    /// A copy of `contents` that cannot grow.
    pub fn new(contents: &[u8], offset: usize) -> Self {
        Self::with_capacity(contents, offset, contents.len())
    }

    /// A copy of `contents` that can grow to `capacity`.
    pub fn with_capacity(contents: &[u8], offset: usize, capacity: usize) -> Self {
        let mut memory = vec![FENCE; capacity + 256];
        let start = 64 + memory.as_ptr().addr().wrapping_neg() % 64 + offset % 64;
        memory[start..][..contents.len()].copy_from_slice(contents);
        Self { memory, start, len: contents.len(), capacity }
    }
}

impl AsRef<[u8]> for Placed {
    fn as_ref(&self) -> &[u8] {
        &self.memory[self.start..][..self.len]
    }
}

impl AsMut<[u8]> for Placed {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.memory[self.start..][..self.len]
    }
}

impl Buffer for Placed {
    fn extend_from_slice(&mut self, other: &[u8]) -> aead::Result<()> {
        let room = &mut self.memory[self.start..][self.len..self.capacity];
        room.get_mut(..other.len()).ok_or(Error)?.copy_from_slice(other);
        self.len += other.len();
        Ok(())
    }

    fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl Drop for Placed {
    fn drop(&mut self) {
        let mut fences =
            self.memory[..self.start].iter().chain(&self.memory[self.start + self.capacity..]);
        assert!(
            std::thread::panicking() || fences.all(|&byte| byte == FENCE),
            "a write went astray"
        );
    }
}
