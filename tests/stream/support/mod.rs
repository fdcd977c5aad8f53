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
use std::io;

/// An outcome that can be compared.
pub fn cause<T>(outcome: io::Result<T>) -> Result<T, Error> {
    outcome.map_err(|error| Error::from(&error))
}
