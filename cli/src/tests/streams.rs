//! Standard input and output, and streams that fail.

use super::{
    CHUNK_LEN, Command, Console, Folder, HEADER_LEN, TAG_LEN, contents, fs, open, tempfile,
};
use crate::progress::Progress;
use std::io::{Read, Seek, Write};
use std::time::{Duration, Instant};

/// What a command writes to standard output, and its error.
fn pipe(command: Command, input: &[u8]) -> (Vec<u8>, Option<String>) {
    let mut console = Console::new(tempfile().unwrap(), tempfile().unwrap());
    console.input.write_all(input).and_then(|()| console.input.file.rewind()).unwrap();
    let error = crate::run(command, &mut console).err().map(|error| format!("{error:#}"));
    let mut output = Vec::new();
    console.output.rewound().unwrap().read_to_end(&mut output).unwrap();
    (output, error)
}

#[test]
fn a_dash_is_standard_input_or_output_and_gets_only_verified_chunks() {
    let (folder, plain) = (Folder::new(), contents(2 * CHUNK_LEN + 5));
    let files = || folder.files(["key", "-", "-"]);
    let (mut sealed, _) = pipe(Command::Seal(files()), &plain);
    assert!(folder.run(open, &sealed).unwrap() == plain);
    assert!(pipe(open(files()), &sealed) == (plain.clone(), None));

    let second_chunk = HEADER_LEN + CHUNK_LEN + TAG_LEN;
    sealed[second_chunk] ^= 1;
    for bad in [&sealed[..], &sealed[..second_chunk]] {
        let (output, error) = pipe(open(files()), bad);
        assert!(output == plain[..CHUNK_LEN]);
        assert!(error.unwrap().starts_with("the output is incomplete: cannot open standard input"));
    }
}

#[test]
fn a_key_can_go_through_a_dash() {
    let (folder, (key, _)) = (Folder::new(), pipe(Command::Keygen { key: "-".into() }, b""));
    fs::write(folder.0.path().join("key"), &key).unwrap();
    fs::write(folder.0.path().join("input"), "text").unwrap();
    let (sealed, _) = pipe(Command::Seal(folder.files(["-", "input", "-"])), &key);
    assert_eq!(folder.run(open, &sealed).unwrap(), b"text");
    let (_, error) = pipe(Command::Seal(folder.files(["-"; 3])), &key);
    assert_eq!(error.unwrap(), "the key and the input cannot both be -");
}

#[test]
#[cfg(target_os = "linux")]
fn the_demo_takes_a_pipe() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"text").unwrap();
    drop(writer);
    let file = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&reader)).into();
    let output = String::from_utf8(pipe(Command::Demo { file }, b"").0).unwrap();
    assert!(output.contains("open: wrote 4 bytes") && output.contains("copy equals"), "{output}");
    assert!(output.contains("32 MiB in memory, on 1 thread: seal "), "{output}");
    assert!(!output.contains("with reading and writing"), "4 bytes have no speed: {output}");
    for other in ["tex", "test", "texts"] {
        assert!(!crate::are_equal(&b"text"[..], other.as_bytes()).unwrap());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_stream_that_fails_is_the_one_blamed() {
    let folder = Folder::new();
    let seal = |input, output| Command::Seal(folder.files(["key", input, output]));
    for (command, cause) in [
        (seal("key", "-"), "cannot write to standard output: No space"),
        (Command::Keygen { key: "-".into() }, "cannot write to standard output: No space"),
        (Command::Demo { file: "-".into() }, "cannot write to standard output: No space"),
        (seal("key", "a"), "a\" is whole, but its report is lost: cannot write to standard output"),
        (seal(".", "b"), ".\": Is a directory"),
    ] {
        let mut console = Console::new(tempfile().unwrap(), fs::File::create("/dev/full").unwrap());
        let error = format!("{:#}", crate::run(command, &mut console).unwrap_err());
        assert!(error.contains(cause) && !error.contains("cannot seal"), "{error}");
    }
    assert_eq!(folder.count(), 2);
}

#[test]
fn progress_is_shown_when_it_is_due_and_erased_at_the_end() {
    for (total, line) in [(Some(4_000_000), "1 of 4 MB, 25%"), (None, "1 MB")] {
        let mut terminal = Vec::new();
        let mut input = Progress::new(std::io::repeat(0), total, Some(&mut terminal));
        for wait in [1000, 0] {
            input.due = Instant::now() + Duration::from_secs(wait);
            input.read_exact(&mut vec![0; 500_000]).unwrap();
        }
        drop(input);
        let blank = " ".repeat(line.len());
        assert_eq!(String::from_utf8(terminal).unwrap(), format!("\r{line}\r\r{blank}\r"));
    }
}
