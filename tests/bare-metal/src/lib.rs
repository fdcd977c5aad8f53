//! Known answers with no operating system and no allocator: on Cortex-M, RISC-V, AVR and WebAssembly,
//! and for the ABIs of x86-64 and AArch64 that have 32-bit pointers or are big-endian.
//!
//! `tools/emulation/bare-metal` compiles this once and links it into an image for each type, since
//! all of them would not fit a small chip's flash. On a host the crate is empty.

#![no_std]
#![cfg_attr(target_arch = "avr", feature(asm_experimental_arch))]
#![cfg(any(target_os = "none", target_os = "unknown", target_abi = "x32", target_abi = "ilp32"))]
#![allow(dead_code, unused_imports, reason = "each family needs only part of the harness")]

mod aeads;
mod board;
mod digests;
mod primitives;
#[cfg(all(feature = "stream", target_arch = "arm"))]
mod stream;
mod subjects;

use aeadkit_calls::answers::Case;
use board::Meter;

/// What a cipher that has passed its checks reports. Only Cortex-M measures the last two.
#[derive(Default)]
struct Footprint {
    /// The size of a key, or of a hash's state.
    object: usize,
    meter: Meter,
    instructions_per_kib: u32,
}

impl Footprint {
    fn report(&self) {
        board::print("passed\n");
        #[cfg(target_arch = "arm")]
        semihosting::println!(
            "{} {} {}",
            self.object,
            self.meter.deepest(),
            self.instructions_per_kib
        );
    }
}

const LONGEST_MESSAGE: usize = 2049;

/// Room for the longest message, its expansion, and an offset from the alignment.
#[cfg_attr(not(target_arch = "avr"), repr(align(4)))]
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
    #[cfg(target_arch = "arm")]
    fn instructions_per_kib(&mut self, mut work: impl FnMut(&mut [u8])) -> u32 {
        let [short, long] = [384, 1920].map(|len| board::count(&mut || work(&mut self.0[..len])));
        (long - short) * 2 / 3
    }

    #[cfg(not(target_arch = "arm"))]
    fn instructions_per_kib(&mut self, _: impl FnMut(&mut [u8])) -> u32 {
        0
    }
}

fn sha256(bytes: &[u8]) -> [u8; 32] {
    #[cfg(target_abi = "ilp32")]
    return hmac_sha256::Hash::hash(bytes);
    #[cfg(not(target_abi = "ilp32"))]
    <sha2::Sha256 as sha2::Digest>::digest(bytes).into()
}

/// Panics unless `output` is the answer to `case`.
#[track_caller]
fn check_output(case: &Case<'_>, output: &[u8]) {
    let seen = if case.is_hashed { &sha256(output)[..8] } else { output };
    let (ad, message) = (case.ad.len(), case.message.len());
    assert!(seen == case.expected, "wrong for {ad} bytes of associated data, {message} of message");
}
