//! The writer, over outputs that stutter, fail and fill up.

use aeadkit_stream::{AsconAead128, CHUNK_LEN, DeoxysII128, Error, Reader, Suite, Writer, hazmat};
use aeadkit_stream_tests::choices::Choices;
use aeadkit_stream_tests::reading::cause;
use aeadkit_stream_tests::suites::{Awkward, CONTEXT, SALT, key, message, model};
use std::io::{self, ErrorKind, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

type S = DeoxysII128;

/// An output whose calls take turns from `script`.
struct Unsteady {
    bytes: Vec<u8>,
    script: Vec<Result<usize, ErrorKind>>,
    /// How often it has failed or been full.
    failures: usize,
}

impl Write for Unsteady {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.script.rotate_left(1);
        let turn = self.script[0];
        self.failures += usize::from(!matches!(turn, Ok(1..) | Err(ErrorKind::Interrupted)));
        self.bytes.write(&bytes[..bytes.len().min(turn?)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn writer<S: Suite>(script: Vec<Result<usize, ErrorKind>>) -> Writer<S, Unsteady> {
    let output = Unsteady { bytes: Vec::new(), script, failures: 0 };
    hazmat::writer_with_salt(&key::<S>(), CONTEXT, &SALT, output)
}

/// Repeats `call` until it succeeds, and counts its errors.
fn insist<T>(errors: &mut usize, mut call: impl FnMut() -> io::Result<T>) -> T {
    loop {
        match cause(call()) {
            Ok(value) => return value,
            Err(Error::Io(ErrorKind::StorageFull | ErrorKind::WriteZero)) => *errors += 1,
            Err(error) => panic!("{error}"),
        }
    }
}

/// The output is the model's, so no chunk was lost, and none was sealed with another's nonce.
fn check<S: Suite>(choices: &mut Choices<'_>, threads: usize) {
    let plain = message((0..threads).map(|_| choices.length()).sum());
    let mut script = vec![Ok(choices.pick(&[usize::MAX, 70_000, 5000]))];
    for _ in 0..choices.below(5) {
        let errors = [ErrorKind::Interrupted, ErrorKind::StorageFull].map(Err);
        script.push(choices.pick(&[Ok(0), Ok(1), errors[0], errors[1]]));
    }
    let expected = model::<S>().seal(plain);
    let (mut writer, mut done, mut errors) = (writer::<S>(script).with_threads(threads), 0, 0);
    while done < plain.len() {
        let len = if choices.0.is_empty() { usize::MAX } else { choices.length() };
        let piece = &plain[done..][..len.min(plain.len() - done)];
        done += insist(&mut errors, || writer.write(piece));
        if choices.below(12) == 1 {
            insist(&mut errors, || writer.flush());
            assert_eq!(writer.get_ref().bytes.len(), 56 + done / CHUNK_LEN * (CHUNK_LEN + 16));
        }
    }
    insist(&mut errors, || writer.try_finish());
    assert_eq!(cause(writer.write(b"more")), Err(Error::Finished));
    let output = writer.finish().unwrap();
    assert!(output.bytes == expected);
    assert_eq!(errors, output.failures, "each failure is reported once");
}

#[test]
fn any_writes_to_any_output_on_any_threads_give_the_same_bytes() {
    crate::for_any_choices(200, |bytes| {
        let choices = &mut Choices(bytes);
        let check = [check::<S>, check::<Awkward>, check::<AsconAead128>][choices.below(3)];
        let threads = 1 + choices.below(3);
        check(choices, threads);
    });
}

#[test]
fn a_writer_that_is_dropped_leaves_a_stream_that_does_not_open() {
    for len in [0, 5, CHUNK_LEN, 40 * CHUNK_LEN + 5] {
        for flush in [false, true] {
            let mut sealed = Vec::new();
            let mut writer = Writer::<S, _>::new(&key::<S>(), CONTEXT, &mut sealed).unwrap();
            writer.write_all(message(len)).unwrap();
            if flush {
                writer.flush().unwrap();
            }
            drop(writer);
            let reader = Reader::<S, _>::new(&key::<S>(), CONTEXT, &sealed[..]);
            let outcome = reader.and_then(|mut reader| reader.read_to_end(&mut Vec::new()));
            assert_eq!(cause(outcome), Err(Error::CutOff));
        }
    }
}

#[test]
fn a_panic_in_the_middle_of_a_window_ends_the_stream() {
    let mut writer = writer::<S>(vec![Ok(usize::MAX)]);
    writer.write_all(message(64 * CHUNK_LEN)).unwrap();
    // With no script the output panics.
    let script = std::mem::take(&mut writer.get_mut().script);
    let write = AssertUnwindSafe(|| writer.write_all(message(200 * CHUNK_LEN)));
    assert!(catch_unwind(write).is_err());
    writer.get_mut().script = script;
    assert!(writer.write(b"more").is_err() && writer.finish().is_err());
}
