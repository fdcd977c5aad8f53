//! A bar that shows how much of the input has been read, if standard error is a terminal.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::io::{self, Read, Seek, SeekFrom};
use std::time::{Duration, Instant};

/// Work that is over sooner shows nothing.
const DELAY: Duration = Duration::from_millis(200);

/// An input that reports on itself, and erases its bar when dropped.
pub struct Progress<R> {
    input: R,
    bar: ProgressBar,
    /// When the bar is to appear, until it has.
    due: Option<Instant>,
}

impl<R> Progress<R> {
    pub fn new(input: R, total: Option<u64>, is_shown: bool) -> Self {
        let template = match total {
            Some(_) => "[{wide_bar}] {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left",
            None => "{bytes}, {bytes_per_sec}",
        };
        let style = ProgressStyle::with_template(template).expect("both templates are valid");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        Self { input, bar, due: is_shown.then(|| Instant::now() + DELAY) }
    }
}

impl<R: Read> Read for Progress<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        if self.due.take_if(|due| Instant::now() >= *due).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(len as u64);
        Ok(len)
    }
}

impl<R: Seek> Seek for Progress<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.input.seek(to)
    }
}
