//! Assembly for ARM. The facts that lead here are false on every other CPU.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "arm"), allow(unused, clippy::extra_unused_type_parameters))]

mod aarch64;
mod neon;
mod pair;
mod scalar;

pub use aarch64::{HAS_ROUND, round};
pub use neon::blocks;
pub use pair::blocks_of_pair;
pub use scalar::permute_halves;
