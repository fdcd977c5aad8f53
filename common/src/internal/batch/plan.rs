//! Which messages of a window share the lanes.

use super::{Lanes, MAX_LANES};
use core::mem;

/// How many messages are sorted together. It bounds the stack, however long the batch is.
pub const WINDOW: usize = if MAX_LANES > 8 { 4 * MAX_LANES } else { 2 * MAX_LANES };

// A plan keeps a message's place in its window in one byte.
const _: () = assert!(WINDOW <= 256);

/// Lengths count as this at most. By then only the time per byte matters.
const LONGEST: usize = if usize::BITS > 16 { (1_u32 << 22) as usize } else { usize::MAX };

/// A time that grows with a length, in any unit: only ratios matter. We use cycles on Zen 3 or Zen 5.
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

/// The sizes that a group can have, from the narrowest to the widest, each with its time. That time
/// depends on the group's longest strings, and not on how full it is.
pub struct Groups(&'static [(usize, Cost)]);

impl Groups {
    /// Call it in a constant, so that a width which the driver cannot hold does not compile.
    pub const fn new(groups: &'static [(usize, Cost)]) -> Self {
        assert!(!groups.is_empty());
        let mut i = 0;
        while i < groups.len() {
            assert!(
                0 < groups[i].0 && groups[i].0 <= MAX_LANES,
                "a group is wider than `MAX_LANES`"
            );
            i += 1;
        }
        Self(groups)
    }
}

impl<K> Lanes<K> {
    /// Whether any of the messages with these strings could be faster together than alone.
    #[inline]
    pub(super) fn may_pay(&self, lengths: impl ExactSizeIterator<Item = (usize, usize)>) -> bool {
        // No group is cheaper than the narrowest. Costs are linear, so what pays at any length does
        // at the least or at the greatest.
        let (count, cheapest) = (lengths.len().min(MAX_LANES) as u64, self.groups.0[0].1);
        let pays = |len| cheapest.of(len) < count * self.alone.of(len);
        pays(0) || pays(lengths.fold(0, |longest, (ad, text)| longest.max(ad + text)))
    }

    /// The size of the widest group that the first messages fill, if it pays and they are so alike
    /// that sorting could gain little.
    #[inline]
    pub(super) fn alike(
        &self,
        lengths: impl ExactSizeIterator<Item = (usize, usize)>,
    ) -> Option<usize> {
        let &(width, together) = self.groups.0.iter().rfind(|group| group.0 <= lengths.len())?;
        // A wider group that is not full may still be the best.
        if width < lengths.len() && self.groups.0.last().is_some_and(|widest| width < widest.0) {
            return None;
        }
        let (mut shortest, mut longest_ad, mut longest_text) = (usize::MAX, 0, 0);
        for (ad, text) in lengths.take(width) {
            shortest = shortest.min(ad + text);
            (longest_ad, longest_text) = (longest_ad.max(ad), longest_text.max(text));
        }
        let (time, least) = (together.of(longest_ad + longest_text), together.of(shortest));
        (time <= least + least / 8 && time < width as u64 * self.alone.of(shortest))
            .then_some(width)
    }

    /// A closer look than [`may_pay`](Self::may_pay), and still far cheaper than a [`Plan`]: whether
    /// any of these messages could be the longest of a group that pays.
    #[inline]
    pub(super) fn is_worth_planning<I>(
        &self,
        window: &mut [I],
        size: impl Fn(&mut I) -> usize,
    ) -> bool {
        let total: u64 = window.iter_mut().map(|item| self.alone.of(size(item))).sum();
        let (count, mut refuted) = (window.len(), usize::MAX);
        window.iter_mut().map(size).any(|len| {
            let pays = |&(width, together): &(usize, Cost)| {
                together.of(len) < total.min(width.min(count) as u64 * self.alone.of(len))
            };
            mem::replace(&mut refuted, len) != len && self.groups.0.iter().any(pays)
        })
    }

    /// The time for a group of `count` messages whose longest strings have `len` bytes together.
    #[inline]
    pub(super) fn together(&self, count: usize, len: usize) -> u64 {
        self.groups
            .0
            .iter()
            .find(|group| count <= group.0)
            .map_or(u64::MAX, |group| group.1.of(len))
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
        plan.arrange(count, lanes.alone, lanes.groups.0);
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
