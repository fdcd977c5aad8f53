//! The block cipher and the three modes as their specification gives them, and the traits that they
//! are written against.

pub mod mask;
pub mod mem;
pub mod mro;
pub mod mrs;
pub mod opp;
