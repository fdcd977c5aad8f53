//! Checks any sequence of reads and seeks, blocking or async, in a damaged stream whose input may
//! pause.
//!
//! A call pauses when it returns `WouldBlock`, `TimedOut` or `Pending`. It is then retried or
//! abandoned, and in both cases has exactly one right outcome.

use super::cancelling::Cancelling;
use super::damage::{Damage, Damaged};
use super::flaky::{FlakyFile, Script, is_pause, retry};
use super::lengths::{Length, Offset, Size};
use super::stream_result;
use super::suites::{AnySuite, CONTEXT, TagFirstSuite, key, message};
use aeadkit_stream::{AsconAead128, AsyncReader, CHUNK_LEN, Cobblestone128, DeoxysII128};
use aeadkit_stream::{Error, Reader, Suite};
use arbitrary::Arbitrary;
use std::io::{self, BufRead, ErrorKind, Seek, SeekFrom};

/// A stream, its damage, its input, and the calls on it.
#[derive(Arbitrary, Debug)]
pub struct Case {
    suite: AnySuite,
    size: Size,
    damages: [Option<Damage>; 2],
    /// How many other bytes come before the stream in the input.
    prefix: Option<u16>,
    script: Script,
    calls: Option<[Option<(Call, Patience)>; 16]>,
    /// The size of the reads that consume the rest of the stream. `None` uses `read_to_end`.
    last_reads: Option<Length>,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Call {
    Read(Length),
    ReadExact(Length),
    Consume(Length),
    SeekFromStart(Distance),
    SeekFromCurrent(Distance),
    SeekFromEnd(Distance),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Distance {
    Forward(Offset),
    Back(Offset),
    Short(i16),
    Extreme(u8),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Patience {
    Insists,
    GivesUpAfter(u8),
}

impl Patience {
    /// The outcome of `call`, unless it was given up while it paused.
    fn run<T>(self, mut call: impl FnMut() -> io::Result<T>) -> Option<Result<T, Error>> {
        match self {
            Self::Insists => Some(retry(call)),
            Self::GivesUpAfter(count) => (0..=count % 4)
                .map(|_| stream_result(call()))
                .find(|outcome| !outcome.as_ref().is_err_and(|&error| is_pause(error))),
        }
    }
}

impl Case {
    /// Panics if `Reader` or `AsyncReader` has a wrong outcome.
    pub fn check(&self) {
        match self.suite {
            AnySuite::Ascon => self.check_with::<AsconAead128>(),
            AnySuite::TagFirst => self.check_with::<TagFirstSuite>(),
            AnySuite::Cobblestone => self.check_with::<Cobblestone128>(),
            AnySuite::Deoxys => self.check_with::<DeoxysII128>(),
        }
    }

    fn check_with<S: Suite>(&self) {
        let stream = &Damaged::new::<S>(self.size.message_len(), self.damages);
        let prefix = message(self.prefix.unwrap_or(0).into());
        let input = || {
            let mut input = FlakyFile::new([prefix, &stream.sealed].concat(), self.script);
            input.file.set_position(prefix.len() as u64);
            input
        };
        match stream_result(Reader::<S, _>::new(&key::<S>(), CONTEXT, input())) {
            Ok(reader) => {
                assert!(stream.header_verdict.is_ok() || reader.get_ref().pauses.get() > 0);
                self.drive(stream, &mut reader.with_threads(self.size.threads()));
            }
            Err(error) => assert_eq!(Err(error), stream.header_verdict),
        }
        self.drive(
            stream,
            &mut Cancelling(AsyncReader::<S, _>::new(&key::<S>(), CONTEXT, input())),
        );
    }

    /// Makes the calls, and then reads on to the end or to an error, which later reads must repeat.
    fn drive(&self, stream: &Damaged, reader: &mut dyn Input) {
        let mut oracle = Oracle { stream, reader, position: 0 };
        let mut calls = self.calls.into_iter().flatten().flatten();
        let outcome = calls.try_for_each(|(call, patience)| oracle.call(call, patience));
        if let Err(error) = outcome.and_then(|()| oracle.read_on(self.last_reads)) {
            for to in [SeekFrom::Start(0), SeekFrom::Current(0), SeekFrom::End(0)] {
                assert_eq!(stream_result(reader.seek(to)), Err(error));
                assert_eq!(stream_result(reader.read(&mut [0])), Err(error));
                assert_eq!(stream_result(reader.read(&mut [])), Err(error));
                assert_eq!(stream_result(reader.fill_buf()), Err(error));
            }
        }
    }
}

trait Input: BufRead + Seek {}
impl<T: BufRead + Seek> Input for T {}

struct Oracle<'a> {
    stream: &'a Damaged,
    reader: &'a mut dyn Input,
    position: u64,
}

impl Oracle<'_> {
    fn call(&mut self, call: Call, patience: Patience) -> Result<(), Error> {
        let step = |distance| {
            let chunks = self.stream.verdicts.len() + 2;
            match distance {
                Distance::Forward(offset) => offset.among(chunks, CHUNK_LEN) as i64,
                Distance::Back(offset) => -(offset.among(chunks, CHUNK_LEN) as i64),
                Distance::Short(step) => step.into(),
                Distance::Extreme(at) => [0, 1 << 52, i64::MAX, i64::MIN][usize::from(at % 4)],
            }
        };
        match call {
            Call::Read(len) => self.read(1 + len.get(), patience).map(drop),
            Call::ReadExact(len) => self.read_exact(1 + len.get()),
            Call::Consume(len) => self.consume(len.get(), patience),
            Call::SeekFromStart(to) => self.seek(SeekFrom::Start(step(to) as u64), patience),
            Call::SeekFromCurrent(by) => self.seek(SeekFrom::Current(step(by)), patience),
            Call::SeekFromEnd(by) => self.seek(SeekFrom::End(step(by)), patience),
        }
    }

    /// Checks that `given` is the plaintext at the position, from authentic chunks, and moves past it.
    fn accept(&mut self, given: &[u8]) {
        if !given.is_empty() {
            let (start, end) = (self.position as usize, self.position as usize + given.len());
            assert!(self.stream.plain_in(start, end) == given, "wrong bytes at {start}");
            assert_eq!(self.stream.verdict(start / CHUNK_LEN..end.div_ceil(CHUNK_LEN)), Ok(()));
            self.position = end as u64;
        }
    }

    /// Checks that reading at the position gives this error, or this many bytes.
    fn expect(&self, outcome: Result<usize, Error>) -> Result<usize, Error> {
        assert_eq!(
            outcome.map(drop),
            self.stream.verdict_at(self.position),
            "at {}",
            self.position
        );
        let is_at_end = self.position >= self.stream.plain.len() as u64;
        assert_eq!(outcome? == 0, is_at_end, "the end is in the wrong place");
        outcome
    }

    fn read(&mut self, len: usize, patience: Patience) -> Result<usize, Error> {
        let mut buffer = vec![0; len];
        let outcome = patience.run(|| self.reader.read(&mut buffer));
        let (given, unused) = buffer.split_at(outcome.and_then(Result::ok).unwrap_or(0));
        assert!(
            unused.iter().fold(0, |seen, byte| seen | byte) == 0,
            "bytes were left past the end"
        );
        outcome.map(|outcome| self.expect(outcome)).transpose()?;
        self.accept(given);
        Ok(given.len())
    }

    /// After an error `read_exact` does not tell how far it got, but the position does.
    fn read_exact(&mut self, len: usize) -> Result<(), Error> {
        let mut buffer = vec![0; len];
        match stream_result(self.reader.read_exact(&mut buffer)) {
            Ok(()) => self.accept(&buffer),
            Err(error) if is_pause(error) || error == Error::Io(ErrorKind::UnexpectedEof) => {
                let reached = retry(|| self.reader.stream_position());
                assert_eq!(reached.map(drop), self.stream.header_verdict);
                self.accept(&buffer[..(reached? - self.position) as usize]);
                assert!(is_pause(error) || self.expect(Ok(0)).is_ok());
            }
            Err(error) => {
                let offsets = (0..len as u64).step_by(CHUNK_LEN).chain([len as u64 - 1]);
                let mut offsets = offsets.map(|offset| self.position.saturating_add(offset));
                assert_eq!(offsets.try_for_each(|at| self.stream.verdict_at(at)), Err(error));
                return Err(error);
            }
        }
        Ok(())
    }

    fn consume(&mut self, len: usize, patience: Patience) -> Result<(), Error> {
        let Some(outcome) = patience.run(|| self.reader.fill_buf().map(<[u8]>::to_vec)) else {
            return Ok(());
        };
        let len = len.min(self.expect(outcome.as_ref().map(Vec::len).map_err(|error| *error))?);
        let position = self.position;
        self.accept(&outcome?);
        self.reader.consume(len);
        self.position = position + len as u64;
        Ok(())
    }

    fn seek(&mut self, to: SeekFrom, patience: Patience) -> Result<(), Error> {
        let Some(outcome) = patience.run(|| self.reader.seek(to)) else { return Ok(()) };
        let (verdict, target) = match to {
            SeekFrom::Start(start) => (self.stream.header_verdict, Some(start)),
            SeekFrom::Current(step) => {
                (self.stream.header_verdict, self.position.checked_add_signed(step))
            }
            SeekFrom::End(step) => {
                let len = self.stream.plain.len() as u64;
                (self.stream.verdict_at(u64::MAX), len.checked_add_signed(step))
            }
        };
        assert_eq!(
            outcome,
            verdict.and(target.ok_or(Error::Io(ErrorKind::InvalidInput))),
            "{to:?}"
        );
        self.position = target.unwrap_or(self.position);
        verdict
    }

    fn read_on(&mut self, len: Option<Length>) -> Result<(), Error> {
        if let Some(len) = len {
            while self.read(len.get().max(4000), Patience::Insists)? > 0 {}
            return Ok(());
        }
        let mut rest = Vec::new();
        let outcome = retry(|| self.reader.read_to_end(&mut rest));
        self.accept(&rest);
        self.expect(outcome.map(|_| 0)).map(drop)
    }
}
