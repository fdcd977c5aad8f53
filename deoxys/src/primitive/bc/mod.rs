//! Deoxys-BC: AES rounds under subtweakeys that mix the key with a tweak.
//!
//! Round r adds `RK[r] ^ h^r(tweak)`, where h moves bytes, and every round has MixColumns.
//!
//! | File | Takes | Makes a subtweakey by |
//! |---|---|---|
//! | [`instructions`] | a few vectors, with AES instructions | shuffling the tweak |
//! | [`window_keys`] | long strings, likewise | one XOR with a table |
//! | [`software`] | one vector, without them | moving the tweak in the rounds' own layout |
//! | [`planes`] | eight vectors, without them | spreading it over bit planes |

pub mod four_strings;
pub mod instructions;
pub mod planes;
pub mod schedule;
pub mod software;
pub mod tables;
pub mod window_keys;

pub use schedule::Schedule;
