//! A limit on time that holds whatever the work is doing.
//!
//! One step with a large state can take minutes. So the work does not look at the clock: it runs on
//! a thread of its own and posts what it has shown, and is left behind when time is up.

use anyhow::{Context, Result};
use std::io::{Write, stderr, stdout};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const PROGRESS_PERIOD: Duration = Duration::from_secs(5);

/// What the work has posted.
#[derive(Default)]
pub struct Posts {
    /// What it is doing.
    pub status: String,
    /// What to print if it ends now.
    pub conclusion: String,
    /// The same, for standard error.
    pub summary: String,
    /// Whether it has shown what was asked.
    pub is_shown: bool,
    is_closed: bool,
}

impl Posts {
    /// Prints a result, unless time is up.
    pub fn print(&self, text: &str) -> Result<()> {
        let text = if self.is_closed { "" } else { text };
        stdout().write_all(text.as_bytes()).context("cannot write to standard output")
    }
}

#[derive(Clone, Default)]
pub struct Board(Arc<Mutex<Posts>>);

impl Board {
    pub fn lock(&self) -> MutexGuard<'_, Posts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A failure to write to standard error has nowhere to be reported, and must not end the search.
pub fn note(text: &str) {
    _ = writeln!(stderr(), "{text}");
}

/// Shows progress until `work` ends or time is up. Returns whether it showed what was asked.
pub fn run(
    limit: Duration,
    work: impl FnOnce(&Board) -> Result<()> + Send + 'static,
) -> Result<bool> {
    let (board, (sender, ended), start) = (Board::default(), channel(), Instant::now());
    let shared = board.clone();
    std::thread::Builder::new().spawn(move || _ = sender.send(work(&shared)))?;
    loop {
        let left = limit.saturating_sub(start.elapsed());
        match ended.recv_timeout(left.min(PROGRESS_PERIOD)) {
            Err(RecvTimeoutError::Timeout) => {}
            outcome => break outcome.context("the search stopped: this is a bug")??,
        }
        let (seconds, is_late) = (start.elapsed().as_secs_f64(), left <= PROGRESS_PERIOD);
        let end = if is_late { "; out of time" } else { "" };
        note(&format!("{seconds:7.1} s  {}{end}", board.lock().status));
        if is_late {
            break;
        }
    }
    let mut posts = board.lock();
    posts.print(&posts.conclusion)?;
    posts.summary.lines().for_each(note);
    posts.is_closed = true;
    Ok(posts.is_shown)
}
