//! From an input to an [`Opening`].

use super::{is_pause, read_once, uninterrupted};
use crate::engine::{Need, Opening, Request};
use crate::{Error, Suite};
use aead::Key;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

/// An engine, and what is known about its input.
///
/// A jump takes up to three calls of the input, and any may pause. Each answer is kept, so that a
/// jump which is tried again makes progress.
pub struct Reading<S: Suite> {
    pub engine: Opening<S>,
    /// Where the stream starts in the input.
    origin: Option<u64>,
    /// Where the input ends, during a jump.
    end: Option<u64>,
    /// An error from a read that was not needed yet, which is held until those bytes are.
    unreported: Option<io::Error>,
}

impl<S: Suite> Reading<S> {
    pub fn new(key: &Key<S::Aead>, context: &[u8]) -> Self {
        Self { engine: Opening::new(key, context), origin: None, end: None, unreported: None }
    }

    pub fn read_header(&mut self, input: &mut impl Read) -> io::Result<()> {
        while self.engine.needs_header()? {
            self.receive(input, self.request(0, false)).map_err(|error| self.note(error))?;
        }
        Ok(())
    }

    /// A request for `len` bytes from the position on.
    pub fn request(&self, len: u64, needs_all: bool) -> Request {
        Request { at: self.engine.position(), len, needs_all }
    }

    /// Reads until the engine can give plaintext, and returns how much at most, or none at the end.
    pub fn prepare(
        &mut self,
        input: &mut (impl Read + Seek),
        request: Request,
    ) -> io::Result<Option<usize>> {
        loop {
            match self.engine.need(request)? {
                Need::Input => self.receive(input, request).map_err(|error| self.note(error))?,
                Need::InputSoon => self.unreported = self.receive(input, request).err(),
                Need::Jump => self.approach(input, request.at)?,
                Need::Nothing(len) => return Ok(Some(len)),
                Need::End => return Ok(None),
            }
        }
    }

    /// Gives some plaintext, or returns 0 at the end. With `needs_all`, the caller will ask for the
    /// rest of `output` next.
    pub fn read(
        &mut self,
        input: &mut (impl Read + Seek),
        output: &mut [u8],
        needs_all: bool,
    ) -> io::Result<usize> {
        self.engine.check()?;
        let request = self.request(output.len() as u64, needs_all);
        while !output.is_empty() && self.prepare(input, request)?.is_some() {
            if let given @ 1.. = self.engine.give(output) {
                return Ok(given);
            }
        }
        Ok(0)
    }

    /// Opens chunks until the engine has unread plaintext, or the stream ends.
    pub fn fill(&mut self, input: &mut (impl Read + Seek)) -> io::Result<()> {
        while self.engine.unread().is_empty()
            && self.prepare(input, self.request(1, false))?.is_some()
        {
            self.engine.open_next(&mut []);
        }
        Ok(())
    }

    /// After an error the position is as it was, and the next read finds its way back there.
    pub fn seek(&mut self, input: &mut (impl Read + Seek), to: SeekFrom) -> io::Result<u64> {
        self.read_header(input)?;
        let target = match to {
            SeekFrom::Current(0) => return Ok(self.engine.position()),
            SeekFrom::Current(step) => self.engine.position().checked_add_signed(step),
            SeekFrom::Start(target) => Some(target),
            SeekFrom::End(step) => self.authentic_len(input)?.checked_add_signed(step),
        };
        let target =
            target.ok_or_else(|| io::Error::new(ErrorKind::InvalidInput, "no such position"))?;
        if !self.engine.reaches(target) {
            self.approach(input, target)?;
        }
        self.engine.set_position(target);
        Ok(target)
    }

    /// The length of the plaintext, which only the last chunk can vouch for.
    fn authentic_len(&mut self, input: &mut (impl Read + Seek)) -> io::Result<u64> {
        loop {
            if let Some(len) = self.engine.authentic_len() {
                return Ok(len);
            }
            if self.prepare(input, Request { at: u64::MAX, len: 0, needs_all: false })?.is_some() {
                self.engine.open_next(&mut []);
            }
        }
    }

    fn receive(&mut self, input: &mut impl Read, request: Request) -> io::Result<()> {
        self.unreported.take().map_or(Ok(()), Err)?;
        self.engine.receive_with(request, |room| read_once(room, |room| input.read(room)))
    }

    /// Moves the input to the chunk that has `target`.
    fn approach(&mut self, input: &mut impl Seek, target: u64) -> io::Result<()> {
        // An input that cannot tell its position, such as a pipe, has lost nothing by being asked.
        let origin = self.origin(input)?;
        if let Some(error) = self.unreported.take().filter(|error| !is_pause(error)) {
            return Err(self.note(error));
        }
        self.engine.displace();
        self.jump(input, origin, target).map_err(|error| self.note(error))
    }

    fn origin(&mut self, input: &mut impl Seek) -> io::Result<u64> {
        if self.origin.is_none() {
            let position = uninterrupted(|| input.stream_position())?;
            self.origin = position.checked_sub(self.engine.received());
        }
        self.origin.ok_or_else(|| io::Error::other("the input's position is not where it was left"))
    }

    fn jump(&mut self, input: &mut impl Seek, origin: u64, target: u64) -> io::Result<()> {
        let mut seek = |to| uninterrupted(|| input.seek(to));
        let end = match self.end {
            Some(end) => end,
            None => *self.end.insert(seek(SeekFrom::End(0))?),
        };
        let move_to = |offset| seek(SeekFrom::Start(origin.saturating_add(offset))).map(drop);
        self.engine.jump(target, end.saturating_sub(origin), move_to)?;
        self.end = None;
        Ok(())
    }

    /// Makes the stream fail for good, unless `error` is only a pause.
    fn note(&mut self, error: io::Error) -> io::Error {
        if !is_pause(&error) {
            self.engine.fail(Error::from(&error));
        }
        error
    }
}
