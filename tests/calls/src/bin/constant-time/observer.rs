//! The side of an observer that is another program.
//!
//! On x86-64, valgrind or MemorySanitizer follows the bytes that are marked as secret, so one secret
//! is enough. Elsewhere `tools/emulation/compare-traces` compares the runs with several.
#![allow(unsafe_code)]

use aeadkit_calls::cases::{Case, Secrets};
use aeadkit_common::Backend;
use core::hint::black_box;

const SECRETS: u32 = if cfg!(target_arch = "x86_64") { 1 } else { Secrets::COUNT };

/// Runs `case` with each secret, at the same addresses.
pub fn compare(case: Case, backend: Backend) {
    #[inline(never)]
    fn traced(case: Case, secrets: &Secrets, backend: Backend) {
        trace_start();
        case(secrets, backend);
        trace_stop();
    }

    let mut secrets = Secrets::blank();
    trace_forget();
    for index in 0..SECRETS {
        secrets.choose(index);
        traced(case, &secrets, backend);
    }
}

// The tracer knows these three by name. Their bodies differ so that they are not merged.

#[inline(never)]
#[unsafe(no_mangle)]
extern "C" fn trace_forget() {
    black_box(1);
}

#[inline(never)]
#[unsafe(no_mangle)]
extern "C" fn trace_start() {
    black_box(2);
}

#[inline(never)]
#[unsafe(no_mangle)]
extern "C" fn trace_stop() {
    black_box(3);
}
