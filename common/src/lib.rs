#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    all(aeadkit_nightly, target_arch = "arm", target_feature = "neon"),
    feature(stdarch_arm_neon_intrinsics, arm_target_feature)
)]
#![doc = include_str!("../README.md")]

pub mod masks;

// The hidden modules serve the cipher crates, which pin this crate's exact version. No part of them is
// stable. docs/architecture.md shows which of them may use which.
#[doc(hidden)]
pub mod aes;
#[doc(hidden)]
pub mod api;
#[doc(hidden)]
pub mod batch;
#[doc(hidden)]
pub mod cpu;
#[doc(hidden)]
pub mod gf128;
#[doc(hidden)]
pub mod mode;
#[doc(hidden)]
pub mod secret;
#[doc(hidden)]
pub mod square;

pub use aead;
#[doc(inline)]
pub use api::{AeadBatch, Encryptor, Piecewise, PiecewiseDecrypt, Verifier, hazmat};
#[doc(inline)]
pub use batch::Message;
#[doc(inline)]
pub use cpu::backend::{Backend, WithBackend};
