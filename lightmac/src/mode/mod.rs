//! The specifications: LightMAC, and the AEAD that is built from it.

pub mod ctr;
pub mod lightmac;
