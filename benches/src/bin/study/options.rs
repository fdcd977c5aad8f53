//! The command line, and what it selects.

use crate::clock;
use aeadkit_benches::{Batch, Case, Direction, Entry};
use aeadkit_calls::Measured;
use aeadkit_common::Backend;
use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, value_parser};
use std::path::PathBuf;

/// Checks each cipher against a known answer, times it, and ranks them by cycles per byte.
///
/// Lists are separated by commas.
#[derive(Parser)]
#[command(name = "study")]
pub struct Options {
    /// Type names, or their beginnings followed by `*` [default: all, or those that have a peer]
    #[arg(short, long, value_delimiter = ',')]
    pub cipher: Vec<String>,
    /// Back ends, or `best` or `all`
    #[arg(short, long, value_delimiter = ',', default_value = "best")]
    backend: Vec<String>,
    /// Message lengths in bytes, such as 1500, 16K or 1M [default: 64,1536,16K; 16 to 1M with --svg]
    #[arg(short, long, value_delimiter = ',', value_parser = length)]
    size: Vec<usize>,
    /// Lengths of associated data. Figures are per byte of it and the message together
    #[arg(long, value_delimiter = ',', default_value = "0", value_parser = length)]
    ad: Vec<usize>,
    /// Start the buffers this many bytes into a cache line
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u8).range(..64), conflicts_with = "peer")]
    offset: u8,
    /// Directions. Hashes, MACs and masks count as encrypting
    #[arg(short, long, value_delimiter = ',', default_value = "encrypt,decrypt")]
    direction: Vec<Direction>,
    /// Messages in a call. Batches are timed for the ciphers that run them side by side [default: one]
    #[arg(long, value_delimiter = ',')]
    batch: Vec<Batch>,
    /// Also time bursts of packets: short, mixed, ragged, and under many keys [default: unless a shape of call is chosen]
    #[arg(long)]
    packets: bool,
    /// Also time each batch as a plain loop, with a call for each message [default: if --batch has `one` and another]
    #[arg(long)]
    loops: bool,
    /// Only say where another back end or a plain loop beats the default, in a form to send us
    ///
    /// It times every back end and loop, for a few minutes. Without --cipher, it leaves out the
    /// variants that share their kernels with another.
    #[arg(long, conflicts_with_all = ["backend", "peer", "check"])]
    pub check_defaults: bool,
    /// Set up the key in every call, as a peer library must
    #[arg(short, long)]
    key_setup: bool,

    /// A library with SUPERCOP's `crypto_aead_encrypt`, to run and time beside ours (sets --key-setup)
    ///
    /// TYPE=FILE.so, or FILE.so with one --cipher, or a folder of files named TYPE.so or
    /// TYPE-ANYTHING.so. It may be given many times.
    #[arg(long, value_name = "[TYPE=]FILE.so|FOLDER")]
    pub peer: Vec<PathBuf>,
    /// Time a peer although its bytes differ from ours
    #[arg(long, requires = "peer")]
    pub peer_differs: bool,

    /// How many turns each takes, of five samples [default: 9, or fewer to end within a minute; 3 or more to compare
    /// back ends or loops]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    pub rounds: Option<u32>,
    /// The core to run on, as Linux numbers them [default: the one that it starts on]
    #[arg(long, value_name = "NUMBER")]
    pub core: Option<usize>,
    /// How to count cycles
    #[arg(long, default_value = "auto")]
    pub clock: clock::Choice,
    /// What to call this machine in the report [default: the system's name for it]
    #[arg(long, value_name = "NAME")]
    pub cpu: Option<String>,

    /// Also write every figure as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Also write every figure as CSV
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Also write the tables as Markdown
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
    /// Also draw cycles per byte against length
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,

    /// Show no progress
    #[arg(short, long)]
    pub quiet: bool,
    /// Check the known answers, and time nothing
    #[arg(long, conflicts_with_all = ["peer", "json", "csv", "markdown", "svg"])]
    pub check: bool,
    /// List the ciphers and this CPU's back ends
    #[arg(long, exclusive = true)]
    pub list: bool,
}

