//! The command `aeadkit`, which encrypts files and pipes of any size in constant memory.

mod arguments;
mod demo;
mod draft;
mod format;
mod key_file;
mod named_file;
mod output;
mod passphrase;
mod progress;
mod range;
mod secret;
mod secret_file;
mod transfer;

use anyhow::Result;
use arguments::{Command, Destination};
use clap::{CommandFactory, Parser};
use named_file::NamedFile;
use output::Output;
use std::io::{self, Write};
use std::process::ExitCode;

fn keygen(destination: &Destination) -> Result<()> {
    Output::create(destination, &[])?.write_with(|file| {
        file.make_private_if_empty();
        Ok(file.write_all(&*key_file::encode(&key_file::generate()?))?)
    })
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    // `generate` panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "aeadkit", &mut script);
    Ok(NamedFile::standard_output()?.write_all(&script)?)
}

/// A failure to write to standard error has nowhere to be reported.
fn note(text: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{text}");
}

/// It is never inlined, so that its frame lies in the part of the stack that `main` wipes.
#[inline(never)]
fn run(command: Command) -> Result<()> {
    match command {
        Command::Keygen(destination) => keygen(&destination),
        Command::Seal { transfer, cipher } => transfer::seal(&transfer, cipher),
        Command::Open { transfer, range } => transfer::open(&transfer, range.unwrap_or_default()),
        Command::Demo { file } => demo::run(&file),
        Command::Completions { shell } => completions(shell),
    }
}

fn main() -> ExitCode {
    let outcome = run(Command::parse());
    // Moving a key leaves a copy on the stack, which its destructor cannot reach.
    zeroize::zeroize_stack::<{ 128 << 10 }>();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
