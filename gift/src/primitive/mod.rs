//! The GIFT ciphers, fixsliced (Adomnicai, Najm and Peyrin, 2020), in three representations.
//!
//! A state is four slices of 32 bits, and a *column* is the four bits at one position. That is one
//! block of GIFT-128, or two of GIFT-64 side by side. A round sends each column through the S-box,
//! moves the bits of each slice, and adds a key.
//!
//! | Representation | One byte holds                  | Best for                              |
//! |----------------|---------------------------------|---------------------------------------|
//! | [`words`]      | eight columns of one slice      | general registers                     |
//! | [`columns`]    | one column                      | a chain of blocks, with fast shuffles |
//! | [`planes`]     | one bit of each of eight states | many independent blocks               |

pub mod columns;
pub mod field;
pub mod lanes;
pub mod layout;
mod moves;
pub mod planes;
mod sbox;
pub mod schedule;
pub mod single;
pub mod variant;
pub mod words;
