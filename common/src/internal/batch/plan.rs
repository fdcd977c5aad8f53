//! Which messages of a window share the lanes.

use super::{Lanes, MAX_LANES};

/// How many messages are sorted together. It bounds the stack, however long the batch is.
pub const WINDOW: usize = if MAX_LANES > 8 { 4 * MAX_LANES } else { 2 * MAX_LANES };

/// Lengths count as this at most. By then only the time per byte matters.
const LONGEST: usize = if usize::BITS > 16 { (1_u32 << 22) as usize } else { usize::MAX };

/// A time that grows with a length, in any unit: only ratios matter. We use cycles on Zen 3.
#[derive(Clone, Copy)]
pub struct Cost {
    fixed: u32,
    per_byte: u32,
}

impl Cost {
    /// `fixed + per_byte * length`.
    pub const fn new(fixed: f32, per_byte: f32) -> Self {
        Self { fixed: (64.0 * fixed) as u32, per_byte: (64.0 * per_byte) as u32 }
    }

    #[inline]
    pub(super) fn of(self, len: usize) -> u64 {
        u64::from(self.fixed) + u64::from(self.per_byte) * len.min(LONGEST) as u64
    }
}

impl<K> Lanes<K> {
    /// Whether any `count` messages could be faster together than alone.
    #[inline]
    pub(super) fn may_pay(&self, count: usize) -> bool {
        let (count, alone, together) = (count.min(self.width) as u32, self.alone, self.together);
        count * alone.fixed > together.fixed || count * alone.per_byte > together.per_byte
    }
}

/// The messages of a window from the longest to the shortest, and where groups start among them.
pub struct Plan {
    /// A length above an index in the window.
    entries: [i32; WINDOW],
    starts_group: [bool; WINDOW],
}

impl Plan {
    /// Sorts up to [`WINDOW`] lengths, and finds the cheapest way to cut them up.
    #[inline]
    pub fn new<K>(lanes: &Lanes<K>, lengths: impl Iterator<Item = usize>) -> Self {
        let (mut plan, mut count) = (Self { entries: [0; _], starts_group: [false; _] }, 0);
        for (entry, len) in plan.entries.iter_mut().zip(lengths) {
            *entry = (len.min(LONGEST) as i32) << 8 | (255 - count as i32);
            count += 1;
        }
        plan.arrange(count, lanes.width, lanes.alone, lanes.together);
        plan
    }

    /// The place in the window of the message that has this rank.
    #[inline]
    pub fn index(&self, rank: usize) -> usize {
        usize::from(!(self.entries[rank] as u8))
    }

    /// Whether that message shares the lanes with the next shorter ones.
    #[inline]
    pub fn starts_group(&self, rank: usize) -> bool {
        self.starts_group[rank]
    }

    /// Not generic, so that every cipher shares one copy.
    fn arrange(&mut self, count: usize, width: usize, alone: Cost, together: Cost) {
        let entries = &mut self.entries[..count];
        entries.sort_unstable_by(|a, b| b.cmp(a));

        // From the shortest up: the least time for the messages from each rank on.
        let (mut least, mut next) = ([0; WINDOW + 1], 0);
        for (rank, &entry) in entries.iter().enumerate().rev() {
            let len = (entry >> 8) as usize;
            let by_itself = alone.of(len) + next;
            let in_group = together.of(len) + least[count.min(rank + width)];
            self.starts_group[rank] = in_group < by_itself;
            next = by_itself.min(in_group);
            least[rank] = next;
        }
    }
}
