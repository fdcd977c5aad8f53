//! How many chunks to buffer. Windows grow with the streak, so a short stream needs little memory
//! and starts no thread.

use crate::Suite;
use crate::chunks::BATCH;

/// How many bytes after the header are read first, so that a tiny stream needs no room for a chunk.
pub const FIRST_READ: usize = 2048;

/// A range is read exactly, with no read-ahead, up to this many chunks.
const EXACT_RANGE: u64 = 256;

/// The fewest chunks with which the cipher reaches its full speed. Larger buffers would cost a
/// short stream more to fault in and to wipe than they save in calls of its input or output.
pub const fn smallest_window<S: Suite>() -> usize {
    if S::BATCHES.is_some() { BATCH } else { 2 }
}

/// The most chunks in the next window.
pub fn window<S: Suite>(streak: u64, threads: usize) -> usize {
    let (earned, largest) = match threads {
        1 => (streak / 8, BATCH),
        // More than a job for each thread would take longer to fault in, and would not stay in the cache.
        _ => (streak, threads * BATCH),
    };
    // Powers of two keep the reallocations few.
    let earned = 1_u64 << earned.max(1).ilog2();
    earned.clamp(smallest_window::<S>() as u64, largest as u64) as usize
}

/// The most chunks to read when a caller that wants a range has asked for fewer.
///
/// A reader cannot know where the caller's range ends, so it guesses only when a wrong guess wastes
/// at most a sixteenth of what has been read.
pub fn read_ahead_in_range(streak: u64) -> u64 {
    if streak < EXACT_RANGE { 0 } else { 1 << (streak / 16).ilog2() }
}
