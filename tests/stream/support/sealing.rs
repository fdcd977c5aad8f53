//! Every way to seal gives the model's bytes, whatever the calls and however the other side pauses.
//!
//! This shows that no chunk is lost, and that none is sealed with another's nonce.

use super::cancelling::{Cancelling, poll_once};
use super::damage::SEALED_CHUNK_LEN;
use super::flaky::{FlakyFile, Script, is_pause, retry};
use super::lengths::{Length, Size};
use super::model::Model;
use super::stream_result;
use super::suites::{AnySuite, CONTEXT, KEY, TagFirstSuite, key, message};
use aeadkit_stream::hazmat::{PartSealer, ToleratesRepeatedNonces};
use aeadkit_stream::{AsconAead128, AsyncWriter, CHUNK_LEN, Cobblestone128, DeoxysII128, Error};
use aeadkit_stream::{HEADER_LEN, Sealer, SealingReader, Suite, Writer, seal, sealed_len};
use arbitrary::Arbitrary;
use std::io::{self, Read, Write};
use tokio::io::AsyncWriteExt;

/// A message, and how it is cut into calls.
#[derive(Arbitrary, Debug)]
pub struct Case {
    suite: AnySuite,
    size: Size,
    script: Script,
    /// The sizes of successive calls. The list repeats until the message ends.
    calls: [Length; 5],
    /// After how many writes a flush comes.
    flush_period: Option<u8>,
}

/// What the blocking writer and the async one have in common.
trait Finish: Write {
    fn try_finish(&mut self) -> io::Result<()>;
    fn output(&self) -> &FlakyFile;
}

impl<S: Suite> Finish for Writer<S, FlakyFile> {
    fn try_finish(&mut self) -> io::Result<()> {
        self.try_finish()
    }

    fn output(&self) -> &FlakyFile {
        self.get_ref()
    }
}

impl<S: Suite> Finish for Cancelling<AsyncWriter<S, FlakyFile>> {
    fn try_finish(&mut self) -> io::Result<()> {
        poll_once(self.0.shutdown()).inspect(|()| assert!(self.output().is_shut_down))
    }

    fn output(&self) -> &FlakyFile {
        self.0.get_ref()
    }
}

impl Case {
    /// Panics if any way gives other bytes.
    pub fn check(&self) {
        match self.suite {
            AnySuite::Ascon => self.check_with::<AsconAead128>(),
            AnySuite::Cobblestone => self.check_with::<Cobblestone128>(),
            AnySuite::TagFirst => {
                self.check_with::<TagFirstSuite>();
                self.expect::<TagFirstSuite>(&self.seal_parts::<TagFirstSuite>());
            }
            AnySuite::Deoxys => {
                self.check_with::<DeoxysII128>();
                self.expect::<DeoxysII128>(&self.seal_parts::<DeoxysII128>());
            }
        }
    }

