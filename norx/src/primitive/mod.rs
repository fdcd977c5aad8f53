//! The permutation, its state, and the key.

pub mod step;
mod word;

pub use step::Domain;
pub use word::{Key, State, Width};
