//! The block ciphers under the modes.

pub mod aes;
pub mod foreign;
pub mod gift;
