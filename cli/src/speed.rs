//! The speed of the format itself, which a small file or a slow disk would hide.

use crate::format::{self, Key};
use crate::range::Range;
use anyhow::Result;
use std::io::{self, Cursor};
use std::time::{Duration, Instant};

/// Less than this takes too little time for its speed to mean anything.
pub const ENOUGH: usize = 32 << 20;

pub fn megabytes_per_second(len: u64, time: Duration) -> f64 {
    len as f64 / 1e6 / time.as_secs_f64()
}

/// The best of as many runs as start within a tenth of a second.
fn best(mut run: impl FnMut() -> Result<()>) -> Result<f64> {
    let (first, mut best) = (Instant::now(), Duration::MAX);
    while best == Duration::MAX || first.elapsed() < Duration::from_millis(100) {
        let start = Instant::now();
        run()?;
        best = best.min(start.elapsed());
    }
    Ok(megabytes_per_second(ENOUGH as u64, best))
}

pub fn in_memory(key: &Key) -> Result<String> {
    let (plain, mut sealed) = (vec![1; ENOUGH], Vec::new());
    format::seal(key, &plain[..], &mut sealed)?;
    let seal = best(|| format::seal(key, &plain[..], io::sink()))?;
    let open = best(|| format::open(key, Range::default(), Cursor::new(&sealed), io::sink()))?;
    let size = ENOUGH >> 20;
    Ok(format!("{size} MiB in memory, on 1 thread: seal {seal:.0} MB/s, open {open:.0} MB/s\n"))
}
