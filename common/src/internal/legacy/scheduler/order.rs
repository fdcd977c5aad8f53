//! Which messages share the lanes, and which start first.

/// Cuts a batch into windows of nearly equal size, each with at most `CAPACITY` messages.
///
/// A window's states fit on the stack, however long the batch is.
#[inline]
pub fn windows<M, const CAPACITY: usize>(messages: &mut [M]) -> impl Iterator<Item = &mut [M]> {
    let count = messages.len().div_ceil(CAPACITY).max(1);
    messages.chunks_mut(messages.len().div_ceil(count).max(1))
}

/// The rank of each of up to `CAPACITY` lengths, where the longest has rank 0.
///
/// Starting long messages first leaves short ones to fill the gaps at the end.
pub fn longest_first<const CAPACITY: usize>(
    lengths: impl Iterator<Item = usize>,
) -> [u8; CAPACITY] {
    const { assert!(CAPACITY <= 256) };
    // A key is a length above an index. Past 16 MiB the order hardly matters.
    const LONGEST: u64 = (1 << 24) - 1;
    let (mut keys, mut count) = ([0; CAPACITY], 0);
    for (key, len) in keys.iter_mut().zip(lengths) {
        *key = (LONGEST.saturating_sub(len as u64) << 8) as u32 | count as u32;
        count += 1;
    }
    let mut ranks = [0; CAPACITY];
    rank(&mut keys[..count], &mut ranks);
    ranks
}

/// Not generic, so that every cipher shares one copy of the sort.
fn rank(keys: &mut [u32], ranks: &mut [u8]) {
    keys.sort_unstable();
    for (rank, &key) in keys.iter().enumerate() {
        ranks[usize::from(key as u8)] = rank as u8;
    }
}
