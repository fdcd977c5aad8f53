//! The commands `seal` and `open`.
//!
//! Each checks its paths before it asks for a passphrase, so that nobody types one in vain.

use crate::arguments::Transfer;
use crate::format::{self, Cipher, Header, Version};
use crate::named_file::NamedFile;
use crate::output::Output;
use crate::progress::Progress;
use crate::range::Range;
use crate::secret::Secret;
use aeadkit_deoxys::Backend;
use anyhow::{Result, ensure};
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

/// Fewer bytes take too little time for their speed to mean anything.
pub const MIN_TIMED_LEN: usize = 32 << 20;

pub fn seal(options: &Transfer, cipher: Option<Cipher>) -> Result<()> {
    let (mut input, secret, output) = open_files(options)?;
    ensure!(
        !output.is_terminal(),
        "a terminal cannot show sealed bytes; use -o FILE, or redirect standard output"
    );
    let (root, source) = secret.new_root()?;
    let header = Header { cipher: cipher.unwrap_or_else(Cipher::for_this_cpu), source };

    let (start, total) = (Instant::now(), input.size());
    let is_shown = shows_progress(&input, &output);
    let written = output.write_with(|output| {
        let input = Progress::new(&mut input, total, is_shown);
        format::seal(&header, &root, threads(options.threads), input, &mut *output)?;
        Ok(output.written)
    })?;
    if options.verbose {
        crate::note(report("seal", header.cipher, written, start.elapsed()));
    }
    Ok(())
}

pub fn open(options: &Transfer, range: Range) -> Result<()> {
    let (mut input, secret, output) = open_files(options)?;
    let failure = format!("cannot open {}", input.name);
    // An I/O error already names its file, which may well be the output.
    let explain = |error: anyhow::Error| match error.is::<io::Error>() {
        true => error,
        false => error.context(failure.clone()),
    };
    let version = Version::read(&mut input).map_err(explain)?;
    let root = secret.existing_root(version.key_source()).map_err(explain)?;

    let (start, total) = (Instant::now(), input.size().filter(|_| range.is_everything()));
    let is_shown = shows_progress(&input, &output);
    let written = output.write_with(|output| {
        let input = Progress::new(&mut input, total, is_shown);
        format::open(&version, &root, threads(options.threads), range, input, &mut *output)
            .map_err(explain)?;
        Ok(output.written)
    })?;
    if options.verbose {
        crate::note(report("open", version.cipher(), written, start.elapsed()));
    }
    Ok(())
}

fn open_files(options: &Transfer) -> Result<(NamedFile, Secret, Output)> {
    let input = NamedFile::open(&options.input)?;
    let secret = Secret::locate(&options.secret, &input)?;
    let sources: Vec<_> = [("the input", &input)].into_iter().chain(secret.file()).collect();
    let output = Output::create(&options.destination, &sources)?;
    Ok((input, secret, output))
}

/// A bar would get in the way of text that is typed or printed at the same terminal.
fn shows_progress(input: &NamedFile, output: &Output) -> bool {
    !input.file.is_terminal() && !output.is_terminal()
}

/// One for each core, or fewer if there is a limit.
pub fn threads(limit: Option<NonZeroUsize>) -> usize {
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    cores.min(limit.unwrap_or(cores)).get()
}

pub fn report(verb: &str, cipher: Cipher, written: u64, time: Duration) -> String {
    let backend = Backend::best();
    let mut line = format!("{verb}: wrote {written} bytes with {cipher} on the {backend} back end");
    if written >= MIN_TIMED_LEN as u64 {
        let speed = megabytes_per_second(written, time);
        line += &format!(", at {speed:.0} MB/s with reading and writing");
    }
    line
}

pub fn megabytes_per_second(len: u64, time: Duration) -> f64 {
    len as f64 / 1e6 / time.as_secs_f64()
}
