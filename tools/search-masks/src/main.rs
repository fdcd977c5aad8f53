//! The command line.

mod watch;

use aeadkit_search_masks::{
    Factors, Feedback, Logarithms, Pattern, Period, Polynomial, Shape, published,
};
use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, Subcommand};
use num_bigint::BigUint;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use watch::{Board, note};

/// Finds and checks word LFSRs of full period, for use as masks.
///
/// A step drops the word x0 and appends f(x0, x1, ..). Results go to standard output and progress to
/// standard error. The exit status is 3 if no LFSR was shown to have the full period.
#[derive(Parser)]
#[command(name = "search-masks")]
struct Options {
    #[command(subcommand)]
    command: Command,
    /// Seconds after which to stop, with what has been shown so far
    #[arg(short, long, global = true, default_value = "60", value_name = "SECONDS", value_parser = seconds)]
    time_limit: Duration,
    /// More factorisations: lines of b, then the primes of 2^b - 1
    #[arg(long, global = true, value_name = "FILE")]
    factors: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Searches for feedback functions, cheapest first
    Find {
        #[command(flatten)]
        size: Size,
        /// The functions to try, with ? for any word or number: 'rotl(x0, ?) ^ (x? << ?)'
        #[arg(short, long)]
        pattern: Vec<String>,
        /// Stop after finding this many
        #[arg(short, long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
        count: u64,
        /// The seed of the order in which a pattern's functions are tried
        #[arg(short, long, default_value_t = 0)]
        seed: u64,
    },
    /// Checks one function, and proves a range of tweaks whose masks all differ
    Check {
        #[command(flatten)]
        size: Size,
        /// Made of x0, x1, .. with ^, rotl(x1, 5), x1 << 5, x1 >> 5, x1 & 0xff and parentheses
        feedback: String,
        /// The complete logarithms of x + 1 and x^2 + x + 1, to verify and use
        #[arg(long, num_args = 2, value_names = ["L1", "L2"], action = clap::ArgAction::Set)]
        logarithms: Vec<BigUint>,
    },
    /// Confirms the ten published LFSRs, their logarithms and their ranges of tweaks
    Confirm,
}

#[derive(Args)]
struct Size {
    /// The bits in a word: 8, 16, 32 or 64
    #[arg(short, long, value_name = "BITS")]
    word_bits: u64,
    /// The number of words
    #[arg(short = 'n', long, value_name = "COUNT")]
    words: u64,
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text.parse().context("not a number of seconds")?;
    ensure!(seconds > 0.0 && seconds <= 1e9, "must be above 0 and at most 1e9");
    Ok(Duration::from_secs_f64(seconds))
}

/// The built-in factors, and those of `file` for a state of a size that `is_wanted`.
fn factors(file: Option<&Path>, is_wanted: impl Fn(usize) -> bool) -> Result<Factors> {
    const MAX_MIB: u64 = 16;
    let mut factors = Factors::built_in();
    if let Some(file) = file {
        let read = || {
            let mut text = String::new();
            let len = File::open(file)?.take((MAX_MIB << 20) + 1).read_to_string(&mut text)?;
            ensure!(
                len as u64 <= MAX_MIB << 20,
                "the file is too large; the limit is {MAX_MIB} MiB"
            );
            Factors::parse(&text, is_wanted)
        };
        factors.extend(read().with_context(|| file.display().to_string())?);
    }
    Ok(factors)
}

/// The work of a command, which posts all that it shows on the board.
type Work = Box<dyn FnOnce(&Board, &Factors) -> Result<()> + Send>;

