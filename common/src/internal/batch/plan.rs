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
        self.groups.iter().any(|&(width, together)| {
            let (count, alone) = (count.min(width) as u32, self.alone);
            count * alone.fixed > together.fixed || count * alone.per_byte > together.per_byte
        })
    }

    /// The time for a group of `count` messages whose longest strings have `len` bytes together.
    #[inline]
    pub(super) fn together(&self, count: usize, len: usize) -> u64 {
        self.groups.iter().find(|group| count <= group.0).map_or(u64::MAX, |group| group.1.of(len))
    }
}

/// The messages of a window from the longest to the shortest, and where groups start among them.
pub struct Plan {
    /// A length above an index in the window.
    entries: [i32; WINDOW],
    /// How many messages run with each, if it is the first of its group.
    group_sizes: [u8; WINDOW],
}

impl Plan {
    /// Sorts up to [`WINDOW`] lengths, and finds the cheapest way to cut them up.
    #[inline]
    pub fn new<K>(lanes: &Lanes<K>, lengths: impl Iterator<Item = usize>) -> Self {
        let (mut plan, mut count) = (Self { entries: [0; _], group_sizes: [0; _] }, 0);
        for (entry, len) in plan.entries.iter_mut().zip(lengths) {
            *entry = (len.min(LONGEST) as i32) << 8 | (255 - count as i32);
            count += 1;
        }
        plan.arrange(count, lanes.alone, lanes.groups);
        plan
    }

    /// The place in the window of the message that has this rank.
    #[inline]
    pub fn index(&self, rank: usize) -> usize {
        usize::from(!(self.entries[rank] as u8))
    }

    /// The size of the group that starts with that message: 1 if it runs alone.
    #[inline]
    pub fn group_size(&self, rank: usize) -> usize {
        self.group_sizes[rank].into()
    }

    /// Not generic, so that every cipher shares one copy.
    fn arrange(&mut self, count: usize, alone: Cost, groups: &[(usize, Cost)]) {
        let entries = &mut self.entries[..count];
        entries.sort_unstable_by(|a, b| b.cmp(a));

        // From the shortest up: the least time for the messages from each rank on.
        let mut least = [0; WINDOW + 1];
        for (rank, &entry) in entries.iter().enumerate().rev() {
            let len = (entry >> 8) as usize;
            let mut best = (alone.of(len) + least[rank + 1], 1);
            for &(width, together) in groups {
                let size = width.min(count - rank);
                let time = together.of(len) + least[rank + size];
                best = if time < best.0 { (time, size) } else { best };
            }
            (least[rank], self.group_sizes[rank]) = (best.0, best.1 as u8);
        }
    }
}
