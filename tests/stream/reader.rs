//! `Reader` over inputs that fail, block or are huge.

use crate::support::model::Model;
use crate::support::stream_result;
use crate::support::suites::{CONTEXT, key, message, model};
use crate::with_and_without_threads;
use aeadkit_stream::{AsconAead128, CHUNK_LEN, DeoxysII128, Error, HEADER_LEN, Reader, Suite};
use std::io::{self, BufRead, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};

type S = DeoxysII128;
const SEALED_CHUNK_LEN: u64 = CHUNK_LEN as u64 + 16;

/// A stream of `chunks` full chunks of zeros and then "end", made as it is read.
struct Virtual {
    model: Model<S>,
    chunks: u64,
    position: u64,
    /// How many bytes have been read.
    given: u64,
    /// An error that a read gets once, at this position.
    obstacle: Option<(u64, ErrorKind)>,
}

impl Read for Virtual {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some((_, kind)) = self.obstacle.take_if(|(at, _)| *at == self.position) {
            return Err(kind.into());
        }
        let stop = self.obstacle.map_or(u64::MAX, |(at, _)| at);
        let len = (stop - self.position).min(buffer.len() as u64) as usize;
        let mut rest = &mut buffer[..len];
        loop {
            let (bytes, skip) = match self.position.checked_sub(HEADER_LEN as u64) {
                None => (self.model.header.clone(), self.position),
                Some(at) => {
                    let text = if at / SEALED_CHUNK_LEN < self.chunks {
                        &[0; CHUNK_LEN][..]
                    } else {
                        b"end"
                    };
                    (self.model.chunk(at / SEALED_CHUNK_LEN, text), at % SEALED_CHUNK_LEN)
                }
            };
            let count = (&bytes[skip as usize..]).read(rest)?;
            if count == 0 {
                return Ok(len - rest.len());
            }
            rest = &mut rest[count..];
            self.position += count as u64;
            self.given += count as u64;
        }
    }
}

impl Seek for Virtual {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(0) => self.position,
            SeekFrom::End(0) => HEADER_LEN as u64 + self.chunks * SEALED_CHUNK_LEN + 19,
            _ => return Err(ErrorKind::Unsupported.into()),
        };
        Ok(self.position)
    }
}

fn open(chunks: u64, obstacle: Option<(u64, ErrorKind)>) -> Reader<S, Virtual> {
    let input = Virtual { model: model(), chunks, position: 0, given: 0, obstacle };
    Reader::new(&key::<S>(), CONTEXT, input).unwrap()
}

#[test]
fn a_small_read_anywhere_in_the_longest_stream_costs_one_chunk() {
    let (mut reader, mut end) = (open((1 << 38) - 1, None), String::new());
    for (count, at) in (1..).zip([1 << 32, 5, (1 << 51) + 12345]) {
        assert_eq!(reader.seek(SeekFrom::Start(at)).unwrap(), at);
        reader.read_exact(&mut [0; 100]).unwrap();
        assert_eq!(reader.get_ref().given, HEADER_LEN as u64 + count * SEALED_CHUNK_LEN);
    }
    assert_eq!(reader.seek(SeekFrom::End(-4)).unwrap(), (1 << 52) - CHUNK_LEN as u64 - 1);
    reader.read_to_string(&mut end).unwrap();
    assert_eq!(end, "\0end");
}

#[test]
fn a_longer_stream_is_refused() {
    assert_eq!(stream_result(open(1 << 38, None).seek(SeekFrom::End(0))), Err(Error::TooLong));
    let mut reader = open(1 << 38, None);
    reader.seek(SeekFrom::Start((1 << 52) - 1)).unwrap();
    assert_eq!(stream_result(reader.read_to_end(&mut Vec::new())), Err(Error::TooLong));
}

