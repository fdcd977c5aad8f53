//! Finds and checks word LFSRs of full period, for use as masks.

mod factors;
mod feedback;
mod field;
mod logarithms;
mod parser;
mod period;
mod polynomial;
pub mod published;

pub use factors::Factors;
pub use feedback::{Feedback, Pattern, Shape};
pub use logarithms::Logarithms;
pub use period::Period;
pub use polynomial::Polynomial;
