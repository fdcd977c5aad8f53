//! What the tests of `aeadkit-stream` share with its fuzz target.
//!
//! A case is plain data, which `arbitrary` makes from a fuzzer's bytes or from seeded ones.

mod cancelling;
mod damage;
mod flaky;
mod lengths;
pub mod model;
pub mod opening;
pub mod reading;
pub mod sealing;
pub mod suites;

use aeadkit_stream::Error;
use std::io;

/// Converts an I/O error to the stream's own `Error`, which tests can compare.
pub fn stream_result<T>(outcome: io::Result<T>) -> Result<T, Error> {
    outcome.map_err(|error| Error::from(&error))
}
