//! How much to take in one step, and who takes it.

/// Chunks in a group: enough for the lanes of a batch, and few enough to stay in a core's cache.
pub const GROUP: usize = 16;

/// The most chunks that each thread adds to a window. A reader or writer holds three windows, in
/// buffers up to half as large again: under 4 MiB for each thread.
const SHARE: usize = 3 * GROUP;

/// A limit on the number of threads, with the caller's.
#[derive(Clone, Copy)]
pub struct Threads(pub usize);

impl Threads {
    pub const ALL: Self = Self(usize::MAX);

    /// The chunks in the next window, after `run` chunks in a row.
    ///
    /// It grows with the run, so a short stream needs little memory and never starts a pool.
    pub fn window(self, run: u64) -> usize {
        let groups = usize::try_from(run).unwrap_or(usize::MAX) / GROUP;
        match self.count_for(groups) {
            1 => GROUP,
            _ => groups.min(self.count_for(usize::MAX) * SHARE / GROUP) * GROUP,
        }
    }

    /// Whether a window of so many chunks is shared with other threads.
    pub fn are_used_for(self, chunks: usize) -> bool {
        self.count_for(chunks.div_ceil(GROUP)) > 1
    }

    /// How many threads would share so many groups.
    fn count_for(self, groups: usize) -> usize {
        match groups.min(self.0) {
            #[cfg(feature = "rayon")]
            wanted @ 2.. => wanted.min(rayon::current_num_threads()),
            _ => 1,
        }
    }

    /// Does `work` on each group. The calling thread runs `meanwhile`, and then joins in.
    pub fn share<G>(
        self,
        groups: impl ExactSizeIterator<Item = G> + Send,
        work: impl Fn(G) + Sync,
        meanwhile: impl FnOnce(),
    ) {
        #[cfg(feature = "rayon")]
        if let count @ 2.. = self.count_for(groups.len()) {
            let queue = std::sync::Mutex::new(groups);
            let take = || queue.lock().ok()?.next();
            let drain = || core::iter::from_fn(take).for_each(&work);
            return rayon::in_place_scope(|scope| {
                (1..count).for_each(|_| scope.spawn(|_| drain()));
                meanwhile();
                drain();
            });
        }
        meanwhile();
        groups.for_each(work);
    }
}
