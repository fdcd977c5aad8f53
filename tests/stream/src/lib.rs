//! What the tests of `aeadkit-stream` share with its fuzz target.

pub mod choices;
pub mod model;
pub mod reading;
pub mod suites;