#[test]
fn an_error_of_the_input_comes_after_the_chunks_before_it_and_only_a_pause_passes() {
    let check = |threads, chunks: u64, extra| {
        for kind in [ErrorKind::WouldBlock, ErrorKind::TimedOut, ErrorKind::ConnectionReset] {
            let obstacle = (HEADER_LEN as u64 + chunks * SEALED_CHUNK_LEN + extra, kind);
            let (mut reader, mut opened) =
                (open(100, Some(obstacle)).with_threads(threads), vec![]);
            assert_eq!(stream_result(reader.read_to_end(&mut opened)), Err(Error::Io(kind)));
            assert_eq!(opened.len(), chunks as usize * CHUNK_LEN);
            let rest = stream_result(reader.read_to_end(&mut opened));
            if kind != ErrorKind::ConnectionReset {
                assert!(opened == [&vec![0; 100 * CHUNK_LEN][..], b"end"].concat());
            } else {
                assert_eq!(rest, Err(Error::Io(kind)));
            }
        }
    };
    crate::without_hanging(move || {
        for (chunks, extra) in [(0, 0), (3, 77), (64, 0), (70, 1), (100, 19)] {
            check(1, chunks, extra);
            check(3, chunks, extra);
        }
    });
}

#[test]
fn a_cut_is_never_the_unexpected_end_that_loops_take_for_a_clean_one() {
    let sealed = model::<S>().seal(message(CHUNK_LEN));
    let input = &sealed[..sealed.len() - 16];
    let mut reader = Reader::<S, _>::new(&key::<S>(), CONTEXT, input).unwrap();
    let error = reader.read_exact(&mut [0; CHUNK_LEN + 1]).unwrap_err();
    assert_eq!(
        (error.kind(), &*error.to_string()),
        (ErrorKind::InvalidData, "the stream is cut off")
    );
}

#[test]
fn an_empty_last_chunk_must_be_authentic() {
    fn check<S: Suite>(chunks: usize) {
        let mut sealed = model::<S>().seal(message(chunks * CHUNK_LEN));
        *sealed.last_mut().unwrap() ^= 1;
        let mut reader = Reader::<S, _>::new(&key::<S>(), CONTEXT, &sealed[..]).unwrap();
        let damage = Error::Damaged { chunk: chunks as u64, is_last: true };
        assert_eq!(stream_result(reader.read_to_end(&mut Vec::new())), Err(damage));
    }
    for chunks in [0, 2] {
        check::<S>(chunks);
        check::<AsconAead128>(chunks);
    }
}

#[test]
fn a_batch_leaves_nothing_from_after_the_damage_in_the_buffer() {
    let mut sealed = model::<AsconAead128>().seal(message(4 * CHUNK_LEN));
    sealed[HEADER_LEN + SEALED_CHUNK_LEN as usize] ^= 1;
    let key = key::<AsconAead128>();
    let mut reader = Reader::<AsconAead128, _>::new(&key, CONTEXT, &sealed[..]).unwrap();
    let mut buffer = vec![0; 4 * CHUNK_LEN];
    assert_eq!(reader.read(&mut buffer).unwrap(), CHUNK_LEN);
    assert!(buffer == [message(CHUNK_LEN), &[0; 3 * CHUNK_LEN]].concat());
}

#[test]
fn consuming_too_much_skips_only_what_was_given() {
    let mut reader = open(3, None);
    let given = reader.fill_buf().unwrap().len();
    reader.consume(given + 7);
    assert_eq!(reader.stream_position().unwrap(), given as u64);
}

#[test]
fn a_reader_fails_for_good_after_a_panic_of_its_input() {
    /// Panics once, when it is asked for what follows the first 64 chunks.
    struct Brittle(Virtual, bool);

    impl Read for Brittle {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            assert!(
                self.0.position < 64 * SEALED_CHUNK_LEN || std::mem::replace(&mut self.1, true)
            );
            self.0.read(buffer)
        }
    }

    let input = Virtual { model: model(), chunks: 100, position: 0, given: 0, obstacle: None };
    let mut reader = Reader::<S, _>::new(&key::<S>(), CONTEXT, Brittle(input, false)).unwrap();
    let read_on = || while reader.read(&mut [0; CHUNK_LEN]).unwrap() > 0 {};
    assert!(catch_unwind(AssertUnwindSafe(read_on)).is_err());
    assert_eq!(stream_result(reader.read(&mut [0])), Err(Error::Poisoned));
}

