//! Each thread keeps the memory of two large buffers for its next stream.
//!
//! An allocator such as glibc's returns blocks of this size to the system. Faulting them in again
//! would cost an Ascon stream of 200 kB three times as much as sealing it.

use crate::chunks::BATCH;
use crate::layout::CHUNK_LEN;
use core::{cell::RefCell, mem, ops::RangeInclusive};
use std::{thread_local, vec, vec::Vec};

/// Allocators reuse smaller blocks by themselves. The largest holds a batch, its tags and some padding.
const KEPT_SIZES: RangeInclusive<usize> = 4 * CHUNK_LEN..=(BATCH + 1) * CHUNK_LEN;

thread_local! {
    /// A stream with one thread has two large buffers.
    static SPARES: RefCell<[Vec<u8>; 2]> = const { RefCell::new([Vec::new(), Vec::new()]) };
}

/// At least `len` bytes, which are zeros or were once part of a sealed stream.
pub fn take(len: usize) -> Vec<u8> {
    let spare = with_spares(len, |spares| {
        spares.iter_mut().find(|spare| spare.len() >= len).map(mem::take)
    });
    spare.flatten().unwrap_or_else(|| vec![0; len])
}

/// Keeps `memory` in place of a shorter spare, or else frees it. It must hold no secret.
pub fn give_back(memory: Vec<u8>) {
    with_spares(memory.len(), |[shorter, _]| {
        if memory.len() > shorter.len() {
            *shorter = memory;
        }
    });
}

/// Gives `work` the spares, the shorter first.
///
/// Does nothing if blocks of `len` bytes are not kept, or if the thread is ending and has freed its spares.
fn with_spares<T>(len: usize, work: impl FnOnce(&mut [Vec<u8>; 2]) -> T) -> Option<T> {
    let in_order = |spares: &RefCell<[Vec<u8>; 2]>| {
        let spares = &mut *spares.borrow_mut();
        if spares[0].len() > spares[1].len() {
            spares.reverse();
        }
        work(spares)
    };
    KEPT_SIZES.contains(&len).then(|| SPARES.try_with(in_order).ok())?
}
