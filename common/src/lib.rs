#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    all(aeadkit_nightly, target_arch = "arm", target_feature = "neon"),
    feature(stdarch_arm_neon_intrinsics, arm_target_feature)
)]
#![doc = include_str!("../README.md")]

mod backend;
mod batch;
pub mod hazmat;
#[doc(hidden)]
pub mod internal;
pub mod masks;
mod message;
mod pieces;
mod verifier;

pub use aead;
pub use backend::{Backend, WithBackend};
pub use batch::AeadBatch;
pub use message::Message;
pub use pieces::{Encryptor, Piecewise, PiecewiseDecrypt};
pub use verifier::Verifier;
