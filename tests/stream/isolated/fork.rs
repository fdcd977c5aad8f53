//! Streams in a process that forks, or in which no thread can start.
//!
//! This does not use the test harness. The harness's threads could hold a lock during the fork, and
//! starting them would fix the default stack size before the test could change it.
#![allow(unsafe_code, reason = "it forks")]

#[allow(dead_code, reason = "this test needs only the model and the inputs")]
#[path = "../support/mod.rs"]
mod support;

#[cfg(unix)]
mod tests {
    use crate::support::suites::{CONTEXT, key, message};
    use aeadkit_stream::{DeoxysII128, Reader, Writer, open};
    use std::io::{Read, Write};
    use std::panic::{AssertUnwindSafe, catch_unwind};

    type S = DeoxysII128;
    const LEN: usize = 8 << 20;

    /// Runs `work` in a child of this process, and fails if it panics or hangs there.
    fn in_child(work: impl FnOnce()) {
        // SAFETY: the only other threads are a stream's, and the child never returns from here.
        unsafe {
            let (child, mut status) = (libc::fork(), 0);
            if child == 0 {
                libc::alarm(300);
                libc::_exit(catch_unwind(AssertUnwindSafe(work)).is_err().into());
            }
            assert!(child > 0 && libc::waitpid(child, &mut status, 0) == child);
            assert!(status == 0, "the child failed or hung, with the status {status:#x}");
        }
    }

    /// A writer and a reader in the middle of their streams, with jobs in their queues.
    struct Halfway<'a> {
        writer: Writer<S, Vec<u8>>,
        reader: Reader<S, &'a [u8]>,
        done: usize,
    }

    impl<'a> Halfway<'a> {
        fn new(sealed: &'a [u8], threads: usize, done: usize) -> Self {
            let mut writer =
                Writer::new(&key::<S>(), CONTEXT, Vec::new()).unwrap().with_threads(threads);
            let mut reader =
                Reader::new(&key::<S>(), CONTEXT, sealed).unwrap().with_threads(threads);
            writer.write_all(message(done)).unwrap();
            reader.read_exact(&mut vec![0; done]).unwrap();
            Self { writer, reader, done }
        }

        fn finish(mut self) {
            let (expected, mut rest) = (&message(LEN)[self.done..], Vec::new());
            self.reader.read_to_end(&mut rest).unwrap();
            assert!(rest == expected);
            self.writer.write_all(expected).unwrap();
            assert!(
                open::<S>(&key::<S>(), CONTEXT, &self.writer.finish().unwrap()).unwrap()
                    == message(LEN)
            );
        }
    }

    pub fn the_work_goes_on_when_no_thread_can_start(sealed: &[u8]) {
        in_child(|| {
            // SAFETY: the child has one thread.
            unsafe { std::env::set_var("RUST_MIN_STACK", (usize::MAX / 8 * 7).to_string()) };
            assert!(std::thread::Builder::new().spawn(|| ()).is_err(), "a thread did start");
            [1, 3].into_iter().for_each(|threads| Halfway::new(sealed, threads, 2 << 20).finish());
        });
    }

    pub fn either_side_of_a_fork_can_finish_a_stream_or_drop_it(sealed: &[u8]) {
        for (threads, done) in [1, 3, 3, 3, 3, 3].into_iter().zip((2 << 20..).step_by(700_000)) {
            in_child(|| {
                let mut streams = Some(Halfway::new(sealed, threads, done));
                in_child(|| streams.take().unwrap().finish());
                in_child(|| drop(streams.take()));
                in_child(|| Halfway::new(sealed, threads, done).finish());
                streams.unwrap().finish();
            });
        }
    }

    pub fn sealed() -> Vec<u8> {
        aeadkit_stream::seal::<S>(&key::<S>(), CONTEXT, message(LEN)).unwrap()
    }
}

#[cfg(unix)]
fn main() {
    // The harness's flags that ask for a list, or for other tests than these.
    if std::env::args().any(|flag| flag == "--list" || flag == "--ignored") {
        return;
    }
    let sealed = tests::sealed();
    tests::the_work_goes_on_when_no_thread_can_start(&sealed);
    println!("test the_work_goes_on_when_no_thread_can_start ... ok");
    tests::either_side_of_a_fork_can_finish_a_stream_or_drop_it(&sealed);
    println!("test either_side_of_a_fork_can_finish_a_stream_or_drop_it ... ok");
}

#[cfg(not(unix))]
fn main() {
    println!("SKIPPED: forks and threads that cannot start, which need Unix");
}
