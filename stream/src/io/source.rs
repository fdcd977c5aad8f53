//! A reader's input, and how far into the sealed stream it is.

use super::buffer::Buffer;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

pub struct Source<R> {
    pub input: R,
    /// Counted from the start of the header, which need not be the start of the input.
    offset: u64,
    /// Whether the input has reported its end.
    pub has_ended: bool,
    /// Whether the last read got all that it asked for, so that another is unlikely to wait.
    is_flowing: bool,
    /// An error from reading ahead, which is held until those bytes are needed.
    unreported: Option<io::Error>,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        Self { input, offset: 0, has_ended: false, is_flowing: false, unreported: None }
    }

    /// Reads until `buffer` has `needed` bytes or the input ends, and takes up to `wanted` if they
    /// are there. So a slow input's chunks come out as they arrive.
    pub fn fill(&mut self, buffer: &mut Buffer, needed: usize, wanted: usize) -> io::Result<()> {
        while buffer.len() < needed && !self.has_ended {
            self.unreported.take().map_or(Ok(()), Err)?;
            self.read(buffer, wanted)?;
        }
        Ok(())
    }

    /// Takes up to `wanted` bytes that are not needed yet, if the input seems to have them ready.
    pub fn read_ahead(&mut self, buffer: &mut Buffer, wanted: usize) {
        if self.is_flowing && buffer.len() < wanted {
            self.unreported = self.read(buffer, wanted).err();
        }
    }

    fn read(&mut self, buffer: &mut Buffer, wanted: usize) -> io::Result<()> {
        self.is_flowing = false;
        let spare = buffer.spare(wanted - buffer.len());
        match self.input.read(spare) {
            Ok(len) if len > spare.len() => Err(io::Error::other("the input overran its buffer")),
            Ok(len) => {
                (self.has_ended, self.is_flowing) = (len == 0, len == spare.len());
                self.offset += len as u64;
                buffer.advance(len);
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
            Err(error) => Err(error),
        }
    }
}

impl<R: Seek> Source<R> {
    /// Where the stream starts in the input. This moves nothing.
    pub fn origin(&mut self) -> io::Result<u64> {
        let origin = retry(|| self.input.stream_position())?.checked_sub(self.offset);
        origin.ok_or_else(|| io::Error::other("the input's position is not where it was left"))
    }

    /// Moves to the offset that `choose` picks, given the length of the sealed stream.
    pub fn seek(
        &mut self,
        origin: u64,
        choose: impl FnOnce(u64) -> io::Result<u64>,
    ) -> io::Result<()> {
        let end = retry(|| self.input.seek(SeekFrom::End(0)))?;
        self.offset = choose(end.saturating_sub(origin))?;
        retry(|| self.input.seek(SeekFrom::Start(origin.saturating_add(self.offset))))?;
        (self.has_ended, self.is_flowing, self.unreported) = (false, false, None);
        Ok(())
    }
}

fn retry(mut call: impl FnMut() -> io::Result<u64>) -> io::Result<u64> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}
