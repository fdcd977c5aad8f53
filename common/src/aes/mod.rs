//! AES-128, built on the round that each back end supplies.

mod aes128;
mod assembly;
mod keyed;
mod memory;
pub mod planes;

pub use crate::cpu::rounds::{Aes, Blocks, Rounds, field};
pub use aes128::{Aes128Key, RoundKeys};
pub use keyed::KeyedAes;
pub use memory::in_memory;
