//! Buffers at chosen addresses, where a stray access shows.
#![allow(unsafe_code)]

use aead::{Buffer, Error};
use region::{Allocation, Protection, page};
use std::cell::RefCell;
use std::slice;

pub use crate::allocations::without_allocating;

/// Whole pages, between two that fault when touched.
struct Guarded(Allocation);

impl Guarded {
    fn new(len: usize) -> Self {
        let len = len.next_multiple_of(page::size());
        let pages = region::alloc(len + 2 * page::size(), Protection::NONE).expect("memory");
        let start = pages.as_ptr::<u8>().wrapping_add(page::size());
        // SAFETY: the pages are ours alone.
        unsafe { region::protect(start, len, Protection::READ_WRITE) }.expect("access");
        Self(pages)
    }

    fn len(&self) -> usize {
        self.0.len() - 2 * page::size()
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: these are the pages that `new` opened.
        unsafe { slice::from_raw_parts(self.0.as_ptr::<u8>().add(page::size()), self.len()) }
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and the borrow is exclusive.
        unsafe {
            slice::from_raw_parts_mut(self.0.as_mut_ptr::<u8>().add(page::size()), self.len())
        }
    }
}

// Mapping pages anew for each buffer would take longer than the ciphers do.
thread_local!(static SPARE: RefCell<Vec<Guarded>> = const { RefCell::new(Vec::new()) });

/// Where a buffer lies.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// So many bytes past a multiple of 64.
    Offset(usize),
    /// It ends at a guard page.
    BeforeGuard,
    /// It starts at the end of a guard page.
    AfterGuard,
}

impl Place {
    /// One guard or the other.
    pub fn guarded(choice: usize) -> Self {
        if choice % 3 == 2 { Self::AfterGuard } else { Self::BeforeGuard }
    }

    /// A place for another buffer of the same call.
    pub fn other(self, salt: usize) -> Self {
        match self {
            Self::Offset(offset) => Self::Offset(offset * (2 * salt + 1) + salt),
            guarded => guarded,
        }
    }
}

const FENCE: u8 = 0xa5;
const FENCE_LEN: usize = 128;

/// A buffer of fixed capacity, with a fence or a guard page on each side.
///
/// Dropping it checks that the fences are whole.
pub struct Placed {
    memory: Option<Guarded>,
    start: usize,
    len: usize,
    capacity: usize,
}

impl Placed {
    /// A copy of `contents` that cannot grow.
    pub fn new(contents: &[u8], place: Place) -> Self {
        Self::with_capacity(contents, place, contents.len())
    }

    /// A copy of `contents` that can grow to `capacity`.
    pub fn with_capacity(contents: &[u8], place: Place, capacity: usize) -> Self {
        let needed = capacity + 3 * FENCE_LEN;
        let spare = SPARE.with_borrow_mut(Vec::pop).filter(|memory| memory.len() >= needed);
        let memory = spare.unwrap_or_else(|| Guarded::new(needed));
        let start = match place {
            Place::Offset(offset) => FENCE_LEN + offset % 64,
            Place::BeforeGuard => memory.len() - capacity,
            Place::AfterGuard => 0,
        };
        let mut placed = Self { memory: Some(memory), start, len: contents.len(), capacity };
        placed.fenced().0.fill(FENCE);
        placed.as_mut().copy_from_slice(contents);
        placed
    }

    /// The buffer with its fences, and where it starts among them.
    fn fenced(&mut self) -> (&mut [u8], usize) {
        let (bytes, before) =
            (self.memory.as_mut().expect("live").bytes_mut(), self.start.min(FENCE_LEN));
        let end = bytes.len().min(self.start + self.capacity + FENCE_LEN);
        (&mut bytes[self.start - before..end], before)
    }
}

impl AsRef<[u8]> for Placed {
    fn as_ref(&self) -> &[u8] {
        &self.memory.as_ref().expect("live").bytes()[self.start..][..self.len]
    }
}

impl AsMut<[u8]> for Placed {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.memory.as_mut().expect("live").bytes_mut()[self.start..][..self.len]
    }
}

impl Buffer for Placed {
    fn extend_from_slice(&mut self, other: &[u8]) -> aead::Result<()> {
        let old_len = self.len;
        self.len = Some(old_len + other.len()).filter(|&len| len <= self.capacity).ok_or(Error)?;
        self.as_mut()[old_len..].copy_from_slice(other);
        Ok(())
    }

    fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl Drop for Placed {
    fn drop(&mut self) {
        let capacity = self.capacity;
        let (bytes, start) = self.fenced();
        let is_whole = |fence: &[u8]| *fence == [FENCE; FENCE_LEN][..fence.len()];
        let are_whole = is_whole(&bytes[..start]) && is_whole(&bytes[start + capacity..]);
        assert!(are_whole || std::thread::panicking(), "a write went astray");
        SPARE.with_borrow_mut(|spare| spare.extend(self.memory.take()));
    }
}
