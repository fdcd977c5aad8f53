//! Assembly for 32-bit ARM. The facts that lead here are false on every other CPU.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "arm"), allow(unused, clippy::extra_unused_type_parameters))]

mod neon;
mod scalar;

pub use neon::blocks;
pub use scalar::permute_halves;
