//! Drafts with a temporary name, which the command itself does not use on Linux's usual file systems.

use super::Draft;
use std::fs;
use std::io::Write;

#[test]
fn a_draft_replaces_a_file_that_appears_meanwhile_only_if_it_may() {
    for create in [Draft::new, Draft::with_temporary_name] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("output");
        let [first, second, third] =
            [("1", false), ("2", false), ("3", true)].map(|(text, may_replace)| {
                let mut draft = create(path.clone(), "output".into(), may_replace).unwrap();
                draft.output.write_all(text.as_bytes()).unwrap();
                draft
            });
        first.publish().unwrap();
        assert!(second.publish().is_err());
        assert_eq!(fs::read(&path).unwrap(), b"1");
        third.publish().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"3");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

/// Signals need a process of their own, which is this test program, run again.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod signals {
    use super::{Draft, Write, fs};
    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, ExitStatus};

    #[test]
    #[ignore = "it is the program that the other tests start"]
    fn interrupted_program() {
        let Ok(plan) = std::env::var("SIGNAL_AND_DISPOSITION") else { return };
        let (signal, disposition) = plan.split_once(' ').unwrap();
        let signal = signal.parse().unwrap();
        // SAFETY: the disposition is `SIG_DFL` or `SIG_IGN`.
        unsafe { libc::signal(signal, disposition.parse().unwrap()) };
        let mut draft =
            Draft::with_temporary_name("output".into(), "output".into(), false).unwrap();
        draft.output.write_all(b"plaintext").unwrap();
        assert_eq!(fs::read_dir(".").unwrap().count(), 1);
        // SAFETY: `raise` has no preconditions.
        unsafe { libc::raise(signal) };
        draft.publish().unwrap();
    }

    /// Returns how the program ended, and the names of the files that it left.
    fn interrupt(signal: i32, disposition: usize) -> (ExitStatus, Vec<std::ffi::OsString>) {
        let folder = tempfile::tempdir().unwrap();
        let mut program = Command::new(std::env::current_exe().unwrap());
        program.args(["--ignored", "interrupted_program"]).current_dir(&folder);
        program.env("SIGNAL_AND_DISPOSITION", format!("{signal} {disposition}"));
        let status = program.output().unwrap().status;
        (status, fs::read_dir(&folder).unwrap().map(|file| file.unwrap().file_name()).collect())
    }

    #[test]
    fn a_signal_removes_the_temporary_name() {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            let (status, files) = interrupt(signal, SIG_DFL);
            assert_eq!((status.signal(), files), (Some(signal), vec![]));
        }
    }

    #[test]
    fn an_ignored_signal_stays_ignored() {
        let (status, files) = interrupt(SIGHUP, SIG_IGN);
        assert!(status.success());
        assert_eq!(files, ["output"]);
    }
}
