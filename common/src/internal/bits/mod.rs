//! Helpers for bitsliced ciphers.

mod in_order;
pub mod nibbles;
mod transpose;

pub use in_order::InOrder;
pub use transpose::{transpose_bits, transpose_words};
