//! The batch driver, which every mode shares.
//!
//! ```text
//! for each window of the batch:
//!     sort its messages, the longest first
//!     cut them into groups that fill the lanes, and messages that are faster alone     (plan)
//!     run the mode on each group, which takes every step of the mode together
//!     write each tag, or compare it and release that message
//! ```
//!
//! A cipher supplies only the third line, as [`Lanes`]. Within a step, [`Streams`] hides that the
//! messages end at different places. Every decision depends on lengths alone, which are public.

mod driver;
mod plan;
mod streams;

pub use driver::{under_one_key, under_own_keys};
pub use plan::Cost;
pub use streams::{Run, Step, Streams};

use super::mode::{Direction, Job};
use super::target::WIDE_WORDS;

/// The most messages in a group.
pub const MAX_LANES: usize = if WIDE_WORDS { 32 } else { 8 };

/// How a mode takes several messages side by side, on one CPU level.
pub struct Lanes<K> {
    /// The time for one message by itself.
    pub alone: Cost,
    /// The sizes that a group can have, from the narrowest to the widest, each with its time. That
    /// depends on the group's longest strings, and not on how full it is.
    pub groups: &'static [(usize, Cost)],
    /// Does what `Mode::crypt` does, for a group of jobs whose keys share a back end.
    pub crypt: fn(&mut [Job<'_, K>], Direction),
}
