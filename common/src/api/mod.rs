//! From a cipher's core to RustCrypto's traits and our own.

pub mod batch;
mod macros;
pub mod mode;
pub mod pieces;
