//! What the cipher crates need. No part of it is stable: they pin this crate's exact version.

pub mod aes;
pub mod batch;
pub mod bits;
pub mod cores;
pub mod gf128;
#[cfg(all(
    any(target_arch = "arm", target_arch = "aarch64"),
    any(target_os = "linux", target_os = "android")
))]
mod linux;
pub mod mode;
pub mod secret;
pub mod simd;
pub mod square;
pub mod target;

/// The 16 bytes that fill one vector lane.
pub type Block = [u8; 16];

/// Keeps a public trait to our own types, so that it can gain methods.
pub trait Sealed {}
