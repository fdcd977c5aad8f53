//! Seals and opens files of any size with Deoxys-II, in constant memory.

mod draft;
mod format;
mod progress;
mod range;
#[cfg(unix)]
mod signals;
mod speed;
mod stream;
#[cfg(test)]
mod tests;
mod version_1;

use aead::Generate;
use aeadkit_deoxys::Backend;
use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Parser};
use draft::Draft;
use format::Key;
use progress::Progress;
use range::Range;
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
#[command(name = "aeadkit")]
enum Command {
    /// Create a key file of 32 random bytes
    Keygen { key: PathBuf },
    /// Encrypt a file
    Seal(Files),
    /// Decrypt a file; a damaged one gives no output file
    Open {
        #[command(flatten)]
        files: Files,
        /// Only the bytes from START up to, but without, END; either may be left out. Damage
        /// elsewhere may go unnoticed
        #[arg(long, value_name = "START..END", value_parser = Range::parse)]
        range: Option<Range>,
    },
    /// Create a key, seal a file, open it and compare, all in temporary files; then show the speed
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
enum Conversion {
    Seal,
    Open(Range),
}

impl Conversion {
    /// Returns a line that reports on the work.
    fn run(self, key: &Key, input: &mut Stream, output: &mut Stream) -> Result<String> {
        let has_room = io::stderr().is_terminal() && !output.file.is_terminal();
        let is_all = matches!(self, Self::Seal | Self::Open(Range { start: 0, end: None }));
        let (total, start) = (input.size().filter(|_| is_all), Instant::now());
        let source = Progress::new(&mut *input, total, has_room.then(io::stderr));
        let (verb, outcome) = match self {
            Self::Seal => ("seal", format::seal(key, source, &mut *output)),
            Self::Open(range) => ("open", format::open(key, range, source, &mut *output)),
        };
        outcome.map_err(|error| {
            // A stream's error names the stream, which may well be the output.
            if error.is::<io::Error>() {
                error
            } else {
                error.context(format!("cannot {verb} {}", input.name))
            }
        })?;

        let len = output.written;
        let mut report = format!("{verb}: wrote {len} bytes on the {} back end", Backend::best());
        if len >= speed::ENOUGH as u64 {
            let speed = speed::megabytes_per_second(len, start.elapsed());
            report += &format!(", at {speed:.0} MB/s with reading and writing");
        }
        Ok(report)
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
    Ok(Zeroizing::new(Key::try_generate().context("the system has no randomness")?.0))
}

fn read_key(mut file: Stream) -> Result<Zeroizing<[u8; 32]>> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(64));
    (&mut file).take(33).read_to_end(&mut bytes)?;
    let key = bytes[..].try_into().map(Zeroizing::new);
    key.map_err(|_| anyhow!("{} is not a key file of 32 bytes", file.name))
}

fn convert(files: &Files, how: Conversion, console: &mut Console) -> Result<()> {
    let Files { key, input, output } = files;
    ensure!(!(is_standard(key) && is_standard(input)), "the key and the input cannot both be -");
    let (key, mut input) = (read_key(console.open(key)?)?, console.open(input)?);
    let report = create(output, console, |output| how.run((&*key).into(), &mut input, output))?;
    if is_standard(output) {
        note(&report);
        return Ok(());
    }
    writeln!(console.output, "{report}")
        .with_context(|| format!("{output:?} is whole, but its report is lost"))
}

fn demo(path: &Path, console: &mut Console) -> Result<()> {
    let (mut input, key) = (console.open(path)?, new_key()?);
    let (key, open) = ((&*key).into(), Conversion::Open(Range::default()));
    let [mut original, mut sealed, mut opened] =
        [Stream::temporary()?, Stream::temporary()?, Stream::temporary()?];
    // A pipe can be read only once.
    io::copy(&mut input, &mut original)?;
    let report = Conversion::Seal.run(key, original.rewound()?, &mut sealed)?;
    writeln!(console.output, "{report}")?;
    writeln!(console.output, "{}", open.run(key, sealed.rewound()?, &mut opened)?)?;
    let is_equal = are_equal(original.rewound()?, opened.rewound()?)?;
    ensure!(is_equal, "the opened copy differs from {}", input.name);
    writeln!(console.output, "The opened copy equals {}.", input.name)?;
    Ok(write!(console.output, "{}", speed::in_memory(key)?)?)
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
            convert(&files, Conversion::Seal, console)
        }
        Command::Open { files, range } => {
            convert(&files, Conversion::Open(range.unwrap_or_default()), console)
        }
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
