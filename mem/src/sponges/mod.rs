//! The states of MRS.

mod alone;
mod lanes;
mod one;

pub use alone::mrs;
pub use lanes::mrs_lanes;
