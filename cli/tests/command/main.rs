//! Tests that run the command `aeadkit` as a user would.

mod files;
mod formats;
#[cfg(target_os = "linux")]
mod interruptions;
mod pipes;
mod ranges;
mod secrets;
#[cfg(target_os = "linux")]
mod terminal;

use aeadkit_stream::CHUNK_LEN;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_aeadkit");

/// The bytes before the first chunk of a file that is sealed with a key file.
const HEADERS_LEN: usize = 10 + aeadkit_stream::HEADER_LEN;
const TAG_LEN: usize = 16;

fn chunk_start(index: usize) -> usize {
    HEADERS_LEN + index * (CHUNK_LEN + TAG_LEN)
}

fn contents(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

/// A file that an earlier release sealed. It must open in every later one.
struct Stored {
    key: Vec<u8>,
    sealed: &'static [u8],
    plain: Vec<u8>,
}

impl Stored {
    fn version_1() -> Self {
        let sealed = include_bytes!("../fixtures/version-1.sealed");
        Self { key: contents(32), sealed, plain: contents(65536 + 100) }
    }

    fn version_2() -> Self {
        let key = include_bytes!("../fixtures/version-2.raw-key").into();
        let sealed = include_bytes!("../fixtures/version-2.sealed");
        Self { key, sealed, plain: contents(CHUNK_LEN + 100) }
    }
}

/// The working directory of a test, with a key file called `key` in it.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.run("keygen -o key", b"").unwrap();
        folder
    }

    fn with_key(key: &[u8]) -> Self {
        let folder = Self::new();
        folder.write("key", key);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    /// The program, with a pipe for each standard stream.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn output(&self, arguments: &str, input: &[u8]) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // A command that fails, or wants only a range, does not read all of its input.
            scope.spawn(move || _ = pipe.write_all(input));
            child.wait_with_output().unwrap()
        })
    }

    /// Sends `input` through a pipe, and returns standard output or the error message.
    fn run(&self, arguments: &str, input: &[u8]) -> Result<Vec<u8>, String> {
        outcome(self.output(arguments, input))
    }

    /// Runs a command from a file to a file, and checks that it leaves no other file behind.
    fn convert(&self, arguments: &str, input: &[u8]) -> Result<Vec<u8>, String> {
        self.write("input", input);
        let before = self.count();
        let written = self.run(&format!("{arguments} input -o output"), b"").map(|printed| {
            assert_eq!(printed, b"");
            let written = self.read("output");
            fs::remove_file(self.path("output")).unwrap();
            written
        });
        assert_eq!(self.count(), before);
        written
    }

    fn seal(&self, plain: &[u8]) -> Vec<u8> {
        self.convert("seal -k key", plain).unwrap()
    }

    fn open(&self, sealed: &[u8]) -> Result<Vec<u8>, String> {
        self.convert("open -k key", sealed)
    }
}

/// Checks that a success is silent, and that a failure is an error message and not a panic.
fn outcome(output: Output) -> Result<Vec<u8>, String> {
    let message = String::from_utf8(output.stderr).unwrap();
    match output.status.code() {
        Some(0) if message.is_empty() => Ok(output.stdout),
        Some(1 | 2) if message.starts_with("error: ") => Err(message),
        _ => panic!("{}: {message}", output.status),
    }
}

#[track_caller]
fn assert_refused(outcome: Result<Vec<u8>, String>, cause: &str) {
    match outcome {
        Ok(output) => panic!("it gave {} bytes, and not the error {cause:?}", output.len()),
        Err(message) => assert!(message.contains(cause), "{message:?} lacks {cause:?}"),
    }
}

#[test]
fn it_knows_its_version_and_completes_its_arguments() {
    let folder = Folder::new();
    let text = |arguments: &str| String::from_utf8(folder.run(arguments, b"").unwrap()).unwrap();
    assert_eq!(text("--version"), concat!("aeadkit ", env!("CARGO_PKG_VERSION"), "\n"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(text(&format!("completions {shell}")).contains("passphrase-file"), "{shell}");
    }
}

#[test]
fn a_command_line_that_makes_no_sense_is_refused() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("seal", "--key"),
        ("seal -k key -p", "cannot be used with"),
        ("open -k key --passphrase-file key", "cannot be used with"),
        ("seal -k key --threads 0", "--threads"),
        ("seal -k key --cipher rot13", "deoxys, ascon"),
        ("seal -k key absent", "cannot read \"absent\""),
        ("seal -k absent", "cannot read \"absent\""),
    ] {
        assert_refused(folder.run(arguments, b""), cause);
    }
}

#[test]
fn the_report_of_verbose_goes_to_standard_error() {
    let folder = Folder::new();
    let sealed = folder.output("seal -v -k key --cipher ascon", b"text");
    assert!(sealed.stderr.starts_with(b"seal: wrote 86 bytes with Ascon-AEAD128"));
    let opened = folder.output("open --verbose -k key", &sealed.stdout);
    assert!(opened.stderr.starts_with(b"open: wrote 4 bytes with Ascon-AEAD128"));
    assert_eq!(opened.stdout, b"text");
}

#[test]
fn the_demo_takes_a_pipe() {
    let output = String::from_utf8(Folder::new().run("demo -", b"text").unwrap()).unwrap();
    assert!(output.contains("open: wrote 4 bytes") && output.contains("copy equals"), "{output}");
    assert!(output.contains("32 MiB in memory, on 1 thread: seal "), "{output}");
    assert!(!output.contains("with reading and writing"), "4 bytes have no speed: {output}");
}
