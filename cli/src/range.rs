//! A range of the plaintext.

use anyhow::{Context, Result, ensure};
use std::io::{self, Write};

/// The bytes from `start` up to, but without, `end`.
#[derive(Clone, Copy, Default)]
pub struct Range {
    pub start: u64,
    pub end: Option<u64>,
}

impl Range {
    /// Reads `START..END`, in which either number may be missing.
    pub fn parse(text: &str) -> Result<Self> {
        let (start, end) = text.split_once("..").context("write it as START..END")?;
        let number = |text: &str| {
            let number = (!text.is_empty()).then(|| text.parse::<u64>()).transpose();
            number.with_context(|| format!("{text:?} is not a number of bytes"))
        };
        let (start, end) = (number(start)?.unwrap_or(0), number(end)?);
        ensure!(end.is_none_or(|end| start <= end), "it ends before it starts");
        Ok(Self { start, end })
    }

    pub fn is_everything(self) -> bool {
        self.start == 0 && self.end.is_none()
    }
}

/// Takes plaintext, and passes on what lies in a range.
pub struct Excerpt<W> {
    pub range: Range,
    /// The offset of the next byte that it takes.
    pub position: u64,
    output: W,
}

impl<W> Excerpt<W> {
    pub fn new(range: Range, output: W) -> Self {
        Self { range, position: 0, output }
    }

    /// A range with no end is never whole: it needs the end of the file.
    pub fn is_whole(&self) -> bool {
        self.range.end.is_some_and(|end| self.position >= end)
    }

    /// Refuses a range that the plaintext has not covered.
    pub fn check(&self) -> Result<()> {
        let (len, needed) = (self.position, self.range.end.unwrap_or(self.range.start));
        ensure!(len >= needed, "the range goes to byte {needed}, but the plaintext has only {len}");
        Ok(())
    }
}

impl<W: Write> Write for Excerpt<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let index = |at: u64| at.saturating_sub(self.position).min(text.len() as u64) as usize;
        let wanted = index(self.range.start)..index(self.range.end.unwrap_or(u64::MAX));
        self.output.write_all(&text[wanted])?;
        self.position += text.len() as u64;
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
