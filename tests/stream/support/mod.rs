//! What the tests of `aeadkit-stream` share with its fuzz target.
//!
//! A case is plain data, which `arbitrary` makes from a fuzzer's bytes or from seeded ones.

mod cancelling;
mod damage;
mod lengths;
pub mod model;
pub mod opening;
pub mod reading;
pub mod sealing;
pub mod suites;
mod unsteady;

use aeadkit_stream::Error;
use arbitrary::{Arbitrary, Unstructured};
use std::io;

#[derive(Arbitrary)]
enum Case {
    Sealing(sealing::Case),
    Opening(opening::Case),
    Reading(reading::Case),
}

/// Runs the case that `bytes` describe, and panics if a stream does anything wrong.
pub fn check_any(bytes: &[u8]) {
    match Unstructured::new(bytes).arbitrary() {
        Ok(Case::Sealing(case)) => case.check(),
        Ok(Case::Opening(case)) => case.check(),
        Ok(Case::Reading(case)) => case.check(),
        Err(_) => {}
    }
}

/// An outcome that can be compared.
pub fn cause<T>(outcome: io::Result<T>) -> Result<T, Error> {
    outcome.map_err(|error| Error::from(&error))
}
