//! The batch driver, which every mode shares.
//!
//! ```text
//! sort the messages by length, if the mode gives each a lane
//! while messages are left:
//!     if the next few pay as a group, run the mode on them together; otherwise run the first alone
//! write each tag, or compare it and release that message
//! ```
//!
//! A cipher supplies a [`Grouping`](crate::mode::Grouping). Every decision depends on lengths alone, which
//! are public.

mod driver;
mod job;
mod message;
mod sort;
mod streams;

pub use driver::{under_one_key, under_own_keys};
pub use job::ran_in_group;
pub use message::Message;
pub use streams::{Run, Step, Streams};
