//! The command line.

use aeadkit_search_slp::{Matrix, Method, Search, exact};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use std::cell::Cell;
use std::io::{Read, Write, stdin, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// Searches for the shortest program of XORs that multiplies by a binary matrix.
///
/// The program goes to standard output once it is verified, and progress to standard error. The exit
/// status is 3 if the search ends short of --goal, or of the proof that --exact asks for.
#[derive(Parser)]
#[command(name = "search-slp")]
struct Options {
    /// A file with one row of 0s and 1s for each output, or - for standard input
    matrix: PathBuf,
    /// Seconds to search for
    #[arg(short, long, default_value = "60", value_name = "SECONDS", value_parser = seconds)]
    time_limit: Duration,
    /// Stop at this many gates or fewer
    #[arg(short, long, value_name = "GATES")]
    goal: Option<usize>,
    /// Stop after this many fresh starts
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    restarts: Option<u64>,
    /// The seed of all random choices
    #[arg(short, long, default_value_t = 0)]
    seed: u64,
    /// The heuristics to run
    #[arg(short, long, default_value = "both")]
    method: Method,
    /// Allow gates of three inputs
    #[arg(long, conflicts_with = "method")]
    ternary: bool,
    /// Allow at most this many gates on any path (uses Boyar-Peralta alone)
    #[arg(long, value_name = "GATES", conflicts_with_all = ["method", "ternary"])]
    max_depth: Option<u32>,
    /// Prove the result optimal with a SAT solver; only for small cases
    #[arg(short, long, conflicts_with_all = ["goal", "method", "ternary", "max_depth"])]
    exact: bool,
    /// Print a Rust function
    #[arg(short, long)]
    rust: bool,
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text.parse().context("not a number of seconds")?;
    ensure!(seconds > 0.0 && seconds <= 1e9, "must be above 0 and at most 1e9");
    Ok(Duration::from_secs_f64(seconds))
}

fn read_matrix(path: &Path) -> Result<Matrix> {
    const MAX_MIB: u64 = 1;
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    };
    let mut file = Vec::new();
    let len = source.take((MAX_MIB << 20) + 1).read_to_end(&mut file)?;
    ensure!(len as u64 <= MAX_MIB << 20, "the file is too large; the limit is {MAX_MIB} MiB");
    Matrix::parse(&file)
}

/// Reports a number when it changes, and otherwise every few seconds.
struct Progress {
    start: Instant,
    last: Cell<Option<(Instant, usize)>>,
}

impl Progress {
    fn show(&self, what: &str, gates: usize) {
        let is_stale =
            |(when, shown): (Instant, _)| shown != gates || when.elapsed().as_secs() >= 10;
        if self.last.get().is_none_or(is_stale) {
            eprintln!("{:7.1} s  {what} {gates} gates", self.start.elapsed().as_secs_f64());
            self.last.set(Some((Instant::now(), gates)));
        }
    }
}

/// Returns whether all that was asked for was reached.
fn run(options: &Options) -> Result<bool> {
    let matrix =
        read_matrix(&options.matrix).with_context(|| options.matrix.display().to_string())?;
    let progress = Progress { start: Instant::now(), last: Cell::new(None) };
    let mut rng = fastrand::Rng::with_seed(options.seed);
    let search = Search {
        method: if options.exact { Method::BoyarPeralta } else { options.method },
        ternary: options.ternary,
        max_depth: options.max_depth,
        goal: options.goal.unwrap_or(0),
        restarts: options.restarts.unwrap_or(if options.exact { 1 } else { u64::MAX }),
        deadline: progress.start + options.time_limit,
    };
    let mut program =
        search.run(&matrix, &mut rng, |best| progress.show("found", best.gate_count()))?;
    let mut reached = options.goal.is_none_or(|goal| program.gate_count() <= goal);

    let mut proof = String::new();
    if options.exact {
        let (show, bound);
        show = |bound| progress.show("needs at least", bound);
        (program, bound) = exact::prove(&matrix, program, search.deadline, &show)?;
        reached = program.gate_count() == bound;
        proof = if reached { ", optimal".into() } else { format!(", at least {bound} needed") };
    }

    let program = program.scheduled(&mut rng);
    ensure!(program.computes(&matrix), "the program does not compute the matrix: this is a bug");
    let (gates, depth, live) = (program.gate_count(), program.depth(), program.most_live());
    let (comment, text) =
        if options.rust { ("///", program.to_rust()) } else { ("#", program.to_string()) };
    write!(stdout(), "{comment} {gates} gates{proof}, depth {depth}, {live} values live.\n{text}")?;
    Ok(reached)
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => {
            eprintln!("The search ended before it reached what was asked for.");
            ExitCode::from(3)
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
