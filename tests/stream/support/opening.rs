//! The ways to open a stream without a reader refuse the same damage as readers do, with the same
//! error.

use super::damage::{Damage, Damaged, SEALED_CHUNK_LEN};
use super::flaky::{FlakyFile, Script};
use super::lengths::{Length, Offset};
use super::stream_result;
use super::suites::{AnySuite, CONTEXT, TagFirstSuite, key};
use aeadkit_stream::{AsconAead128, CHUNK_LEN, Cobblestone128, DeoxysII128, Error, HEADER_LEN};
use aeadkit_stream::{InOrderOpener, Opener, ReadAt, SealedFile, Suite, open, sealed_range};
use arbitrary::Arbitrary;

/// A stream, its damage, and some ranges to open.
#[derive(Arbitrary, Debug)]
pub struct Case {
    suite: AnySuite,
    len: Length,
    damages: [Option<Damage>; 2],
    ranges: [(Offset, Length); 3],
    script: Script,
}

impl Case {
    /// Panics if any way has the wrong outcome.
    pub fn check(&self) {
        match self.suite {
            AnySuite::Ascon => self.check_with::<AsconAead128>(),
            AnySuite::TagFirst => self.check_with::<TagFirstSuite>(),
            AnySuite::Cobblestone => self.check_with::<Cobblestone128>(),
            AnySuite::Deoxys => self.check_with::<DeoxysII128>(),
        }
    }

    fn check_with<S: Suite>(&self) {
        let stream = &Damaged::new::<S>(self.len.get(), self.damages);
        let whole = stream.verdict(0..usize::MAX).map(|()| stream.plain.to_vec());
        assert!(open::<S>(&key::<S>(), CONTEXT, &stream.sealed) == whole);
        assert!(open_in_order::<S>(stream) == whole);
        for (start, len) in self.ranges {
            let start = start.among(stream.verdicts.len() + 1, CHUNK_LEN);
            check_opener::<S>(stream, start, start + len.get());
            check_file::<S>(stream, &stream.sealed[..], start, len.get());
            check_file::<S>(
                stream,
                FlakyFile::new(stream.sealed.clone(), self.script),
                start,
                len.get(),
            );
        }
    }
}

fn open_in_order<S: Suite>(stream: &Damaged) -> Result<Vec<u8>, Error> {
    let (mut sealed, mut plain) = (stream.sealed.clone(), Vec::new());
    let (header, chunks) = sealed.split_first_chunk_mut().ok_or(Error::CutOff)?;
    let mut opener = InOrderOpener::<S>::new(&key::<S>(), CONTEXT, header)?;
    // A caller that ignores an error gets no more plaintext, and gets the error again from `finish`.
    for chunk in chunks.chunks_mut(SEALED_CHUNK_LEN) {
        plain.extend_from_slice(opener.open_chunk(chunk).unwrap_or_default());
    }
    assert!(stream.plain.starts_with(&plain));
    opener.finish().map(|()| plain)
}

/// Whether no plaintext is left in a buffer that was zeroed before the call.
fn is_blank(buffer: &[u8]) -> bool {
    buffer.iter().fold(0, |seen, byte| seen | byte) == 0
}

fn check_opener<S: Suite>(stream: &Damaged, start: usize, end: usize) {
    let Some(header) = stream.sealed.first_chunk::<HEADER_LEN>() else { return };
    let opener = Opener::<S>::new(&key::<S>(), CONTEXT, header);
    assert_eq!(opener.as_ref().map(drop).map_err(|error| *error), stream.header_verdict);
    let Ok(opener) = opener else { return };

    let (range, chunks) = (start as u64..end as u64, start / CHUNK_LEN..end.div_ceil(CHUNK_LEN));
    let place = sealed_range::<S>(range.clone()).unwrap();
    let [from, to] = [place.start, place.end].map(|at| stream.sealed.len().min(at as usize));
    let (sealed, mut buffer) = (&stream.sealed[from..to], vec![0; to - from]);
    let verdict = match (range.is_empty(), sealed.is_empty()) {
        (true, _) => Ok(()),
        (false, true) => Err(Error::CutOff),
        (false, false) => stream.verdict(chunks.clone()),
    };
    let expected = verdict.map(|()| stream.plain_in(start, end));
    assert!(opener.open_range(range, sealed, &mut buffer) == expected);
    assert!(verdict.is_ok() || is_blank(&buffer));

    // When it is given only full chunks, `open_chunks` cannot know that the stream was cut off.
    let given = chunks.start..chunks.start + sealed.len().div_ceil(SEALED_CHUNK_LEN);
    let verdict =
        if sealed.is_empty() { Err(Error::CutOff) } else { stream.verdict(given.clone()) };
    buffer.fill(0);
    let opened =
        opener.open_chunks(given.start as u64, sealed, &mut buffer).map(|len| &buffer[..len]);
    assert!(
        opened == verdict.map(|()| stream.plain_in(given.start * CHUNK_LEN, given.end * CHUNK_LEN))
    );
    assert!(verdict.is_ok() || is_blank(&buffer));
}

fn check_file<S: Suite>(stream: &Damaged, source: impl ReadAt, start: usize, len: usize) {
    let file = stream_result(SealedFile::<S, _>::open(&key::<S>(), CONTEXT, source));
    let expected = stream.verdict_at(u64::MAX).map(|()| stream.plain.len() as u64);
    assert_eq!(file.as_ref().map(SealedFile::len).map_err(|error| *error), expected);
    let Ok(file) = file else { return };

    let (plain, mut buffer) = (stream.plain_in(start, start + len), vec![0; len]);
    let chunks = start / CHUNK_LEN..(start + plain.len()).div_ceil(CHUNK_LEN);
    let verdict = if plain.is_empty() { Ok(()) } else { stream.verdict(chunks) };
    let given = stream_result(file.read_at(start as u64, &mut buffer));
    assert!(given.map(|len| &buffer[..len]) == verdict.map(|()| plain));
    assert!(is_blank(&buffer[given.unwrap_or(0)..]));
}
