//! Sealing when the input or output fails, reports a wrong length or panics.

use crate::support::stream_result;
use crate::support::suites::{CONTEXT, SALT, key, message, model};
use crate::with_and_without_threads;
use aeadkit_stream::{CHUNK_LEN, DeoxysII128, Error, SealingReader, Writer, hazmat, open};
use std::io::{self, ErrorKind, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

type S = DeoxysII128;
type Mishap = fn(&mut Vec<u8>, &[u8]) -> io::Result<usize>;

/// An output that misbehaves once, after it has received 1 MiB.
struct Unlucky(Vec<u8>, Option<Mishap>);

impl Write for Unlucky {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mishap = self.1.take_if(|_| self.0.len() >= 1 << 20);
        mishap.unwrap_or(Vec::write)(&mut self.0, bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn writer(threads: usize, mishap: Mishap) -> Writer<S, Unlucky> {
    let output = Unlucky(Vec::new(), Some(mishap));
    hazmat::writer_with_salt(&key::<S>(), CONTEXT, &SALT, output).with_threads(threads)
}

#[test]
fn a_writer_goes_on_when_its_output_has_room_again() {
    with_and_without_threads(|threads| {
        let mishaps: [(Mishap, _); 2] = [
            (|_, _| Ok(0), ErrorKind::WriteZero),
            (|_, _| Err(ErrorKind::StorageFull.into()), ErrorKind::StorageFull),
        ];
        for (mishap, kind) in mishaps {
            let (mut writer, mut rest, mut errors) =
                (writer(threads, mishap), message(6 << 20), vec![]);
            while !rest.is_empty() {
                match stream_result(writer.write(rest)) {
                    Ok(len) => rest = &rest[len..],
                    Err(error) => errors.push(error),
                }
            }
            assert_eq!(errors, [Error::Io(kind)]);
            assert!(writer.finish().unwrap().0 == model::<S>().seal(message(6 << 20)));
        }
    });
}

#[test]
fn an_output_that_takes_half_of_a_write_and_panics_ends_the_stream() {
    with_and_without_threads(|threads| {
        let mut writer = writer(threads, |written, bytes| {
            written.extend_from_slice(&bytes[..bytes.len() / 2]);
            panic!("the output breaks");
        });
        assert!(catch_unwind(AssertUnwindSafe(|| writer.write_all(message(6 << 20)))).is_err());
        assert_eq!(stream_result(writer.write(b"more")), Err(Error::Poisoned));
        assert_eq!(stream_result(writer.flush()), Err(Error::Poisoned));
        assert_eq!(stream_result(writer.finish()).err(), Some(Error::Poisoned));
    });
}

#[test]
fn an_output_that_claims_too_much_ends_the_stream() {
    let mut writer = writer(1, |_, bytes| Ok(bytes.len() + 1));
    assert!(writer.write_all(message(2 << 20)).is_err());
    assert!(writer.finish().is_err());
}

#[test]
fn a_writer_that_is_dropped_leaves_a_stream_that_does_not_open() {
    with_and_without_threads(|threads| {
        for len in [0, 5, CHUNK_LEN, 40 * CHUNK_LEN + 5, 6 << 20] {
            for flush in [false, true] {
                let mut sealed = Vec::new();
                let writer = Writer::<S, _>::new(&key::<S>(), CONTEXT, &mut sealed);
                let mut writer = writer.unwrap().with_threads(threads);
                writer.write_all(message(len)).unwrap();
                if flush {
                    writer.flush().unwrap();
                }
                drop(writer);
                assert_eq!(open::<S>(&key::<S>(), CONTEXT, &sealed), Err(Error::CutOff));
            }
        }
    });
}

#[test]
fn a_sealing_reader_never_ends_a_stream_whose_input_has_failed() {
    /// Fails once, and then reports a clean end, as a socket does after a reset.
    struct Reset(bool);

    impl Read for Reset {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            if std::mem::replace(&mut self.0, true) {
                Ok(0)
            } else {
                Err(ErrorKind::ConnectionReset.into())
            }
        }
    }

    let (input, mut sealed) = (message(40_000).chain(Reset(false)), Vec::new());
    let mut reader = SealingReader::<S, _>::new(&key::<S>(), CONTEXT, input).unwrap();
    for _ in 0..2 {
        assert_eq!(
            stream_result(reader.read_to_end(&mut sealed)),
            Err(Error::Io(ErrorKind::ConnectionReset))
        );
    }
    assert_eq!(open::<S>(&key::<S>(), CONTEXT, &sealed), Err(Error::CutOff));
}
