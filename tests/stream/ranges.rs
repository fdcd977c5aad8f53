//! Random access and multipart sealing: how many bytes they read, and which calls they refuse.

use crate::support::stream_result;
use crate::support::suites::{CONTEXT, key, message, model};
use aeadkit_stream::hazmat::PartSealer;
use aeadkit_stream::{AsconAead128, CHUNK_LEN, DeoxysII128, Error, HEADER_LEN, Opener, ReadAt};
use aeadkit_stream::{Reader, SealedFile, Suite, sealed_range};
use std::cell::Cell;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::{ops::Range, thread};

type S = DeoxysII128;
const CHUNK: u64 = CHUNK_LEN as u64;
const SEALED_CHUNK_LEN: u64 = CHUNK + 16;

/// Counts the bytes that are read from it.
struct Metered<'a>(Cursor<&'a [u8]>, &'a Cell<u64>);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&len| self.1.update(|total| total + len as u64))
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl ReadAt for Metered<'_> {
    fn size(&self) -> io::Result<u64> {
        self.0.get_ref().size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let outcome = self.0.get_ref().read_at(offset, buffer);
        outcome.inspect(|&len| self.1.update(|total| total + len as u64))
    }
}

#[test]
fn a_range_costs_only_its_own_chunks() {
    fn check<S: Suite>(threads: usize) {
        let (sealed, meter) = (model::<S>().seal(message(8 << 20)), Cell::new(0));
        let input = || Metered(Cursor::new(&sealed), &meter);
        for (start, len) in
            [(0, 1_000_000), (3_000_001, 1_000_000), (5 * CHUNK, 1), (77, 4_000_000)]
        {
            let cost = ((start + len).div_ceil(CHUNK) - start / CHUNK) * SEALED_CHUNK_LEN;
            let expected = &message((start + len) as usize)[start as usize..];
            let mut range = vec![0; len as usize];
            for call in [usize::MAX, 8192, 100_000] {
                let reader = Reader::<S, _>::new(&key::<S>(), CONTEXT, input());
                let mut reader = reader.unwrap().with_threads(threads);
                meter.set(0);
                if start > 0 || call != usize::MAX {
                    reader.seek(SeekFrom::Start(start)).unwrap();
                }
                range.chunks_mut(call).for_each(|piece| reader.read_exact(piece).unwrap());
                assert!(range == expected);
                assert_eq!(meter.get(), cost, "{len} bytes at {start}, in calls of {call}");
            }
            let file = SealedFile::<S, _>::open(&key::<S>(), CONTEXT, input()).unwrap();
            meter.set(0);
            assert_eq!(file.read_at(start, &mut range).unwrap(), range.len());
            assert_eq!(meter.get(), cost);
        }
    }
    crate::with_and_without_threads(check::<S>);
    crate::with_and_without_threads(check::<AsconAead128>);
}

#[test]
fn many_threads_read_one_file_and_notice_when_it_shrinks() {
    let (plain, mut file) = (message(1 << 20), tempfile::tempfile().unwrap());
    file.write_all(&model::<S>().seal(plain)).unwrap();
    let sealed = &SealedFile::<S, _>::open(&key::<S>(), CONTEXT, &file).unwrap();
    thread::scope(|scope| {
        for (at, piece) in (0..).step_by(150_000).zip(plain.chunks(150_000)) {
            scope.spawn(move || {
                let mut buffer = vec![0; 150_000];
                let len = sealed.read_at(at, &mut buffer).unwrap();
                assert!(buffer[..len] == *piece);
            });
        }
    });
    assert_eq!(sealed.read_at(u64::MAX, &mut [0]).unwrap(), 0);
    file.set_len(500_000).unwrap();
    assert_eq!(stream_result(sealed.read_at(499_000, &mut [0; 2000])), Err(Error::CutOff));
    assert_eq!(sealed.read_at(0, &mut [0; 2000]).unwrap(), 2000);
}

#[test]
fn a_range_lies_in_whole_chunks() {
    assert_eq!(sealed_range::<S>(0..1), Ok(56..56 + SEALED_CHUNK_LEN));
    assert_eq!(
        sealed_range::<S>(CHUNK..2 * CHUNK),
        Ok(56 + SEALED_CHUNK_LEN..56 + 2 * SEALED_CHUNK_LEN)
    );
    assert_eq!(sealed_range::<S>(CHUNK - 1..CHUNK + 1), Ok(56..56 + 2 * SEALED_CHUNK_LEN));
    assert_eq!(sealed_range::<S>(5..5), Ok(56..56));
    assert_eq!(sealed_range::<S>(Range { start: 6, end: 5 }), Err(Error::ReversedRange));
    assert_eq!(sealed_range::<S>(0..1 << 52), Ok(56..56 + (1 << 38) * SEALED_CHUNK_LEN));
    assert_eq!(sealed_range::<S>(0..(1 << 52) + 1), Err(Error::TooLong));
}

#[test]
fn an_opener_refuses_buffers_and_indices_that_do_not_fit() {
    fn check<S: Suite>() {
        let sealed = model::<S>().seal(message(3 * CHUNK_LEN));
        let (header, chunks) = sealed.split_first_chunk::<HEADER_LEN>().unwrap();
        let opener = Opener::<S>::new(&key::<S>(), CONTEXT, header).unwrap();
        let buffer = &mut vec![0; 3 * CHUNK_LEN];
        assert_eq!(opener.open_chunks(0, chunks, &mut buffer[1..]), Err(Error::ChunkSize));
        assert_eq!(opener.open_range(0..1, chunks, buffer), Err(Error::ChunkSize));
        assert_eq!(opener.open_chunks(u64::MAX, chunks, buffer), Err(Error::TooLong));

        let first = (1 << 38) - 2;
        let beyond =
            (first..first + 3).flat_map(|index| model::<S>().chunk(index, message(CHUNK_LEN)));
        let beyond: Vec<_> = beyond.collect();
        assert_eq!(opener.open_chunks(first, &beyond, buffer), Err(Error::TooLong));
        assert_eq!(
            opener.open_chunks(first, &beyond[..2 * SEALED_CHUNK_LEN as usize], buffer),
            Ok(2 * CHUNK_LEN)
        );
    }
    check::<S>();
    check::<AsconAead128>();
}

#[test]
fn a_part_is_sealed_at_any_offset_and_only_on_the_edges_of_chunks() {
    let header = model::<S>().header.try_into().unwrap();
    assert_eq!(
        PartSealer::<S>::resume(&key::<S>(), b"other", &header).err(),
        Some(Error::WrongKey)
    );
    let parts = PartSealer::<S>::resume(&key::<S>(), CONTEXT, &header).unwrap();
    let (last, output) = ((1 << 52) - CHUNK, &mut [0; 2 * SEALED_CHUNK_LEN as usize]);
    assert_eq!(parts.seal_part(last, b"end", true, output), Ok(19));
    assert_eq!(output[..19], model::<S>().chunk((1 << 38) - 1, b"end"));

    for (offset, len, is_last, error) in [
        (1, 0, true, Error::UnalignedPart),
        (0, CHUNK_LEN - 1, false, Error::UnalignedPart),
        (0, 2 * CHUNK_LEN, true, Error::ChunkSize),
        (last, CHUNK_LEN, false, Error::TooLong),
        (last, CHUNK_LEN, true, Error::TooLong),
        (u64::MAX - CHUNK + 1, CHUNK_LEN, true, Error::TooLong),
    ] {
        assert_eq!(parts.seal_part(offset, message(len), is_last, output), Err(error));
    }
}
