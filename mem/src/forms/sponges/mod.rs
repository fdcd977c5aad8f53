//! The forms of MRS.

pub mod blocks;
pub mod lanes;
pub mod one_message;
