//! Helpers for bitsliced ciphers.

mod byte;
mod in_order;
pub mod nibbles;
mod transpose;

pub use byte::byte_of;
pub use in_order::InOrder;
pub use transpose::{transpose_bits, transpose_words};
