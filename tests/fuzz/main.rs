//! The fuzz targets, which `tools/checks/memory fuzz` builds and runs.
//!
//! `AEADKIT_FUZZ` names the target. Built without libFuzzer, this replays the files that it is
//! given.
#![cfg_attr(fuzzing, no_main)]

#[path = "../colm/decryptor.rs"]
mod decryptor;
mod input;
#[allow(dead_code, reason = "some of it is only for the tests")]
#[path = "../stream/support/mod.rs"]
mod stream;
mod targets;

use input::Input;
use std::{env, sync::LazyLock};

static TARGET: LazyLock<fn(&mut Input<'_>)> =
    LazyLock::new(|| match env::var("AEADKIT_FUZZ").as_deref() {
        Ok("model") => targets::model,
        Ok("forgeries") => targets::forgeries,
        Ok("splits") => targets::splits,
        Ok("stream") => |input| stream::check_any(input.0),
        _ => panic!("set AEADKIT_FUZZ to model, forgeries, splits or stream"),
    });

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(&mut Input(bytes)));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    for path in env::args_os().skip(1) {
        TARGET(&mut Input(&std::fs::read(path)?));
    }
    Ok(())
}
