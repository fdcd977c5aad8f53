//! Signals and full disks, which need a process of their own: this test program, run again.

use super::{CHUNK_LEN, Command, Console, Draft, Folder, contents};
use clap::Parser;
use std::io::Write;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, Stdio};

const SIGNALS: [i32; 4] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGKILL];

#[test]
#[ignore = "it is the program that the other tests start"]
fn program() {
    let Ok(arguments) = std::env::var("SEAL_FILE") else { return };
    let mut console = Console::standard().unwrap();
    if arguments == "hidden" {
        let mut draft = Draft::hidden("output".as_ref()).unwrap();
        std::io::copy(&mut console.input, &mut draft.stream).unwrap();
        return draft.publish().unwrap();
    }
    let command = Command::parse_from(["seal_file"].into_iter().chain(arguments.split(' ')));
    crate::run(command, &mut console).unwrap_or_else(|error| panic!("error: {error:#}"));
}

/// Starts the program in `folder`, after the shell commands of `setup`.
#[allow(unsafe_code)]
fn start(folder: &Folder, setup: &str, arguments: &str) -> Child {
    let mut shell = process::Command::new("sh");
    shell.args(["-c", &format!("{setup}\nexec \"$0\" --ignored --nocapture program")]);
    shell.arg(std::env::current_exe().unwrap()).current_dir(&folder.0);
    shell.env("SEAL_FILE", arguments).env("TMPDIR", folder.0.path());
    // A background job, as in CI, inherits ignored signals, which no shell can restore.
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe {
        shell.pre_exec(|| {
            SIGNALS.iter().for_each(|&signal| _ = libc::signal(signal, libc::SIG_DFL));
            Ok(())
        });
    }
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// `input` is more than a pipe holds, so the program is in the middle of its work at the signal.
fn interrupt(child: &mut Child, input: &[u8], signal: i32) {
    child.stdin.as_mut().unwrap().write_all(input).unwrap();
    let kill = format!("kill -{signal} {}", child.id());
    assert!(process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_signal_leaves_nothing() {
    let folder = Folder::new();
    let sealed = folder.run(Command::Seal, &contents(80 * CHUNK_LEN)).unwrap();
    for (arguments, signals) in [
        ("open key - output", &SIGNALS[..]),
        ("seal key - output", &SIGNALS),
        ("demo -", &SIGNALS),
        ("hidden", &SIGNALS[..3]),
    ] {
        for &signal in signals {
            let mut child = start(&folder, "", arguments);
            interrupt(&mut child, &sealed, signal);
            // `wait` would close it, and the end of the input could overtake the signal.
            let _input = child.stdin.take();
            assert_eq!(child.wait().unwrap().signal(), Some(signal), "{arguments}");
            assert_eq!(folder.count(), 2, "{arguments}, signal {signal}");
        }
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let (folder, input) = (Folder::new(), contents(80 * CHUNK_LEN));
    let mut child = start(&folder, "trap '' HUP", "hidden");
    interrupt(&mut child, &input, libc::SIGHUP);
    assert!(child.wait().unwrap().success());
    assert!(std::fs::read(folder.0.path().join("output")).unwrap() == input);
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_full_disk_is_blamed_on_the_output() {
    let folder = Folder::new();
    std::fs::write(folder.0.path().join("input"), contents(CHUNK_LEN)).unwrap();
    let child = start(&folder, "trap '' XFSZ; ulimit -f 1", "seal key input output");
    let log = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(log.contains("error: cannot write to \"output\": File too large"), "{log}");
    assert_eq!(folder.count(), 2);
}
