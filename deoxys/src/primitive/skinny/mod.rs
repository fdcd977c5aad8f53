//! SKINNY-128, with the tweak as TK1 and the key as TK2 and TK3.
//!
//! A block is four rows of four cells, one byte each. A round sends each cell through the S-box,
//! adds a subtweakey to rows 0 and 1, rotates row i by i cells, and mixes the rows. Many blocks are
//! [`sliced`] into bits, and a few are [`shuffled`] as bytes.

mod masks;
mod sbox;
mod schedule;
pub mod shuffled;
mod sliced;
pub mod strings;

pub use schedule::Schedule;
pub use sliced::Cells;
