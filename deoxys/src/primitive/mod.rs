//! The two tweakable block ciphers.

pub mod bc;
pub mod skinny;
