//! The three modes as their specification gives them, and the traits that they are written against.

pub mod ape;
pub mod blocks;
pub mod chunk;
pub mod copa;
pub mod even_mansour;
pub mod otr;