fn find(shape: Shape, mut texts: Vec<String>, count: u64, seed: u64) -> Result<Work> {
    if texts.is_empty() {
        texts = Pattern::CHEAPEST.map(String::from).into();
    }
    let parse = |text: &String| Pattern::parse(text, shape).with_context(|| format!("{text:?}"));
    let patterns = texts.iter().map(parse).collect::<Result<Vec<_>>>()?;
    Ok(Box::new(move |board, factors| {
        let [mut tried, mut full_degree, mut irreducible, mut primitive, mut found] = [0_u64; 5];
        for (text, pattern) in texts.iter().zip(patterns) {
            for (i, feedback) in pattern.candidates(seed).enumerate() {
                board.lock().status = format!("{i} of {} in {text}", pattern.count());
                let period = Period::of(&feedback.polynomial(), shape.bits(), factors);
                tried += 1;
                full_degree += u64::from(period != Period::Degenerate);
                irreducible += u64::from(!matches!(period, Period::Degenerate | Period::Reducible));
                primitive += u64::from(period == Period::Full);
                let mut board = board.lock();
                board.is_shown = primitive > 0;
                board.summary = format!(
                    "Tried {tried}: {full_degree} of full degree, {irreducible} irreducible, {primitive} primitive."
                );
                if matches!(period, Period::Full | Period::Unknown) {
                    board.print(&format!("{feedback}    {period}\n"))?;
                    found += 1;
                }
                if found == count {
                    return Ok(());
                }
            }
        }
        Ok(())
    }))
}

fn check(shape: Shape, feedback: &str, given: Vec<BigUint>) -> Result<Work> {
    let feedback = Feedback::parse(feedback, shape)?;
    Ok(Box::new(move |board, factors| {
        board.lock().status = "testing the polynomial".into();
        let polynomial = feedback.polynomial();
        let period = Period::of(&polynomial, shape.bits(), factors);
        board.lock().print(&format!("{polynomial}\n{period}\n"))?;
        if period != Period::Full {
            return Ok(());
        }
        let logarithms = if let Ok(values) = given.try_into() {
            board.lock().status = "verifying the logarithms".into();
            Some(Logarithms { modulus: (BigUint::from(1_u8) << shape.bits()) - 1_u8, values })
        } else {
            let primes = factors.primes(shape.bits()).unwrap_or_default();
            Logarithms::find(&polynomial, primes, |so_far, prime| {
                board.lock().status = format!("modulo {prime}");
                _ = conclude(board, so_far, &polynomial);
            })
        };
        logarithms
            .and_then(|all| conclude(board, &all, &polynomial))
            .context("the logarithms are wrong")
    }))
}

/// Posts the range of tweaks that follows from `logarithms`, if they are right.
fn conclude(board: &Board, logarithms: &Logarithms, polynomial: &Polynomial) -> Option<()> {
    logarithms.hold_for(polynomial).then(|| {
        let (Logarithms { modulus, values: [l1, l2] }, gap) =
            (logarithms, logarithms.describe_gap());
        let mut board = board.lock();
        board.is_shown = true;
        board.conclusion = format!(
            "log(x + 1) = {l1}\nlog(x^2 + x + 1) = {l2}\nmodulo {modulus}\n\
             masks differ for alpha < {gap}, beta <= 3, gamma <= 1\n"
        );
    })
}

fn confirm(board: &Board, factors: &Factors) -> Result<()> {
    for lfsr @ published::Lfsr { name, shape: [word_bits, words], .. } in &published::LFSRS {
        board.lock().status = format!("at {name}");
        let logarithms = lfsr.confirm(factors).context(*name)?;
        let is_complete = logarithms.modulus.count_ones() == word_bits * words;
        let (kind, gap) =
            (if is_complete { "complete" } else { "partial" }, logarithms.describe_gap());
        board.lock().print(&format!(
            "{name:12} primitive, {kind} logarithms hold, masks differ for alpha < {gap}\n"
        ))?;
    }
    board.lock().is_shown = true;
    Ok(())
}

/// Returns whether a full period was shown.
fn run(Options { command, time_limit, factors: file }: Options) -> Result<bool> {
    let (work, bits): (Work, _) = match command {
        Command::Find { size, pattern, count, seed } => {
            let shape = Shape::new(size.word_bits, size.words)?;
            (find(shape, pattern, count, seed)?, Some(shape.bits()))
        }
        Command::Check { size, feedback, logarithms } => {
            let shape = Shape::new(size.word_bits, size.words)?;
            (check(shape, &feedback, logarithms)?, Some(shape.bits()))
        }
        // The published sizes are built in.
        Command::Confirm => (Box::new(confirm), None),
    };
    watch::run(time_limit, move |board| {
        board.lock().status = "reading the factors".into();
        work(board, &factors(file.as_deref(), |size| Some(size) == bits)?)
    })
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(3),
        Err(error) => {
            note(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
