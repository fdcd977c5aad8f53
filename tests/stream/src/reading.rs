//! Any reads and seeks, in a stream with any damage, from an input that stutters.
//!
//! Each call has one right outcome, which follows from comparing the stream with the intact one.

use crate::choices::Choices;
use crate::suites::{Awkward, CONTEXT, key, message, model};
use aeadkit_stream::{AsconAead128, CHUNK_LEN, DeoxysII128, Error, HEADER_LEN, Reader, Suite};
use std::io::{self, BufRead, Cursor, ErrorKind, Read, Seek, SeekFrom};

const TAG_LEN: usize = 16;
const FULL: usize = CHUNK_LEN + TAG_LEN;

/// Runs the case that `bytes` describe, and panics if the reader does anything wrong.
pub fn check(bytes: &[u8]) {
    let choices = &mut Choices(bytes);
    let suites = [run::<DeoxysII128>, run::<Awkward>, run::<AsconAead128>];
    let run = suites[choices.below(suites.len())];
    let threads = choices.pick(&[1, 1, 2, 3]);
    run(choices, threads);
}

/// An input whose calls take turns from `script`.
struct Stuttering<'a> {
    bytes: Cursor<&'a [u8]>,
    script: Vec<Result<usize, ErrorKind>>,
}

impl Read for Stuttering<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.script.rotate_left(1);
        let len = buffer.len().min(self.script[0]?);
        self.bytes.read(&mut buffer[..len])
    }
}

impl Seek for Stuttering<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.script.rotate_left(1);
        self.script[0].map_err(io::Error::from).and_then(|_| self.bytes.seek(to))
    }
}

/// Flips, cuts, extends, swaps, drops or repeats something, or leaves it all alone.
fn alter(sealed: &mut Vec<u8>, choices: &mut Choices<'_>) {
    let chunks = sealed.len().saturating_sub(HEADER_LEN) / FULL;
    let in_body = HEADER_LEN + choices.offset(chunks + 1, FULL);
    let (in_header, near_end) = (choices.below(HEADER_LEN), choices.below(40));
    let near_end = sealed.len().saturating_sub(near_end);
    let at = choices.pick(&[in_body, in_body, in_body, near_end, in_header]).min(sealed.len());
    let mut chunk = || HEADER_LEN + choices.below(chunks.max(1)) * FULL;
    let (a, b) = (chunk(), chunk());
    match choices.below(7) {
        0 if at < sealed.len() => sealed[at] ^= 1 << choices.below(8),
        1 => sealed.truncate(at),
        2 => sealed.resize(sealed.len() + choices.offset(2, FULL), 0),
        3 if a < b => {
            let (before, after) = sealed.split_at_mut(b);
            before[a..a + FULL].swap_with_slice(&mut after[..FULL]);
        }
        4 if chunks > 0 => *sealed = [&sealed[..a], &sealed[a + FULL..]].concat(),
        5 if chunks > 0 => *sealed = [&sealed[..a], &sealed[b..b + FULL], &sealed[a..]].concat(),
        _ => {}
    }
}

/// What each chunk of `sealed` must give, down to the first that is not full.
fn verdicts(sealed: &[u8], intact: &[u8]) -> Vec<Result<(), Error>> {
    fn chunk(stream: &[u8], index: usize) -> Option<&[u8]> {
        stream.get(HEADER_LEN + index * FULL..).map(|rest| &rest[..rest.len().min(FULL)])
    }
    let chunks = (0..).map_while(|index| Some((index, chunk(sealed, index)?)));
    let verdicts = chunks.map(|(index, bytes)| match bytes.len() {
        ..TAG_LEN => Err(Error::CutOff),
        _ if chunk(intact, index) == Some(bytes) => Ok(()),
        len => Err(Error::Damaged { chunk: index as u64, is_last: len < FULL }),
    });
    verdicts.collect()
}

trait Input: BufRead + Seek {}
impl<T: BufRead + Seek> Input for T {}

fn run<S: Suite>(choices: &mut Choices<'_>, threads: usize) {
    let plain = message(choices.length() + if threads > 1 { choices.length() } else { 0 });
    let intact = model::<S>().seal(plain);
    let mut sealed = intact.clone();
    (0..choices.below(3)).for_each(|_| alter(&mut sealed, choices));

    let prefix = choices.pick(&[0, 8, 20000]);
    let file = [message(prefix), &sealed].concat();
    let mut script = vec![Ok(choices.pick(&[usize::MAX, usize::MAX, FULL, 5000]))];
    for _ in 0..choices.pick(&[0, 0, 2, 5]) {
        let len = 1 + choices.length();
        script.push(choices.pick(&[Ok(1), Ok(len), Err(ErrorKind::Interrupted)]));
    }
    let mut input = Stuttering { bytes: Cursor::new(&file), script };
    input.bytes.set_position(prefix as u64);

    let reader = Reader::<S, _>::new(&key::<S>(), CONTEXT, input);
    let refusal = match sealed.get(..HEADER_LEN) {
        Some(header) => (*header != intact[..HEADER_LEN]).then_some(Error::WrongKey),
        None => Some(Error::CutOff),
    };
    assert_eq!(reader.as_ref().err().map(Error::from), refusal);
    if let Ok(reader) = reader {
        let verdicts = verdicts(&sealed, &intact);
        Oracle { plain, verdicts, position: 0 }.drive(&mut reader.with_threads(threads), choices);
    }
}

