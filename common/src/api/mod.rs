//! The public traits, and the macros that implement them and RustCrypto's for a cipher's types.

mod aead;
mod batch;
pub mod hazmat;
mod keyed;
mod pieces;
mod verifier;

pub use batch::AeadBatch;
pub use keyed::name_of;
pub use pieces::{Encryptor, Piecewise, PiecewiseDecrypt};
pub use verifier::Verifier;

/// Keeps a public trait to our own types, so that it can gain methods.
pub trait Sealed {}
