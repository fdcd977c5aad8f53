//! Known answers on Cortex-M, with no operating system and no allocator.
//!
//! `tools/footprint` compiles this once and links it into an image for each cipher, since all of
//! them would not fit a micro:bit's flash. On a host the crate is empty.

#![no_std]
#![cfg(target_os = "none")]
#![allow(dead_code, unused_imports, reason = "each family needs only part of the harness")]

mod aeads;
mod answers;
mod block_ciphers;
mod board;
mod digests;
mod subjects;

use board::Meter;
use core::fmt;

/// Which way a cipher is run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Encrypt,
    Decrypt,
}

/// What a cipher that has passed its checks reports.
struct Footprint {
    /// The size of a key, or of a hash's state.
    object: usize,
    meter: Meter,
    instructions_per_kib: u32,
}

impl fmt::Display for Footprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.object, self.meter.deepest(), self.instructions_per_kib)
    }
}

/// Room for the longest message, its expansion, and an offset from the alignment.
#[repr(align(4))]
struct Workspace([u8; 2176]);

impl Workspace {
    fn new() -> Self {
        Self([0xa5; _])
    }

    /// A copy of `bytes` that starts `offset % 4` bytes past a word boundary.
    fn copy(&mut self, offset: usize, bytes: &[u8]) -> &mut [u8] {
        let copy = &mut self.0[offset % 4..][..bytes.len()];
        copy.copy_from_slice(bytes);
        copy
    }

    /// What each further KiB costs `work`. The step is a multiple of every cipher's batch.
    fn instructions_per_kib(&mut self, mut work: impl FnMut(&mut [u8])) -> u32 {
        let [short, long] = [384, 1920].map(|len| board::count(&mut || work(&mut self.0[..len])));
        (long - short) * 2 / 3
    }
}

/// A field as the array that a cipher takes.
fn sized<'a, T>(bytes: &'a [u8]) -> &'a T
where
    &'a T: TryFrom<&'a [u8]>,
{
    bytes.try_into().unwrap_or_else(|_| panic!("a field of the wrong size"))
}