    fn plain(&self) -> &'static [u8] {
        message(self.size.message_len())
    }

    /// Some calls are empty, but each pass through the list makes progress.
    fn call_sizes(&self) -> impl Iterator<Item = usize> {
        self.calls.map(Length::get).into_iter().chain([3000]).cycle()
    }

    fn expect<S: Suite>(&self, sealed: &[u8]) {
        assert_eq!(sealed_len::<S>(self.plain().len() as u64), Ok(sealed.len() as u64));
        assert!(sealed == Model::<S>::new(&KEY, &sealed[..24], CONTEXT).seal(self.plain()));
    }

    fn check_with<S: Suite>(&self) {
        let (key, output) = (key::<S>(), || FlakyFile::new(Vec::new(), self.script));
        self.expect::<S>(&seal::<S>(&key, CONTEXT, self.plain()).unwrap());
        self.expect::<S>(&seal_by_chunks(Sealer::<S>::new(&key, CONTEXT).unwrap(), self.plain()));
        self.expect::<S>(&self.read_sealed::<S>());
        self.expect::<S>(&self.copy::<S>());
        let writer = Writer::<S, _>::new(&key, CONTEXT, output()).unwrap();
        self.expect::<S>(self.write(&mut writer.with_threads(self.size.threads())));
        let writer = AsyncWriter::<S, _>::new(&key, CONTEXT, output()).unwrap();
        self.expect::<S>(self.write(&mut Cancelling(writer)));
    }

    fn write<'a>(&self, writer: &'a mut dyn Finish) -> &'a [u8] {
        let (plain, mut done, mut pauses) = (self.plain(), 0, 0);
        let mut count_pause = |error: &io::Error| pauses += usize::from(is_pause(error.into()));
        for (count, len) in (1_usize..).zip(self.call_sizes()) {
            let piece = &plain[done..][..len.min(plain.len() - done)];
            let taken = retry(|| writer.write(piece).inspect_err(&mut count_pause)).unwrap();
            assert_eq!(taken == 0, piece.is_empty());
            done += taken;
            if self
                .flush_period
                .is_some_and(|period| count.is_multiple_of(usize::from(period % 32)))
            {
                retry(|| writer.flush().inspect_err(&mut count_pause)).unwrap();
                let written = writer.output().file.get_ref().len();
                assert_eq!(written, HEADER_LEN + done / CHUNK_LEN * SEALED_CHUNK_LEN);
            }
            if done == plain.len() {
                break;
            }
        }
        retry(|| writer.try_finish().inspect_err(&mut count_pause)).unwrap();
        assert_eq!(pauses, writer.output().pauses.get(), "each pause is reported once");
        assert_eq!(stream_result(writer.write(b"more")), Err(Error::Finished));
        writer.output().file.get_ref()
    }

    /// Writes the start of the plaintext, and lets the writer copy the rest.
    fn copy<S: Suite>(&self) -> Vec<u8> {
        let (start, rest) = self.plain().split_at(self.calls[0].get().min(self.plain().len()));
        let writer = Writer::<S, _>::new(&key::<S>(), CONTEXT, Vec::new()).unwrap();
        let mut writer = writer.with_threads(self.size.threads());
        writer.write_all(start).unwrap();
        let mut input = FlakyFile::new(rest.to_vec(), self.script);
        let len = retry(|| writer.copy_from(&mut input)).unwrap();
        assert!(len == rest.len() as u64 || input.pauses.get() > 0);
        writer.finish().unwrap()
    }

    fn read_sealed<S: Suite>(&self) -> Vec<u8> {
        let input = FlakyFile::new(self.plain().to_vec(), self.script);
        let mut reader = SealingReader::<S, _>::new(&key::<S>(), CONTEXT, input).unwrap();
        let (mut sealed, mut buffer) = (Vec::new(), vec![0; 70 * CHUNK_LEN]);
        for len in self.call_sizes() {
            match retry(|| reader.read(&mut buffer[..len])).unwrap() {
                0 if len > 0 => break,
                given => sealed.extend_from_slice(&buffer[..given]),
            }
        }
        sealed
    }

    /// Seals the parts from the last to the first, each with a sealer of its own.
    fn seal_parts<S: ToleratesRepeatedNonces>(&self) -> Vec<u8> {
        let (plain, mut starts) = (self.plain(), vec![0]);
        let ends = self.calls.iter().scan(0, |end, len| {
            *end += len.get() / CHUNK_LEN * CHUNK_LEN;
            (*end <= plain.len()).then_some(*end)
        });
        starts.extend(ends);

        let header = *PartSealer::<S>::new(&key::<S>(), CONTEXT).unwrap().header();
        let mut sealed = header.to_vec();
        sealed.resize(sealed_len::<S>(plain.len() as u64).unwrap() as usize, 0);
        let mut end = None;
        for &start in starts.iter().rev() {
            let (part, is_last) = (&plain[start..end.unwrap_or(plain.len())], end.is_none());
            let parts = PartSealer::<S>::resume(&key::<S>(), CONTEXT, &header).unwrap();
            let place = parts.sealed_part_range(start as u64, part.len(), is_last).unwrap();
            let output = &mut sealed[place.start as usize..place.end as usize];
            assert_eq!(parts.seal_part(start as u64, part, is_last, output), Ok(output.len()));
            end = Some(start);
        }
        sealed
    }
}

/// The whole stream, a chunk at a time.
pub fn seal_by_chunks<S: Suite>(mut sealer: Sealer<S>, message: &[u8]) -> Vec<u8> {
    let (mut sealed, mut buffer) = (sealer.header().to_vec(), [0; SEALED_CHUNK_LEN]);
    for index in 0..=message.len() / CHUNK_LEN {
        let text = &message[index * CHUNK_LEN..message.len().min((index + 1) * CHUNK_LEN)];
        buffer[..text.len()].copy_from_slice(text);
        sealed.extend_from_slice(sealer.seal_chunk(&mut buffer, text.len()).unwrap());
    }
    sealed
}
