//! Ranks the ciphers by their speed on this machine.

mod aes_limit;
mod answers;
mod clock;
mod machine;
mod measure;
mod options;
mod outputs;
mod peer;
mod plain;
mod progress;
mod report;
mod sampling;

use aeadkit_benches::{Entry, entries};
use aeadkit_common::Backend;
use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use clock::Clock;
use measure::backends_of;
use options::{Options, backend_names};
use outputs::Outputs;
use plain::Plain;
use report::{Report, defaults};
use std::io::{ErrorKind, Write, stderr, stdout};
use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = match Options::try_parse() {
        Ok(options) => run(&options),
        Err(help) if !help.use_stderr() => print(&help.to_string()),
        Err(error) => {
            // It quotes the arguments.
            error
                .to_string()
                .lines()
                .for_each(|line| _ = writeln!(stderr(), "{}", Plain::new(line)));
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(stderr(), "error: {}", Plain::new(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn note(text: &str) {
    _ = writeln!(stderr(), "note: {}", Plain::new(text));
}

fn print(text: &str) -> Result<()> {
    match stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot print"),
    }
}

fn run(options: &Options) -> Result<()> {
    let mut entries = entries();
    let (mut names, backends) = (options.names(&entries)?, options.backends()?);
    if options.list {
        return print(&format!(
            "Ciphers: {}\n\nBack ends: {}\n",
            names.join(", "),
            backend_names()
        ));
    }
    let peers = peer::load_all(options, &entries, &names)?;
    if options.cipher.is_empty() && !peers.is_empty() {
        names.retain(|&name| peers.iter().any(|peer| peer.cipher == name));
    }
    entries.retain(|entry| names.contains(&entry.name) && options.wants(entry));
    ensure!(!options.check_defaults || !entries.is_empty(), "no selected cipher has back ends");
    let checked = check(&entries, &backends)?;
    if options.check {
        return print(&format!("All {checked} known answers are right.\n"));
    }

    let core = machine::stay_on(options.core);
    if let (Some(wanted), None) = (options.core, core) {
        bail!("cannot run on core {wanted}");
    }
    let clock = Clock::new(options.clock, core)?;
    let outputs = Outputs::new(options)?;
    if cfg!(debug_assertions) {
        note("this is a debug build; pass --release for figures that mean something");
    }
    let trials = measure::plan(options, &entries, &names, &peers)?;
    let (rows, aes_round) = measure::run(options, &clock, trials)?;
    ensure!(
        !rows.is_empty(),
        "no selected cipher takes that length, direction, associated data and batch"
    );

    let cpu = options.cpu.clone().unwrap_or_else(|| machine::cpu_name(core.unwrap_or(0)));
    let (cpu, clock_details) = (Plain::new(&cpu), Plain::new(&clock.describe()));
    let (clock, default_backend) = (clock.name(), Backend::best().to_string());
    let report =
        Report { cpu, core, clock, clock_details, default_backend, aes_round, checked, rows };
    if options.check_defaults {
        print(&defaults::verdict(&report))?;
    } else {
        print(&report::text(&report))?;
        if defaults::has_alternatives(&report) {
            print(&format!("\n{}", defaults::verdict(&report)))?;
        }
    }
    outputs.write(&report)
}

/// Returns how many answers were checked.
fn check(entries: &[Entry], backends: &[Backend]) -> Result<usize> {
    let mut count = 0;
    for entry in entries {
        for &backend in backends_of(entry, backends) {
            answers::check(entry, backend)?;
            count += 1;
        }
    }
    Ok(count)
}