struct Oracle<'a> {
    plain: &'a [u8],
    verdicts: Vec<Result<(), Error>>,
    position: u64,
}

impl Oracle<'_> {
    /// Makes some calls, and then reads on to the end or to an error, which must last.
    fn drive(&mut self, reader: &mut dyn Input, choices: &mut Choices<'_>) {
        let mut calls = || {
            for _ in 0..choices.below(16) {
                match choices.below(3) {
                    0 => self.seek(reader, choices)?,
                    1 => _ = self.read(reader, 1 + choices.length())?,
                    _ => self.consume(reader, choices.length())?,
                }
            }
            let len = choices.length().max(4000);
            while self.read(reader, len)? > 0 {}
            Ok(())
        };
        if let Err::<(), Error>(error) = calls() {
            for to in [SeekFrom::Start(0), SeekFrom::Current(0), SeekFrom::End(0)] {
                assert_eq!(cause(reader.seek(to)), Err(error));
                assert_eq!(cause(reader.read(&mut [0])), Err(error));
                assert_eq!(cause(reader.read(&mut [])), Err(error));
                assert_eq!(cause(reader.fill_buf()), Err(error));
            }
        }
    }

    /// The verdict on the chunk that has `position`, or on the last.
    fn verdict(&self, position: u64) -> Result<(), Error> {
        self.verdicts[(position / CHUNK_LEN as u64).min(self.verdicts.len() as u64 - 1) as usize]
    }

    /// Checks what a read has given.
    fn expect(&self, given: Result<&[u8], Error>) -> Result<usize, Error> {
        assert_eq!(given.map(drop), self.verdict(self.position), "at {}", self.position);
        let (given, start) = (given?, self.position.min(self.plain.len() as u64) as usize);
        assert_eq!(given.is_empty(), start == self.plain.len(), "the end is in the wrong place");
        assert!(self.plain[start..].starts_with(given), "wrong bytes at {start}");
        let touched = start / CHUNK_LEN..(start + given.len()).div_ceil(CHUNK_LEN);
        assert!(given.is_empty() || self.verdicts[touched].iter().all(Result::is_ok));
        Ok(given.len())
    }

    fn read(&mut self, reader: &mut dyn Input, len: usize) -> Result<usize, Error> {
        let mut buffer = vec![0; len];
        let outcome = cause(reader.read(&mut buffer));
        let mut unused = buffer[outcome.unwrap_or(0)..].chunks(CHUNK_LEN);
        assert!(
            unused.all(|rest| *rest == [0; CHUNK_LEN][..rest.len()]),
            "bytes were left past the end"
        );
        let len = self.expect(outcome.map(|len| &buffer[..len]))?;
        self.position += len as u64;
        Ok(len)
    }

    fn consume(&mut self, reader: &mut dyn Input, len: usize) -> Result<(), Error> {
        let len = len.min(self.expect(cause(reader.fill_buf()))?);
        reader.consume(len);
        self.position += len as u64;
        Ok(())
    }

    fn seek(&mut self, reader: &mut dyn Input, choices: &mut Choices<'_>) -> Result<(), Error> {
        let near = choices.offset(self.verdicts.len() + 2, CHUNK_LEN) as i64;
        let step = choices.pick(&[near, -near, near, -near, 0, i64::MAX, i64::MIN]);
        let start = choices.pick(&[near as u64, near as u64, 1 << 52, u64::MAX]);
        let (to, target) = choices.pick(&[
            (SeekFrom::Start(start), Some(start)),
            (SeekFrom::Current(step), self.position.checked_add_signed(step)),
            (SeekFrom::End(step), (self.plain.len() as u64).checked_add_signed(step)),
        ]);
        let outcome = cause(reader.seek(to));
        if let (SeekFrom::End(_), Err(error)) = (to, self.verdict(u64::MAX)) {
            assert_eq!(outcome, Err(error));
            return Err(error);
        }
        assert_eq!(outcome, target.ok_or(Error::Io(ErrorKind::InvalidInput)), "{to:?}");
        self.position = target.unwrap_or(self.position);
        Ok(())
    }
}

/// An outcome that can be compared.
pub fn cause<T>(outcome: io::Result<T>) -> Result<T, Error> {
    outcome.map_err(|error| Error::from(&error))
}
