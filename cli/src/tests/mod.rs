#[cfg(target_os = "linux")]
mod interruptions;
mod ranges;
mod streams;

use crate::draft::Draft;
use crate::stream::Console;
use crate::{Command, Files};
use aeadkit_stream::{CHUNK_LEN, DeoxysII256, Reader};
use anyhow::Result;
use std::fs;
use std::path::Path;
use tempfile::{TempDir, tempfile};

const HEADER_LEN: usize = 8 + aeadkit_stream::HEADER_LEN;
const TAG_LEN: usize = 16;

/// Made by the first release, with the key `contents(32)`.
const VERSION_1: &[u8] = include_bytes!("../version-1.sealed");
const VERSION_1_LEN: usize = 65536 + 100;

fn open(files: Files) -> Command {
    Command::Open { files, range: None }
}

fn run(command: Command) -> Result<()> {
    crate::run(command, &mut Console::new(tempfile()?, tempfile()?))
}

fn keygen(path: &Path) -> Result<()> {
    run(Command::Keygen { key: path.into() })
}

/// A folder with a key in it.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        keygen(&folder.path().join("key")).unwrap();
        Self(folder)
    }

    /// With the key of the stored file.
    fn with_known_key() -> Self {
        let folder = Self::new();
        fs::write(folder.0.path().join("key"), contents(32)).unwrap();
        folder
    }

    /// Runs a command on `contents`, and checks that a failure leaves no file behind.
    fn run(&self, command: impl Fn(Files) -> Command, contents: &[u8]) -> Result<Vec<u8>> {
        let [key, input, output] = ["key", "input", "output"].map(|name| self.0.path().join(name));
        fs::write(&input, contents).unwrap();
        let outcome = run(command(Files { key, input, output: output.clone() })).map(|()| {
            let written = fs::read(&output).unwrap();
            fs::remove_file(&output).unwrap();
            written
        });
        assert_eq!(self.count(), 2);
        outcome
    }

    /// Paths in this folder, or `-`.
    fn files(&self, names: [&str; 3]) -> Files {
        let path = |name| if name == "-" { "-".into() } else { self.0.path().join(name) };
        let [key, input, output] = names.map(path);
        Files { key, input, output }
    }

    fn count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    fn refusal(&self, sealed: &[u8]) -> String {
        format!("{:#}", self.run(open, sealed).unwrap_err())
    }
}

fn contents(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

#[test]
fn files_come_back_and_never_share_a_nonce() {
    let folder = Folder::new();
    for len in [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 2 * CHUNK_LEN] {
        let [sealed, again] = [(); 2].map(|()| folder.run(Command::Seal, &contents(len)).unwrap());
        assert_ne!(sealed[..HEADER_LEN], again[..HEADER_LEN]);
        assert!(folder.run(open, &sealed).unwrap() == contents(len));
    }
}

#[test]
fn version_2_is_8_bytes_and_a_stream_with_them_as_context() {
    let (folder, plain) = (Folder::with_known_key(), contents(100 * CHUNK_LEN));
    let sealed = folder.run(Command::Seal, &plain).unwrap();
    let stream = sealed.strip_prefix(b"aeadkit\x02").unwrap();
    let key = contents(32)[..].try_into().unwrap();
    let reader = Reader::<DeoxysII256, _>::new(&key, b"aeadkit\x02", stream);
    assert!(crate::are_equal(reader.unwrap(), &plain[..]).unwrap());
    assert!(folder.run(open, &sealed).unwrap() == plain);
}

/// It must open in every later release.
#[test]
fn a_stored_file_of_version_1_opens_unless_it_is_damaged() {
    let folder = Folder::with_known_key();
    assert!(folder.run(open, VERSION_1).unwrap() == contents(VERSION_1_LEN));
    for (at, error) in [(8, "in its first chunk"), (VERSION_1.len() - 1, "damaged in chunk 1")] {
        let mut damaged = VERSION_1.to_vec();
        damaged[at] ^= 1;
        assert!(folder.refusal(&damaged).contains(error), "{}", folder.refusal(&damaged));
    }
    for len in [8, 18, 18 + 65536 + TAG_LEN, VERSION_1.len() - 1] {
        assert!(folder.refusal(&VERSION_1[..len]).contains("cut off"), "{len} bytes");
    }
    assert!(Folder::new().refusal(VERSION_1).contains("key is wrong"));
}

#[test]
fn damage_gives_a_clear_error_and_no_output() {
    let folder = Folder::new();
    let sealed = folder.run(Command::Seal, &contents(2 * CHUNK_LEN + 5)).unwrap();
    let chunk = |index: usize| HEADER_LEN + index * (CHUNK_LEN + TAG_LEN);
    for (at, error) in [
        (0, "not a sealed file"),
        (7, "format version 0"),
        (8, "damaged in its header"),
        (chunk(0), "damaged in chunk 0"),
        (chunk(1), "damaged in chunk 1"),
        (sealed.len() - 1, "damaged in chunk 2"),
    ] {
        let mut damaged = sealed.clone();
        damaged[at] ^= 2;
        assert!(folder.refusal(&damaged).contains(error), "{}", folder.refusal(&damaged));
    }
    for len in
        [7, HEADER_LEN, chunk(1) - 1, chunk(1), chunk(2), chunk(2) + TAG_LEN, sealed.len() - 1]
    {
        assert!(folder.refusal(&sealed[..len]).contains("cut off"), "{len} bytes");
    }
    assert!(folder.refusal(&[&sealed[..], &[0]].concat()).contains("chunk 2"));
    assert!(
        folder.refusal(&[&sealed[..chunk(1)], &sealed[chunk(2)..]].concat()).contains("chunk 1")
    );
    assert!(Folder::new().refusal(&sealed).contains("key is wrong"));
}

#[test]
fn keys_are_private_checked_and_never_overwritten() {
    let folder = Folder::new();
    let key = folder.0.path().join("key");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&key.metadata().unwrap()) & 0o077, 0);
    let before = fs::read(&key).unwrap();
    assert!(keygen(&key).is_err());
    assert_eq!(fs::read(&key).unwrap(), before);
    for len in [0, 31, 33] {
        fs::write(&key, contents(len)).unwrap();
        assert!(folder.refusal(b"").contains("not a key file"));
    }
}

#[test]
fn a_draft_never_replaces_a_file_that_appears_meanwhile() {
    let folder = Folder::new();
    let path = &folder.0.path().join("output");
    for draft in [Draft::new, Draft::hidden] {
        let [first, second] = [draft(path).unwrap(), draft(path).unwrap()];
        first.publish().unwrap();
        assert!(second.publish().is_err() && folder.count() == 2);
        fs::remove_file(path).unwrap();
    }
}
