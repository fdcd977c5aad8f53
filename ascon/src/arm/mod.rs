//! Assembly for 32-bit ARM.
#![allow(unsafe_code)]

pub mod neon;
pub mod scalar;
