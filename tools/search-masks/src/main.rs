//! The command line.

use aeadkit_search_masks::{Factors, Feedback, Logarithms, Pattern, Period, Shape, published};
use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, Subcommand};
use num_bigint::BigUint;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// Finds and checks word LFSRs of full period, for use as masks.
///
/// A step drops the word x0 and appends f(x0, x1, ..). Results go to standard output and progress to
/// standard error. The exit status is 3 if no LFSR was shown to have the full period.
#[derive(Parser)]
#[command(name = "search-masks")]
struct Options {
    #[command(subcommand)]
    command: Command,
    /// Seconds after which to take no further candidate or logarithm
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
        /// An XOR of terms like x1, rotl(x1, 5), x1 << 5, x1 >> 5 and x1 & 0xff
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

/// One run. Each command returns whether it showed a full period.
struct Inquiry {
    factors: Factors,
    start: Instant,
    last_report: Instant,
    time_limit: Duration,
}

impl Inquiry {
    /// Reports every few seconds, and says whether there is time left.
    fn proceed(&mut self, status: std::fmt::Arguments<'_>) -> bool {
        let in_time = self.start.elapsed() < self.time_limit;
        if self.last_report.elapsed().as_secs() >= 5 || !in_time {
            let end = if in_time { "" } else { "; out of time" };
            eprintln!("{:7.1} s  {status}{end}", self.start.elapsed().as_secs_f64());
            self.last_report = Instant::now();
        }
        in_time
    }

    fn find(&mut self, shape: Shape, patterns: &[&str], count: u64, seed: u64) -> Result<bool> {
        let parsed = patterns.iter().map(|text| Ok((text, Pattern::parse(text, shape)?)));
        let [mut tried, mut full_degree, mut irreducible, mut primitive, mut found] = [0_u64; 5];
        'search: for (text, pattern) in parsed.collect::<Result<Vec<_>>>()? {
            for (i, feedback) in pattern.candidates(seed).enumerate() {
                if found == count
                    || !self.proceed(format_args!("{i} of {} in {text}", pattern.count()))
                {
                    break 'search;
                }
                let period = Period::of(&feedback.polynomial(), shape.bits(), &self.factors);
                tried += 1;
                full_degree += u64::from(period != Period::Degenerate);
                irreducible += u64::from(!matches!(period, Period::Degenerate | Period::Reducible));
                primitive += u64::from(period == Period::Full);
                if matches!(period, Period::Full | Period::Unknown) {
                    writeln!(stdout(), "{feedback}    {period}")?;
                    found += 1;
                }
            }
        }
        eprintln!(
            "Tried {tried}: {full_degree} of full degree, {irreducible} irreducible, {primitive} primitive."
        );
        Ok(primitive > 0)
    }

    fn check(&mut self, shape: Shape, feedback: &str, given: &[BigUint]) -> Result<bool> {
        let polynomial = Feedback::parse(feedback, shape)?.polynomial();
        let period = Period::of(&polynomial, shape.bits(), &self.factors);
        writeln!(stdout(), "{polynomial}\n{period}")?;
        if period != Period::Full {
            return Ok(false);
        }
        let logarithms = if let [l1, l2] = given {
            let modulus = (BigUint::from(1_u8) << shape.bits()) - 1_u8;
            Some(Logarithms { modulus, values: [l1.clone(), l2.clone()] })
        } else {
            let primes = self.factors.primes(shape.bits()).unwrap_or_default().to_vec();
            Logarithms::find(&polynomial, &primes, |q| self.proceed(format_args!("modulo {q}")))
        };
        let logarithms = logarithms.filter(|logarithms| logarithms.hold_for(&polynomial));
        let logarithms = logarithms.context("the logarithms are wrong")?;
        let Logarithms { modulus, values: [l1, l2] } = &logarithms;
        writeln!(stdout(), "log(x + 1) = {l1}\nlog(x^2 + x + 1) = {l2}\nmodulo {modulus}")?;
        let gap = logarithms.describe_gap();
        writeln!(stdout(), "masks differ for alpha < {gap}, beta <= 3, gamma <= 1")?;
        Ok(true)
    }

    fn confirm(&mut self) -> Result<bool> {
        for lfsr @ published::Lfsr { name, shape: [word_bits, words], .. } in &published::LFSRS {
            if !self.proceed(format_args!("at {name}")) {
                return Ok(false);
            }
            let logarithms = lfsr.confirm(&self.factors).context(*name)?;
            let is_complete = logarithms.modulus.count_ones() == word_bits * words;
            let (kind, gap) =
                (if is_complete { "complete" } else { "partial" }, logarithms.describe_gap());
            writeln!(
                stdout(),
                "{name:12} primitive, {kind} logarithms hold, masks differ for alpha < {gap}"
            )?;
        }
        Ok(true)
    }
}

fn run(Options { command, time_limit, factors: file }: Options) -> Result<bool> {
    let (mut factors, start) = (Factors::built_in(), Instant::now());
    if let Some(file) = file {
        let read = || Factors::parse(&std::fs::read_to_string(&file)?);
        factors.extend(read().with_context(|| file.display().to_string())?);
    }
    let mut inquiry = Inquiry { factors, start, last_report: start, time_limit };
    match command {
        Command::Find { size, pattern, count, seed } => {
            let given: Vec<_> = pattern.iter().map(String::as_str).collect();
            let patterns = if given.is_empty() { &Pattern::CHEAPEST[..] } else { &given };
            inquiry.find(Shape::new(size.word_bits, size.words)?, patterns, count, seed)
        }
        Command::Check { size, feedback, logarithms } => {
            inquiry.check(Shape::new(size.word_bits, size.words)?, &feedback, &logarithms)
        }
        Command::Confirm => inquiry.confirm(),
    }
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(3),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
