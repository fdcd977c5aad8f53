//! Each family as its specification reads, slowly and with no tricks. The back ends are held to
//! these, and these to the known answers.
//!
//! A row of the catalogue names a [`Model`].
#![allow(missing_docs, reason = "the functions have the specifications' names")]

pub mod ascon;
pub mod blake2s;
pub mod cofb;
pub mod colm;
pub mod deoxys;
pub mod gift;
pub mod lightmac;
pub mod mem;
pub mod norx;
pub mod proest;
pub mod skinny;
pub mod sundae;

/// What `Aead::encrypt` returns, or a digest, or a run of encrypted blocks.
pub type Model = fn(&crate::vectors::Inputs) -> Vec<u8>;
