//! Prints cycles per byte for our ciphers, beside other crates or a C library.

mod clock;
mod peer;

use aeadkit_benches::{Batch, Case, Direction, Entry, Work, entries};
use aeadkit_common::Backend;
use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use peer::Peer;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

/// Prints cycles per byte. Lists are separated by commas.
#[derive(Parser)]
struct Options {
    /// Type names, or their beginnings followed by `*` [default: all]
    #[arg(short, long, value_delimiter = ',')]
    cipher: Vec<String>,
    /// Back ends, or `best` or `all`
    #[arg(short, long, value_delimiter = ',', default_value = "best")]
    backend: Vec<String>,
    /// Message lengths in bytes
    #[arg(short, long, value_delimiter = ',', default_value = "64,1536,16384", value_parser = length)]
    size: Vec<usize>,
    /// The length of the associated data in bytes
    #[arg(long, default_value = "0", value_parser = length)]
    ad: usize,
    /// Directions
    #[arg(short, long, value_delimiter = ',', default_value = "encrypt,decrypt")]
    direction: Vec<Direction>,
    /// Messages in a call
    #[arg(long, value_delimiter = ',', default_value = "one")]
    batch: Vec<Batch>,
    /// Set up the key in every call, as a peer library must
    #[arg(short, long)]
    key_setup: bool,
    /// A library with SUPERCOP's `crypto_aead_encrypt`, to time beside one cipher (sets --key-setup)
    #[arg(long, value_name = "FILE.so", requires = "cipher")]
    peer: Option<PathBuf>,
    /// Time the peer although its bytes differ from ours
    #[arg(long, requires = "peer")]
    peer_differs: bool,
    /// How many times to take turns; each turn is five samples
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

fn length(text: &str) -> Result<usize> {
    let len = text.parse().context("not a number of bytes")?;
    ensure!(len <= 1 << 28, "the limit is 256 MiB");
    Ok(len)
}

impl Options {
    fn backends(&self) -> Result<Vec<Backend>> {
        let mut chosen = Vec::new();
        for name in &self.backend {
            match (name.as_str(), Backend::available().find(|backend| backend.to_string() == *name))
            {
                (_, Some(backend)) => chosen.push(backend),
                ("best", _) => chosen.push(Backend::best()),
                ("all", _) => chosen.extend(Backend::available()),
                _ => {
                    let names: Vec<_> =
                        Backend::available().map(|backend| backend.to_string()).collect();
                    bail!("no back end {name:?} on this CPU, which has {}", names.join(", "));
                }
            }
        }
        Ok(chosen)
    }

    fn names(&self, entries: &[Entry]) -> Result<Vec<&'static str>> {
        let mut names = Vec::new();
        for entry in entries {
            if !names.contains(&entry.name) {
                names.push(entry.name);
            }
        }
        let matches = |pattern: &str, name: &str| match pattern.to_lowercase().strip_suffix('*') {
            Some(start) => name.to_lowercase().starts_with(start),
            None => name.eq_ignore_ascii_case(pattern),
        };
        if let Some(unknown) =
            self.cipher.iter().find(|pattern| !names.iter().any(|name| matches(pattern, name)))
        {
            bail!("no cipher {unknown:?} in this build, which has {}", names.join(", "));
        }
        names.retain(|name| {
            self.cipher.is_empty() || self.cipher.iter().any(|pattern| matches(pattern, name))
        });
        ensure!(self.peer.is_none() || names.len() == 1, "--peer needs exactly one cipher");
        Ok(names)
    }

    fn cases(&self) -> impl Iterator<Item = Case> {
        let key_setup = self.key_setup || self.peer.is_some();
        self.direction.iter().flat_map(move |&direction| {
            self.size.iter().map(move |&len| Case {
                len,
                ad_len: self.ad,
                direction,
                key_setup,
                batch: Batch::One,
            })
        })
    }

    /// Everything to time side by side for one case, with any peer library first.
    fn rivals(
        &self,
        entries: &[&Entry],
        case: &Case,
        peer: Option<Peer>,
    ) -> Result<Vec<(String, Case, Work)>> {
        let mut rivals = Vec::new();
        if let Some(peer) = peer {
            let ours = entries
                .iter()
                .find_map(|entry| entry.bytes.as_ref())
                .context("--peer needs one of our AEADs")?;
            let label = match peer.check(ours, case) {
                Ok(()) => "peer",
                Err(_) if self.peer_differs => "peer (other bytes)",
                Err(error) => return Err(error),
            };
            rivals.push((label.into(), *case, peer.prepare(case)?));
        }
        let backends = self.backends()?;
        for entry in entries {
            for &backend in &backends[..if entry.peer.is_some() { 1 } else { backends.len() }] {
                for &batch in &self.batch {
                    let mut label =
                        entry.peer.map_or(backend.to_string(), |peer| format!("crate {peer}"));
                    if batch != Batch::One {
                        label += &format!(", {batch:?} batch").to_lowercase();
                    }
                    let case = Case { batch, ..*case };
                    rivals.extend(entry.prepare(&case, backend).map(|work| (label, case, work)));
                }
            }
        }
        Ok(rivals)
    }
}

fn main() -> ExitCode {
    match study() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn study() -> Result<()> {
    let (options, entries, mut out) = (Options::parse(), entries(), stdout());
    let names = options.names(&entries)?;
    options.backends()?;
    let peer = options.peer.as_deref().map(Peer::load).transpose()?;
    if cfg!(debug_assertions) {
        eprintln!("This is a debug build. Pass --release for figures that mean something.");
    }
    writeln!(
        out,
        "Per byte, in {}.\n\
         Speed compares `best`, the fifth percentile, with that of each group's first row.",
        clock::METHOD
    )?;
    writeln!(
        out,
        "{:20} {:9} {:>8}  {:28} {:>8} {:>8} {:>7} {:>7}",
        "cipher", "direction", "bytes", "code", "best", "median", "spread", "speed"
    )?;
    for name in names {
        let entries: Vec<_> = entries.iter().filter(|entry| entry.name == name).collect();
        for case in options.cases() {
            let rivals = options.rivals(&entries, &case, peer)?;
            let (rows, mut works): (Vec<_>, Vec<_>) =
                rivals.into_iter().map(|(label, case, work)| ((label, case), work)).unzip();
            let (direction, mut first) = (format!("{:?}", case.direction).to_lowercase(), None);
            for ((label, case), timing) in rows.iter().zip(clock::time(&mut works, options.rounds))
            {
                // An empty message is reported in cycles a call.
                let [best, median] =
                    [timing.best, timing.median].map(|cycles| cycles / case.bytes().max(1) as f64);
                let (spread, speed) = (100.0 * timing.spread, *first.get_or_insert(best) / best);
                writeln!(
                    out,
                    "{name:20} {direction:9} {:8}  {label:28} {best:8.3} {median:8.3} {spread:6.0}% {speed:7.2}",
                    case.len
                )?;
            }
        }
    }
    Ok(())
}
