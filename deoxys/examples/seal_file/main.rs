//! Seals and opens files of any size with Deoxys-II, in constant memory.

mod draft;
mod format;
#[cfg(unix)]
mod signals;
mod stream;
#[cfg(test)]
mod tests;

use aead::Generate;
use aeadkit_deoxys::{DeoxysII256, Key, KeyInit, WithBackend};
use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Parser};
use draft::Draft;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;
use stream::{Console, Stream, is_standard};
use zeroize::Zeroizing;

/// Seals and opens files with Deoxys-II-256. No command overwrites a file.
///
/// The path - means standard input or output. A file appears only once it is whole. Standard output
/// gets each chunk of plaintext once it is verified, so only the exit status tells that all came.
#[derive(Parser)]
enum Command {
    /// Create a key file of 32 random bytes
    Keygen { key: PathBuf },
    /// Encrypt a file
    Seal(Files),
    /// Decrypt a file; a damaged one gives no output file
    Open(Files),
    /// Create a key, seal a file, open it and compare, all in temporary files
    Demo { file: PathBuf },
}

#[derive(Args)]
struct Files {
    key: PathBuf,
    input: PathBuf,
    output: PathBuf,
}

/// One direction of the format.
#[derive(Clone, Copy)]
struct Conversion {
    verb: &'static str,
    run: fn(DeoxysII256, &mut Stream, &mut Stream) -> Result<()>,
}

const SEAL: Conversion = Conversion { verb: "seal", run: format::seal };
const OPEN: Conversion = Conversion { verb: "open", run: format::open };

impl Conversion {
    /// Returns a line that reports the speed.
    fn timed(self, cipher: DeoxysII256, input: &mut Stream, output: &mut Stream) -> Result<String> {
        let (verb, backend, start) = (self.verb, cipher.backend(), Instant::now());
        (self.run)(cipher, input, output).map_err(|error| {
            // A stream's error names the stream, which may well be the output.
            if error.is::<io::Error>() {
                error
            } else {
                error.context(format!("cannot {verb} {}", input.name))
            }
        })?;
        let len = output.written;
        let speed = len as f64 / 1e6 / start.elapsed().as_secs_f64();
        Ok(format!(
            "{verb}: wrote {len} bytes on the {backend} back end, at {speed:.0} MB/s with reading and writing"
        ))
    }
}

/// Creates `path` only if `write` succeeds. What has gone to standard output cannot be taken back.
fn create<T>(
    path: &Path,
    console: &mut Console,
    write: impl FnOnce(&mut Stream) -> Result<T>,
) -> Result<T> {
    if is_standard(path) {
        return write(&mut console.output).map_err(|error| match console.output.written {
            0 => error,
            _ => error.context("the output is incomplete"),
        });
    }
    let mut draft = Draft::new(path)?;
    let outcome = write(&mut draft.stream)?;
    draft.publish().map(|()| outcome)
}

fn refuse_terminal(path: &Path, console: &Console) -> Result<()> {
    let is_terminal = is_standard(path) && console.output.file.is_terminal();
    ensure!(!is_terminal, "a terminal cannot show these bytes; redirect standard output");
    Ok(())
}

fn new_key() -> Result<Zeroizing<[u8; 32]>> {
    let key = Key::<DeoxysII256>::try_generate().context("the system has no randomness")?;
    Ok(Zeroizing::new(key.0))
}

fn read_key(mut file: Stream) -> Result<DeoxysII256> {
    let mut key = Zeroizing::new(Vec::with_capacity(64));
    (&mut file).take(33).read_to_end(&mut key)?;
    DeoxysII256::new_from_slice(&key)
        .map_err(|_| anyhow!("{} is not a key file of 32 bytes", file.name))
}

fn convert(
    Files { key, input, output }: &Files,
    how: Conversion,
    console: &mut Console,
) -> Result<()> {
    ensure!(!(is_standard(key) && is_standard(input)), "the key and the input cannot both be -");
    let (cipher, mut input) = (read_key(console.open(key)?)?, console.open(input)?);
    let report = create(output, console, |output| how.timed(cipher, &mut input, output))?;
    if is_standard(output) {
        note(&report);
        return Ok(());
    }
    writeln!(console.output, "{report}")
        .with_context(|| format!("{output:?} is whole, but its report is lost"))
}

fn demo(path: &Path, console: &mut Console) -> Result<()> {
    let (mut input, cipher) = (console.open(path)?, DeoxysII256::new_from_slice(&*new_key()?)?);
    let [mut original, mut sealed, mut opened] =
        [Stream::temporary()?, Stream::temporary()?, Stream::temporary()?];
    // A pipe can be read only once.
    io::copy(&mut input, &mut original)?;
    writeln!(console.output, "{}", SEAL.timed(cipher.clone(), original.rewound()?, &mut sealed)?)?;
    writeln!(console.output, "{}", OPEN.timed(cipher, sealed.rewound()?, &mut opened)?)?;
    let is_equal = are_equal(original.rewound()?, opened.rewound()?)?;
    ensure!(is_equal, "the opened copy differs from {}", input.name);
    Ok(writeln!(console.output, "The opened copy equals {}.", input.name)?)
}

fn are_equal(first: impl Read, second: impl Read) -> io::Result<bool> {
    let (mut first, mut second) = (BufReader::new(first), BufReader::new(second));
    loop {
        let (a, b) = (first.fill_buf()?, second.fill_buf()?);
        let len = a.len().min(b.len());
        if len == 0 || a[..len] != b[..len] {
            return Ok(a.is_empty() && b.is_empty());
        }
        first.consume(len);
        second.consume(len);
    }
}

fn run(command: Command, console: &mut Console) -> Result<()> {
    match command {
        Command::Keygen { key } => {
            refuse_terminal(&key, console)?;
            create(&key, console, |file| Ok(file.write_all(&*new_key()?)?))
        }
        Command::Seal(files) => {
            refuse_terminal(&files.output, console)?;
            convert(&files, SEAL, console)
        }
        Command::Open(files) => convert(&files, OPEN, console),
        Command::Demo { file } => demo(&file, console),
    }
}

/// A failure to write to standard error has nowhere to be reported.
fn note(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}

fn main() -> ExitCode {
    let (command, console) = (Command::parse(), Console::standard());
    match console.map_err(Into::into).and_then(|mut console| run(command, &mut console)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
