//! The fuzz targets, which `tools/checks/memory fuzz` builds and runs.
//!
//! `AEADKIT_FUZZ` names the target. Built without libFuzzer, this replays the files that it is
//! given.
#![cfg_attr(fuzzing, no_main)]

mod cases;
#[path = "../colm/decryptor.rs"]
mod decryptor;
#[allow(dead_code, reason = "some of it is only for the tests")]
#[path = "../stream/support/mod.rs"]
mod stream;
mod targets;

use arbitrary::{Result, Unstructured};
use std::{env, sync::LazyLock};

static TARGET: LazyLock<fn(Unstructured<'_>) -> Result<()>> =
    LazyLock::new(|| match env::var("AEADKIT_FUZZ").as_deref() {
        Ok("model") => targets::model,
        Ok("forgeries") => targets::forgeries,
        Ok("splits") => targets::splits,
        Ok("stream") => targets::stream,
        _ => panic!("set AEADKIT_FUZZ to model, forgeries, splits or stream"),
    });

fn run(bytes: &[u8]) {
    // An error means only that the bytes describe no case. A finding is a panic.
    _ = TARGET(Unstructured::new(bytes));
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| run(bytes));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    for path in env::args_os().skip(1) {
        run(&std::fs::read(path)?);
    }
    Ok(())
}