fn length(text: &str) -> Result<usize> {
    let (digits, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit: u128 = match unit {
        "" => 1,
        "k" | "K" | "KiB" => 1 << 10,
        "M" | "MiB" => 1 << 20,
        _ => bail!("not a number of bytes, such as 1500, 16K or 1M"),
    };
    let len = u128::from(digits.parse::<u64>().context("not a number of bytes")?) * unit;
    ensure!(len <= 256 << 20, "the limit is 256 MiB");
    Ok(len as usize)
}

/// The items in order, each once.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

pub fn backend_names() -> String {
    Backend::available().map(|backend| backend.to_string()).collect::<Vec<_>>().join(", ")
}

fn matches(pattern: &str, name: &str) -> bool {
    match pattern.to_lowercase().strip_suffix('*') {
        Some(start) => name.to_lowercase().starts_with(start),
        None => name.eq_ignore_ascii_case(pattern),
    }
}

impl Options {
    pub fn backends(&self) -> Result<Vec<Backend>> {
        if self.check_defaults {
            return Ok(Backend::available().collect());
        }
        let mut chosen = Vec::new();
        for name in &self.backend {
            match name.as_str() {
                "best" => chosen.push(Backend::best()),
                "all" => chosen.extend(Backend::available()),
                _ => match Backend::available().find(|backend| backend.to_string() == *name) {
                    Some(backend) => chosen.push(backend),
                    None => {
                        bail!("no back end {name:?} on this CPU, which has {}", backend_names())
                    }
                },
            }
        }
        Ok(distinct(chosen))
    }

    /// The names that `--cipher` selects.
    pub fn names(&self, entries: &[Entry]) -> Result<Vec<&'static str>> {
        let all = distinct(entries.iter().map(|entry| entry.name));
        let mut chosen = Vec::new();
        for pattern in &self.cipher {
            let found: Vec<_> = all.iter().filter(|name| matches(pattern, name)).collect();
            ensure!(!found.is_empty(), "no cipher {pattern:?} in this build; see --list");
            chosen.extend(found);
        }
        Ok(if self.cipher.is_empty() { all } else { distinct(chosen) })
    }

    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = match (&self.size[..], &self.svg) {
            ([], None) => vec![64, 1536, 16 << 10],
            ([], Some(_)) => (2..=10).map(|power| 1 << (2 * power)).collect(),
            (sizes, _) => sizes.to_vec(),
        };
        sizes.sort_unstable();
        distinct(sizes)
    }

    pub fn batches(&self) -> Result<Vec<Batch>> {
        let are_short = self.size.iter().chain(&self.ad).all(|&len| len <= 1 << 20);
        let are_single = self.batch.iter().all(|&batch| batch == Batch::One);
        ensure!(are_short || are_single, "in a batch, the limit on a length is 1 MiB");
        Ok(if self.batch.is_empty() {
            vec![Batch::One]
        } else {
            distinct(self.batch.iter().copied())
        })
    }

    /// Whether each batch is also timed as a loop.
    pub fn loops(&self) -> bool {
        let has_both = self.batch.contains(&Batch::One) && distinct(&self.batch).len() > 1;
        self.loops || self.check_defaults || has_both
    }

    /// Whether `entry` is worth timing, given that `--cipher` selects its name.
    pub fn wants(&self, entry: &Entry) -> bool {
        let is_distinct = entry.row.is_none_or(|row| row.measured == Measured::Counted);
        !self.check_defaults || entry.has_backends() && (is_distinct || !self.cipher.is_empty())
    }

    /// The bursts of packets to time.
    pub fn packets(&self) -> Vec<Case> {
        let lists_are_default = self.size.is_empty() && self.batch.is_empty() && self.ad == [0];
        let is_plain =
            !self.key_setup && self.offset == 0 && self.peer.is_empty() && self.svg.is_none();
        let directions = distinct(&self.direction).into_iter();
        let wanted = directions.filter(|_| self.packets || lists_are_default && is_plain);
        wanted.flat_map(|&direction| Case::packets(direction)).collect()
    }

    /// Every shape of call, with one message in it.
    pub fn cases(&self) -> Vec<Case> {
        let (key_setup, offset) = (self.key_setup || !self.peer.is_empty(), self.offset.into());
        let mut cases = Vec::new();
        for &ad_len in distinct(&self.ad) {
            for &direction in distinct(&self.direction) {
                for len in self.sizes() {
                    cases.push(Case {
                        len,
                        ad_len,
                        direction,
                        key_setup,
                        batch: Batch::One,
                        offset,
                    });
                }
            }
        }
        cases
    }
}
