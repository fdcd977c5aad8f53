//! A line on a terminal that shows how much of the input has been read.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::{Duration, Instant};

/// Work that is over sooner shows nothing.
const INTERVAL: Duration = Duration::from_millis(200);

/// An input that reports on itself, and erases its line when dropped. Errors of the terminal are ignored.
pub struct Progress<R, T: Write> {
    input: R,
    terminal: Option<T>,
    done: u64,
    total: Option<u64>,
    pub due: Instant,
    /// That of the line on show.
    width: usize,
}

impl<R, T: Write> Progress<R, T> {
    pub fn new(input: R, total: Option<u64>, terminal: Option<T>) -> Self {
        Self { input, terminal, done: 0, total, due: Instant::now() + INTERVAL, width: 0 }
    }

    /// Uses no escape sequences, which not every terminal knows.
    fn show(&mut self, line: &str) {
        if let Some(terminal) = &mut self.terminal {
            _ = terminal.write_all(format!("\r{line:0$}\r", self.width).as_bytes());
            self.width = line.len();
        }
    }
}

impl<R: Read, T: Write> Read for Progress<R, T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        self.done += len as u64;
        if Instant::now() >= self.due {
            self.due = Instant::now() + INTERVAL;
            let done = self.done as f64 / 1e6;
            self.show(&match self.total.map(|total| total as f64 / 1e6) {
                Some(total) if done <= total => {
                    format!("{done:.0} of {total:.0} MB, {:.0}%", 100.0 * done / total)
                }
                _ => format!("{done:.0} MB"),
            });
        }
        Ok(len)
    }
}

impl<R: Seek, T: Write> Seek for Progress<R, T> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.input.seek(to)
    }
}

impl<R, T: Write> Drop for Progress<R, T> {
    fn drop(&mut self) {
        if self.width > 0 {
            self.show("");
        }
    }
}
