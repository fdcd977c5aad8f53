//! Assembly for 32-bit ARM.
#![allow(unsafe_code)]

pub mod neon;
#[cfg(all(barrel_shifter, not(any(miri, aeadkit_backend = "portable"))))]
pub mod scalar;
