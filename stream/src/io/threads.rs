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
            return on_threads(count, groups, work, meanwhile);
        }
        meanwhile();
        groups.for_each(work);
    }
}

#[cfg(feature = "rayon")]
fn on_threads<G>(
    count: usize,
    groups: impl Iterator<Item = G> + Send,
    work: impl Fn(G) + Sync,
    meanwhile: impl FnOnce(),
) {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    let (queue, helping) = (std::sync::Mutex::new(groups), AtomicUsize::new(0));
    let take = || queue.lock().ok()?.next();
    let drain = || core::iter::from_fn(take).for_each(&work);
    rayon::in_place_scope(|scope| {
        for _ in 1..count {
            scope.spawn(|_| {
                helping.fetch_add(1, Relaxed);
                drain();
                helping.fetch_sub(1, Relaxed);
            });
        }
        meanwhile();
        drain();
        // The end of the scope would put this thread to sleep, and the helpers would fall asleep while it
        // wakes. That takes about as long as a fast cipher needs for a whole window.
        for _ in 0..1000 {
            let is_done = helping.load(Relaxed) == 0;
            std::thread::yield_now();
            if is_done {
                break;
            }
        }
    });
}
