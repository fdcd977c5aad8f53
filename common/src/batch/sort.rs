//! Sorts messages by length, so that those which share the lanes end at about the same time.

use crate::mode::MAX_WIDTH;
use arrayvec::ArrayVec;

/// How many messages are sorted together. It bounds the stack, however long the batch is.
pub const SORTED_AT_ONCE: usize = if MAX_WIDTH > 8 { 4 * MAX_WIDTH } else { 2 * MAX_WIDTH };

/// Longer messages sort as equals, since a sort key has 24 bits for the length and 8 for the position.
const LONGEST: u64 = (1 << 24) - 1;
const _: () = assert!(SORTED_AT_ONCE <= 256);

/// Sorts `items` from the longest to the shortest. Equally long ones keep their order.
#[inline(never)]
pub fn longest_first<T>(items: &mut ArrayVec<T, SORTED_AT_ONCE>, len: impl Fn(&mut T) -> usize) {
    // `collect` would copy the whole array.
    let mut keys = ArrayVec::<u32, SORTED_AT_ONCE>::new();
    keys.extend(
        items.iter_mut().zip(0..).map(|(item, position)| {
            (LONGEST.saturating_sub(len(item) as u64) as u32) << 8 | position
        }),
    );
    if !keys.is_sorted() {
        // Sorting plain integers lets all the ciphers share one copy of the sort.
        keys.sort_unstable();
        let mut unsorted = ArrayVec::<_, SORTED_AT_ONCE>::new();
        unsorted.extend(items.drain(..).map(Some));
        items.extend(keys.iter().filter_map(|&key| unsorted[usize::from(key as u8)].take()));
    }
}
