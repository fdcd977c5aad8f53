//! The batch driver, which every mode shares.
//!
//! ```text
//! cut the batch into groups, and messages that are faster alone
//! run the mode on each group, which takes every step of the mode together
//! write each tag, or compare it and release that message
//! ```
//!
//! A cipher supplies only the second line, in one of two shapes.
//!
//! | Shape | For a mode whose blocks | A group is |
//! |---|---|---|
//! | [`Lanes`] | wait for each other | messages of like length, one in each lane. [`Streams`] hides that they end at different places |
//! | [`Pool`] | are independent | messages as they come, whose blocks fill the vectors in any order |
//!
//! Every decision depends on lengths alone, which are public.

mod driver;
mod message;
mod plan;
mod streams;

pub use driver::{under_one_key, under_own_keys};
pub use message::ran_in_group;
pub use plan::{Cost, Groups};
pub use streams::{Run, Step, Streams};

use super::mode::{Direction, Job};
use super::target::WIDE_WORDS;

/// The most messages in a group. A CPU without wide words has little stack.
pub const MAX_LANES: usize = if WIDE_WORDS { 32 } else { 8 };

/// How a mode takes several messages side by side, on one CPU level.
pub struct Lanes<K> {
    /// The time for one message by itself.
    pub alone: Cost,
    /// The sizes that a group can have.
    pub groups: Groups,
    /// Does what `Mode::crypt` does, for a group of jobs whose keys share a back end.
    pub crypt: fn(&mut [Job<'_, K>], Direction),
}

/// How a mode fills its vectors with the blocks of several messages, on one CPU level.
pub struct Pool<K> {
    /// Fewer messages than this are faster one at a time.
    pub fewest: usize,
    /// So is a message with more bytes than this, in its text and its associated data together.
    pub longest: usize,
    /// Does what `Mode::crypt` does, for up to [`MAX_LANES`] jobs whose keys share a back end.
    pub crypt: fn(&mut [Job<'_, K>], Direction),
}
