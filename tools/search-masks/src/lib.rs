//! Finds and checks word LFSRs of full period, for use as masks.

mod feedback;
mod field;
mod logarithms;
mod period;
mod polynomial;
pub mod published;

pub use feedback::{Feedback, Pattern, Shape};
pub use logarithms::Logarithms;
pub use period::{Factors, Period};
pub use polynomial::Polynomial;
