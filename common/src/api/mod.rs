//! From a cipher's core to RustCrypto's traits and our own.

pub mod batch;
mod macros;
pub mod mode;
pub mod pieces;

/// Keeps a public trait to our own types, so that it can gain methods.
pub trait Sealed {}