#[test]
fn a_read_that_can_be_met_does_not_wait_for_a_silent_peer() {
    fn check<S: Suite>(threads: usize) {
        for (len, call) in
            [(512 << 10, usize::MAX), (512 << 10, 8192), (4 << 20, usize::MAX), (4 << 20, 100_000)]
        {
            // The pipe stays open, so one read too many would wait for ever.
            let (silence, _peer) = io::pipe().unwrap();
            let sealed = model::<S>().seal(message(len));
            let input = sealed[..sealed.len() - 16].chain(silence);
            let mut reader =
                Reader::<S, _>::new(&key::<S>(), CONTEXT, input).unwrap().with_threads(threads);
            let mut opened = vec![0; len];
            opened.chunks_mut(call).for_each(|piece| reader.read_exact(piece).unwrap());
            assert!(opened == message(len));
        }
    }
    with_and_without_threads(check::<S>);
    with_and_without_threads(check::<AsconAead128>);
}

#[test]
fn a_pause_in_the_header_loses_nothing() {
    with_and_without_threads(|threads| {
        for kind in [ErrorKind::WouldBlock, ErrorKind::TimedOut] {
            let mut text = String::new();
            open(0, Some((30, kind))).with_threads(threads).read_to_string(&mut text).unwrap();
            assert_eq!(text, "end");
        }
    });
}

#[test]
fn a_seek_from_the_end_that_pauses_can_be_tried_again_or_given_up() {
    with_and_without_threads(|threads| {
        for kind in [ErrorKind::WouldBlock, ErrorKind::TimedOut] {
            let paused = || {
                let obstacle = (HEADER_LEN as u64 + 100 * SEALED_CHUNK_LEN + 5, kind);
                let mut reader = open(100, Some(obstacle)).with_threads(threads);
                assert_eq!(stream_result(reader.seek(SeekFrom::End(-3))), Err(Error::Io(kind)));
                reader
            };
            assert_eq!(paused().seek(SeekFrom::End(-3)).unwrap(), 100 * CHUNK_LEN as u64);
            assert_eq!(paused().read_to_end(&mut Vec::new()).unwrap(), 100 * CHUNK_LEN + 3);
        }
    });
}

#[cfg(unix)]
#[test]
fn a_seek_in_a_pipe_is_refused_and_loses_nothing() {
    let (pipe, mut peer) = io::pipe().unwrap();
    io::Write::write_all(&mut peer, &model::<S>().seal(b"short")).unwrap();
    drop(peer);
    let pipe = std::fs::File::from(std::os::fd::OwnedFd::from(pipe));
    let mut reader = Reader::<S, _>::new(&key::<S>(), CONTEXT, pipe).unwrap();
    assert_eq!(
        stream_result(reader.seek(SeekFrom::End(0))),
        Err(Error::Io(ErrorKind::NotSeekable))
    );
    assert_eq!(io::read_to_string(reader).unwrap(), "short");
}

#[test]
fn plaintext_that_is_not_utf_8_leaves_a_string_as_it_was() {
    let input = Cursor::new(model::<S>().seal(b"caf\xe9"));
    let (mut reader, mut text) =
        (Reader::<S, _>::new(&key::<S>(), CONTEXT, input).unwrap(), "menu".into());
    assert_eq!(
        stream_result(reader.read_to_string(&mut text)),
        Err(Error::Io(ErrorKind::InvalidData))
    );
    assert_eq!(text, "menu");
}
