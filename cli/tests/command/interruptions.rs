//! Signals, full disks and other limits of the system.

#![allow(unsafe_code)]

use crate::{CHUNK_LEN, Folder, assert_refused, contents, outcome};
use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGXFSZ};
use std::io::Write;
use std::os::unix::process::{CommandExt, ExitStatusExt};

#[test]
fn a_signal_leaves_nothing() {
    let folder = Folder::new();
    let sealed = folder.seal(&contents(80 * CHUNK_LEN));
    for arguments in
        ["open -k key -o output", "seal -k key -o output", "open -k key -fo input", "demo -"]
    {
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGKILL] {
            let mut command = folder.command(arguments);
            command.env("TMPDIR", folder.0.path());
            // A background job, as in CI, inherits ignored signals.
            // SAFETY: `signal` may be called between `fork` and `exec`.
            unsafe {
                command.pre_exec(move || {
                    libc::signal(signal, SIG_DFL);
                    Ok(())
                });
            }
            let mut child = command.spawn().unwrap();
            // This is more than a pipe holds, so the program is in the middle of its work. The pipe
            // stays open, or the end of the input could overtake the signal.
            let mut pipe = child.stdin.take().unwrap();
            pipe.write_all(&sealed).unwrap();
            // SAFETY: `kill` has no preconditions.
            assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
            assert_eq!(child.wait().unwrap().signal(), Some(signal), "{arguments}");
            assert_eq!(folder.count(), 2, "{arguments}, signal {signal}");
            assert!(folder.read("input") == contents(80 * CHUNK_LEN));
        }
    }
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_full_disk_is_blamed_on_the_output() {
    let folder = Folder::new();
    folder.write("input", contents(CHUNK_LEN));
    let mut command = folder.command("seal -k key input -o output");
    // SAFETY: both functions may be called between `fork` and `exec`, and the pointer is valid.
    unsafe {
        command.pre_exec(|| {
            libc::signal(SIGXFSZ, SIG_IGN);
            libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: 512, rlim_max: 512 });
            Ok(())
        });
    }
    let cause = "error: cannot write to \"output\": File too large";
    assert_refused(outcome(command.output().unwrap()), cause);
    assert_eq!(folder.count(), 2);
}

#[test]
fn the_work_goes_on_if_no_thread_can_start() {
    let (folder, plain) = (Folder::new(), contents(600 * CHUNK_LEN));
    folder.write("input", &plain);
    for arguments in ["seal -k key input -o sealed", "open -k key sealed -o opened"] {
        let mut command = folder.command(arguments);
        outcome(command.env("RUST_MIN_STACK", "1000000000000000").output().unwrap()).unwrap();
    }
    assert!(folder.read("opened") == plain);
}
