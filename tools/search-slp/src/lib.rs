//! Searches for the shortest XOR program of a binary matrix.
//!
//! A value is represented by the mask of the inputs that it sums. The rows are the targets.

mod boyar_peralta;
pub mod exact;
mod greedy;
mod local;
mod matrix;
mod program;
mod reader;
mod search;
mod watch;

pub use matrix::Matrix;
pub use program::Program;
pub use search::{Method, Search};
pub use watch::Watch;
