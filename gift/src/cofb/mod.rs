//! GIFT-COFB. [`mode`] is the algorithm, which [`alone`] and [`lanes`] run.

mod alone;
mod field;
mod forms;
mod lanes;
mod mode;
pub mod types;
