//! The command line.

use aeadkit_search_slp::{Matrix, Method, Program, Search, Watch, exact};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use fastrand::Rng;
use std::io::{Read, Write, stderr, stdin, stdout};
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
    /// Allow at most this many gates on any path
    #[arg(long, value_name = "GATES", conflicts_with = "ternary")]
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

/// A failure to write to standard error has nowhere to be reported, and must not end the search.
fn note(text: &str) {
    _ = writeln!(stderr(), "{text}");
}

enum News {
    /// A shorter program, and the method that found it.
    Found(Program, &'static str),
    /// No program has fewer gates than this.
    Bound(usize),
}

impl Options {
    fn search(&self) -> Search {
        let second = Duration::from_secs(1);
        let (method, restarts, turn) = match self.method {
            // A matrix that is small enough for a proof needs far less.
            _ if self.exact => (Method::BoyarPeralta, 1, second),
            Method::BoyarPeralta => (self.method, u64::MAX, self.time_limit),
            _ => (self.method, u64::MAX, (self.time_limit / 20).min(5 * second)),
        };
        let (goal, restarts) = (self.goal.unwrap_or(0), self.restarts.unwrap_or(restarts));
        Search { method, ternary: self.ternary, max_depth: self.max_depth, goal, restarts, turn }
    }
}

/// The shortest program found in time, and the best lower bound.
fn search(options: &Options, matrix: &Matrix, mut rng: Rng) -> Result<(Program, usize)> {
    let (search, exact, matrix) = (options.search(), options.exact, matrix.clone());
    let started = Instant::now();
    let (mut best, mut bound) = (search.start(&matrix, &mut rng)?, matrix.targets().len());
    let (start, mut status) = (best.clone(), format!("found {} gates (greedy)", best.gate_count()));
    let mut watch = Watch::start(move |news| {
        let found = |program: &Program, method| _ = news.send(News::Found(program.clone(), method));
        let best = search.improve(&matrix, start, &mut rng, &found);
        if exact {
            found(&exact::prove(&matrix, best, &|count| _ = news.send(News::Bound(count)))?, "SAT");
        }
        Ok(())
    })?;

    let deadline = started + options.time_limit;
    loop {
        note(&format!("{:7.1} s  {status}", started.elapsed().as_secs_f64()));
        match watch.next(deadline.min(Instant::now() + Duration::from_secs(10)))? {
            Some(News::Found(program, method)) => {
                status = format!("found {} gates ({method})", program.gate_count());
                best = program;
            }
            Some(News::Bound(count)) => {
                (bound, status) = (count, format!("needs at least {count} gates"));
            }
            None if watch.is_over() || Instant::now() >= deadline => return Ok((best, bound)),
            None => {}
        }
    }
}

/// Returns whether all that was asked for was reached.
fn run(options: &Options) -> Result<bool> {
    let matrix =
        read_matrix(&options.matrix).with_context(|| options.matrix.display().to_string())?;
    let [rows, columns] = matrix.size();
    note(&format!("Read a matrix of {rows} rows and {columns} columns."));
    let mut rng = Rng::with_seed(options.seed);
    let (program, bound) = search(options, &matrix, rng.fork())?;
    let program = program.scheduled(&mut rng);
    ensure!(program.computes(&matrix), "the program does not compute the matrix: this is a bug");

    let (gates, depth, live) = (program.gate_count(), program.depth(), program.most_live());
    let (reached, proof) = match options.exact {
        true if gates == bound => (true, ", optimal".into()),
        true => (false, format!(", at least {bound} needed")),
        false => (options.goal.is_none_or(|goal| gates <= goal), String::new()),
    };
    let (comment, text) =
        if options.rust { ("///", program.to_rust()) } else { ("#", program.to_string()) };
    write!(stdout(), "{comment} {gates} gates{proof}, depth {depth}, {live} values live.\n{text}")
        .context("cannot write to standard output")?;
    Ok(reached)
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => {
            note("The search ended before it reached what was asked for.");
            ExitCode::from(3)
        }
        Err(error) => {
            note(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
