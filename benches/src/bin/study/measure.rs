//! Gives all the code its turn, round after round, so that a slow spell falls on all of it alike.

use crate::aes_limit::AesLimit;
use crate::clock::Clock;
use crate::options::Options;
use crate::peer::{Library, Peer};
use crate::plain::Plain;
use crate::progress::Progress;
use crate::report::{Origin, Row, defaults};
use crate::sampling::Samples;
use aeadkit_benches::{Batch, Case, Entry, Work};
use aeadkit_common::Backend;
use anyhow::Result;
use std::time::{Duration, Instant};

/// Without `--rounds`, there are this many unless they would overrun the budget.
const ROUNDS: u32 = 9;
const BUDGET: Duration = Duration::from_secs(45);
const BUDGET_TO_CHECK_DEFAULTS: Duration = Duration::from_secs(180);

/// One code on one case.
pub struct Trial<'a> {
    entry: &'a Entry,
    code: Code,
    row: Row,
}

enum Code {
    Entry(Backend),
    /// A call for each message, where the entry would take a batch.
    Loop(Backend),
    Peer(Library),
}

impl<'a> Trial<'a> {
    fn new(entry: &'a Entry, code: Code, label: Plain, case: Case) -> Self {
        let origin = match (&code, entry.peer) {
            (Code::Peer(_), _) => Origin::Library,
            (_, Some(_)) => Origin::Crate,
            (_, None) => Origin::Ours,
        };
        let (cipher, kind, bytes, cycles) =
            (entry.name, entry.kind, entry.bytes(&case), Samples::default());
        let row = Row {
            cipher,
            standing: entry.standing(),
            kind,
            origin,
            code: label,
            is_loop: matches!(code, Code::Loop(_)),
            case,
            bytes,
            cycles,
            aes_share: None,
            speedup: None,
        };
        Self { entry, code, row }
    }

    /// The entry's own way with `case`, and then the loop if `loops` is set.
    fn on_backend(
        entry: &'a Entry,
        backend: Backend,
        case: Case,
        loops: bool,
    ) -> impl Iterator<Item = Self> {
        let codes = [Code::Entry(backend)].into_iter().chain(loops.then_some(Code::Loop(backend)));
        codes.map(move |code| Self::new(entry, code, Plain::new(&entry.code(backend)), case))
    }

    /// Made again for each turn, since all the buffers together would not fit a small board.
    fn prepare(&self) -> Option<Work> {
        let Row { case, code: label, .. } = &self.row;
        let explain = |cause: &anyhow::Error| {
            crate::note(&format!(
                "{label} cannot {} {} bytes: {cause}",
                case.direction.name(),
                case.len
            ));
        };
        match self.code {
            Code::Entry(backend) => self.entry.prepare(case, backend),
            Code::Loop(backend) => self.entry.prepare_loop(case, backend),
            Code::Peer(library) => library.prepare(case).inspect_err(explain).ok(),
        }
    }
}

/// Those of `backends` that make a difference to `entry`.
pub fn backends_of<'a>(entry: &Entry, backends: &'a [Backend]) -> &'a [Backend] {
    if entry.has_backends() { backends } else { &backends[..1] }
}

/// Everything to try, with the rivals for one cipher and case next to one another.
pub fn plan<'a>(
    options: &Options,
    entries: &'a [Entry],
    names: &[&str],
    peers: &[Peer],
) -> Result<Vec<Trial<'a>>> {
    let (backends, batches, mut trials) = (options.backends()?, options.batches()?, Vec::new());
    let loops = options.loops();
    for &name in names {
        let entries: Vec<_> = entries.iter().filter(|entry| entry.name == name).collect();
        for case in options.cases() {
            for entry in &entries {
                for &backend in backends_of(entry, &backends) {
                    trials.extend(batches.iter().flat_map(|&batch| {
                        Trial::on_backend(entry, backend, Case { batch, ..case }, loops)
                    }));
                }
            }
            for peer in peers.iter().filter(|peer| peer.cipher == name) {
                trials.push(Trial::new(
                    entries[0],
                    Code::Peer(peer.library),
                    peer.label.clone(),
                    case,
                ));
            }
        }
        for case in options.packets() {
            for entry in &entries {
                trials.extend(
                    backends_of(entry, &backends)
                        .iter()
                        .flat_map(|&backend| Trial::on_backend(entry, backend, case, loops)),
                );
            }
        }
    }
    Ok(trials)
}

/// Returns the rows of the trials that can run, and the cycles for an AES round at best.
pub fn run(
    options: &Options,
    clock: &Clock,
    mut trials: Vec<Trial>,
) -> Result<(Vec<Row>, Option<f64>)> {
    let (start, rounds) = (Instant::now(), options.rounds.unwrap_or(ROUNDS));
    let (progress, mut limit) = (Progress { quiet: options.quiet }, AesLimit::new());
    let budget = if options.check_defaults { BUDGET_TO_CHECK_DEFAULTS } else { BUDGET };
    let has_alternatives = options.loops() || options.backends()?.len() > 1;
    let least_rounds = if has_alternatives { defaults::LEAST_ROUNDS } else { 1 };
    for round in 1..=rounds {
        progress.start_round(round, rounds);
        let mut timed = Vec::new();
        for mut trial in trials {
            if let Some(mut work) = trial.prepare() {
                progress.show(round, rounds, trial.row.cipher);
                trial.row.cycles.take_turn(clock, &mut work)?;
                timed.push(trial);
            }
        }
        trials = timed;
        limit.take_turns(clock)?;
        let may_stop = options.rounds.is_none() && round >= least_rounds;
        if may_stop && start.elapsed() / round * (round + 1) > budget {
            break;
        }
    }
    let aes_round = limit.cycles_a_round();
    let finish = |Trial { entry, row, .. }| {
        let least = entry.aes_rounds(&row.case).zip(aes_round).map(|(count, each)| count * each);
        Row { aes_share: least.map(|least| least / row.cycles.median()), ..row }
    };
    let mut rows: Vec<_> = trials.into_iter().map(finish).collect();
    let contest = |Row { cipher, case, .. }: &Row| {
        (*cipher, if case.batch.is_packets() { *case } else { Case { batch: Batch::One, ..*case } })
    };
    rows.chunk_by_mut(|a, b| contest(a) == contest(b)).for_each(compare);
    Ok((rows, aes_round))
}

fn compare(rivals: &mut [Row]) {
    let others = rivals.iter().filter(|row| row.origin != Origin::Ours);
    let fastest_other = others.map(Row::median).reduce(f64::min);
    for row in rivals.iter_mut().filter(|row| row.origin == Origin::Ours) {
        row.speedup = fastest_other.map(|other| other / row.median());
    }
}
