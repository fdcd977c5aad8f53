//! The command line. The doc comments on its items are the text of `--help`.

use crate::format::Cipher;
use crate::range::Range;
use clap::{ArgGroup, Args, Parser};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Encrypts and decrypts files and pipes, with a key file or a passphrase.
///
/// An output file appears only once it is whole. A pipe gets each chunk of plaintext once it is
/// verified, so only the exit status tells that all of it came.
#[derive(Parser)]
#[command(name = "aeadkit", version, after_help = EXAMPLES)]
pub enum Command {
    /// Create a random key, as 64 hex digits
    Keygen(Destination),
    /// Encrypt a file or standard input
    #[command(group = ArgGroup::new("secret").required(true).args(["key", "passphrase", "passphrase_file"]))]
    Seal {
        #[command(flatten)]
        transfer: Transfer,
        /// [default: deoxys if the CPU has AES instructions, and otherwise ascon]
        #[arg(long)]
        cipher: Option<Cipher>,
    },
    /// Decrypt a file or standard input; asks for the passphrase if it needs one
    Open {
        #[command(flatten)]
        transfer: Transfer,
        /// Only the bytes from START up to, but without, END; either may be left out. Damage
        /// elsewhere may go unnoticed
        #[arg(long, value_name = "START..END", value_parser = Range::parse)]
        range: Option<Range>,
    },
    /// Create a key, seal a file, open it and compare, all in temporary files; then show the speed
    Demo {
        /// Any file, which is only read
        file: PathBuf,
    },
    /// Print the script that completes this command's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

const EXAMPLES: &str = "\
Examples:
  aeadkit keygen -o my.key
  tar c docs | aeadkit seal -k my.key -o docs.sealed
  aeadkit open -k my.key -o docs.tar docs.sealed
  aeadkit seal -p -o notes.sealed notes.txt";

/// What `seal` and `open` have in common.
#[derive(Args)]
pub struct Transfer {
    /// The file to read; - is standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    #[command(flatten)]
    pub secret: SecretOptions,
    #[command(flatten)]
    pub destination: Destination,
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "COUNT")]
    pub threads: Option<NonZeroUsize>,
    /// Report the size, the cipher and the speed on standard error
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct SecretOptions {
    /// Use this key file, which `aeadkit keygen` creates
    #[arg(short, long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// Ask for a passphrase at the terminal
    #[arg(short, long)]
    pub passphrase: bool,
    /// Take the passphrase from the first line of this file
    #[arg(long, value_name = "FILE")]
    pub passphrase_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Destination {
    /// The file to write; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    /// Replace the output file if it exists
    #[arg(short, long)]
    pub force: bool,
}
