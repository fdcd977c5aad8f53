//! The block ciphers under the mode. Each joins it to its own kernels.

pub mod aes;
pub mod foreign;
pub mod gift;
