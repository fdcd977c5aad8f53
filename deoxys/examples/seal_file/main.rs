//! Seals and opens files of any size with Deoxys-II, in constant memory.

mod format;
#[cfg(test)]
mod tests;

use aead::Generate;
use aeadkit_deoxys::{DeoxysII256, Key, KeyInit, WithBackend};
use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Parser};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;
use tempfile::NamedTempFile;
use zeroize::Zeroizing;

/// Seals and opens files with Deoxys-II-256. No command overwrites a file.
#[derive(Parser)]
enum Command {
    /// Create a key file of 32 random bytes
    Keygen { key: PathBuf },
    /// Encrypt a file
    Seal(Files),
    /// Decrypt a file; a damaged one gives no output
    Open(Files),
    /// Create a key, seal a file, open it and compare, all in a temporary folder
    Demo { file: PathBuf },
}

#[derive(Args)]
struct Files {
    key: PathBuf,
    input: PathBuf,
    output: PathBuf,
}

/// Creates `path`, private to the user, only if `write` succeeds.
fn create(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    ensure!(!path.exists(), "{path:?} exists already");
    // A rename works only within one file system.
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut temporary =
        NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {folder:?}"))?;
    write(temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    temporary.persist_noclobber(path).with_context(|| format!("cannot create {path:?}"))?;
    Ok(())
}

fn open_file(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {path:?}"))
}

fn keygen(path: &Path) -> Result<()> {
    let key = Zeroizing::new(
        Key::<DeoxysII256>::try_generate().context("the system has no randomness")?.0,
    );
    create(path, |file| Ok(file.write_all(&*key)?))
}

fn read_key(path: &Path) -> Result<DeoxysII256> {
    let mut key = Zeroizing::new(Vec::with_capacity(64));
    open_file(path)?
        .take(33)
        .read_to_end(&mut key)
        .with_context(|| format!("cannot read {path:?}"))?;
    DeoxysII256::new_from_slice(&key).map_err(|_| anyhow!("{path:?} is not a key file of 32 bytes"))
}

fn convert(
    files: &Files,
    verb: &str,
    how: fn(DeoxysII256, &mut File, &mut File) -> Result<()>,
) -> Result<()> {
    let (cipher, mut input) = (read_key(&files.key)?, open_file(&files.input)?);
    let backend = cipher.backend();
    let mut seconds = 0.0;
    create(&files.output, |output| {
        let start = Instant::now();
        how(cipher, &mut input, output)
            .with_context(|| format!("cannot {verb} {:?}", files.input))?;
        seconds = start.elapsed().as_secs_f64();
        Ok(())
    })?;
    let len = files.output.metadata()?.len();
    let speed = len as f64 / 1e6 / seconds;
    println!(
        "{verb}: wrote {len} bytes on the {backend} back end, at {speed:.0} MB/s with reading and writing"
    );
    Ok(())
}

fn demo(file: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [key, sealed, opened] = ["key", "sealed", "opened"].map(|name| folder.path().join(name));
    keygen(&key)?;
    run(Command::Seal(Files { key: key.clone(), input: file.into(), output: sealed.clone() }))?;
    run(Command::Open(Files { key, input: sealed, output: opened.clone() }))?;

    let (mut original, mut copy) =
        (BufReader::new(open_file(file)?), BufReader::new(open_file(&opened)?));
    loop {
        let (a, b) = (original.fill_buf()?, copy.fill_buf()?);
        let len = a.len().min(b.len());
        ensure!(
            a[..len] == b[..len] && a.is_empty() == b.is_empty(),
            "the opened copy differs from {file:?}"
        );
        if len == 0 {
            println!("The opened copy equals {file:?}.");
            return Ok(());
        }
        original.consume(len);
        copy.consume(len);
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Keygen { key } => keygen(&key),
        Command::Seal(files) => convert(&files, "seal", format::seal),
        Command::Open(files) => convert(&files, "open", format::open),
        Command::Demo { file } => demo(&file),
    }
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
