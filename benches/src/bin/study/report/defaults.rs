//! Says where another back end, or a plain loop, beats what a user gets by default.
//!
//! The default is the back end that `Backend::best` picks and, for many messages, one batch call.

use super::ranking::group;
use super::{Origin, Report, Row, figure, length};
use crate::sampling::Samples;
use aeadkit_benches::{Batch, COMPILER, Case};

/// How many times faster an alternative must be.
const MARGIN: f64 = 1.1;
/// A round's samples are consecutive, so with fewer rounds one slow spell could decide.
pub const LEAST_ROUNDS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    /// The alternative's median is not ahead by the margin.
    Holds,
    /// The samples are too few or too scattered to tell.
    Unclear,
    Beaten,
}

fn judge(default: &Samples, other: &Samples) -> Outcome {
    let is_ahead = |measure: fn(&Samples) -> f64| measure(default) >= MARGIN * measure(other);
    let quartiles_overlap = other.percentile(75) >= default.percentile(25);
    if default.turns().min(other.turns()) < LEAST_ROUNDS {
        Outcome::Unclear
    } else if !is_ahead(Samples::median) {
        Outcome::Holds
    } else if is_ahead(Samples::best) && !quartiles_overlap {
        Outcome::Beaten
    } else {
        Outcome::Unclear
    }
}

/// The default for one cipher and workload, and its strongest alternative of one sort.
struct Comparison<'a> {
    default: &'a Row,
    other: &'a Row,
    outcome: Outcome,
}

impl Comparison<'_> {
    fn ratio(&self) -> f64 {
        self.default.median() / self.other.median()
    }

    fn line(&self) -> String {
        let Self { default, other, .. } = self;
        format!(
            "{}, {}: default {}, {}{} {}, {:.2}x as fast\n",
            default.cipher,
            workload(&default.case),
            figure(default.median()),
            if other.is_loop { "loop on " } else { "" },
            other.code,
            figure(other.median()),
            self.ratio(),
        )
    }
}

/// `rows` are ours, for one cipher and workload. The alternatives are the loops, or else the rest.
fn compare<'a>(rows: &[&'a Row], backend: &str, loops: bool) -> Option<Comparison<'a>> {
    let is_default = |row: &Row| !row.is_loop && row.code.as_str() == backend;
    let default = *rows.iter().find(|row| is_default(row))?;
    rows.iter()
        .filter(|row| row.is_loop == loops && !is_default(row))
        .map(|&other| Comparison { default, other, outcome: judge(&default.cycles, &other.cycles) })
        .max_by(|a, b| a.outcome.cmp(&b.outcome).then(a.ratio().total_cmp(&b.ratio())))
}

fn workload(case: &Case) -> String {
    let shape = match case.batch {
        Batch::One => length(case.len),
        Batch::Equal | Batch::Mixed => {
            format!("{} batch of size {}", case.batch.name(), length(case.len))
        }
        burst => format!("{} packets", burst.name()),
    };
    let mut text = format!("{} {shape}", case.direction.name());
    if case.ad_len > 0 && !case.batch.is_packets() {
        text += &format!(" with {} of associated data", length(case.ad_len));
    }
    if case.key_setup {
        text += " with key setup";
    }
    if case.offset > 0 {
        text += &format!(" at offset {}", case.offset);
    }
    text
}

fn cases(count: usize) -> String {
    format!("{count} case{}", if count == 1 { "" } else { "s" })
}

/// One sentence on the comparisons with one sort of alternative, which is called `name`.
fn summary(name: &str, comparisons: &[Comparison]) -> String {
    let count = |outcome| comparisons.iter().filter(|each| each.outcome == outcome).count();
    let (beaten, unclear) = (count(Outcome::Beaten), count(Outcome::Unclear));
    let judged = comparisons.len() - unclear;
    let mut parts = Vec::new();
    if beaten > 0 {
        parts.push(format!("faster in {beaten} of {}", cases(judged)));
    } else if judged > 0 {
        parts.push(format!("none beat the default in {}", cases(judged)));
    }
    if unclear > 0 {
        parts.push(format!("{} too noisy or brief to judge (raise --rounds)", cases(unclear)));
    }
    let verdict = if parts.is_empty() { "not compared".into() } else { parts.join(", and ") };
    format!("{name}: {verdict}.")
}

fn ours_by_case(report: &Report) -> Vec<Vec<&Row>> {
    let ours: Vec<_> = report.rows.iter().filter(|row| row.origin == Origin::Ours).collect();
    group(&ours, |row| (row.cipher, row.case))
}

/// Whether the run timed our code in more than one way on any workload.
pub fn has_alternatives(report: &Report) -> bool {
    ours_by_case(report).iter().any(|rows| rows.len() > 1)
}

/// A block to paste into a bug report, or one line if nothing beat the default.
pub fn verdict(report: &Report) -> String {
    let (groups, backend) = (ours_by_case(report), &report.default_backend);
    let [backends, loops] = [false, true].map(|loops| -> Vec<_> {
        groups.iter().filter_map(|rows| compare(rows, backend, loops)).collect()
    });
    let summaries = [summary("Other back ends", &backends), summary("Plain loops", &loops)];
    let caveat = if cfg!(debug_assertions) { ", debug build" } else { "" };
    let version = format!("aeadkit {}{caveat}", env!("CARGO_PKG_VERSION"));
    let (summaries, cpu) = (summaries.join(" "), report.machine());

    let mut beaten: Vec<_> =
        backends.iter().chain(&loops).filter(|each| each.outcome == Outcome::Beaten).collect();
    if beaten.is_empty() {
        return format!("{summaries} [{version}; default {backend}; {cpu}; {COMPILER}]\n");
    }
    beaten.sort_by(|a, b| b.ratio().total_cmp(&a.ratio()));
    let lines: String = beaten.into_iter().map(Comparison::line).collect();
    let request = if cfg!(debug_assertions) {
        "A debug build's figures mislead, so run it again with --release."
    } else {
        "Please send us this block."
    };
    format!(
        "The default was not the fastest choice in this run. {request}\n\
         Version:  {version}\n\
         CPU:      {cpu}\n\
         Compiler: {COMPILER}\n\
         Cycles:   {}\n\
         Default:  {backend}, with batches where a cipher has them\n\
         {summaries}\n\
         Median cycles per byte (per call for 0 B), where the gain is at least {MARGIN}x and beyond noise:\n\
         {lines}",
        report.clock_details,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plain::Plain;
    use aeadkit_benches::{Direction, Kind};

    /// A row of 100 bytes a call, whose three rounds each took `cycles`.
    fn row(code: &str, case: Case, cycles: f64) -> Row {
        Row {
            cipher: "Cipher",
            standing: None,
            kind: Kind::Aead,
            origin: Origin::Ours,
            code: Plain::new(code),
            is_loop: false,
            case,
            bytes: 100,
            cycles: Samples::of_turns(&[cycles; 3]),
            aes_share: None,
            speedup: None,
        }
    }

    fn single(code: &str, cycles: f64) -> Row {
        row(code, Case::plain(100), cycles)
    }

    fn burst(code: &str, is_loop: bool, cycles: f64) -> Row {
        Row { is_loop, ..row(code, Case::packets(Direction::Decrypt)[3], cycles) }
    }

    fn report(rows: impl Into<Vec<Row>>) -> Report {
        Report {
            cpu: Plain::new("A board"),
            core: Some(2),
            clock: "counter",
            clock_details: Plain::new("a counter"),
            default_backend: "neon".into(),
            aes_round: None,
            checked: 0,
            rows: rows.into(),
        }
    }

    /// The verdict, which must be one line, without its facts about the machine.
    fn one_line(rows: impl Into<Vec<Row>>) -> String {
        let text = verdict(&report(rows));
        assert_eq!(text.lines().count(), 1, "{text}");
        text.split_once(" [").unwrap().0.into()
    }

    #[test]
    fn only_a_wide_and_steady_lead_counts() {
        let cases: [(&[f64], &[f64], _); 9] = [
            (&[111.0; 3], &[100.0; 3], Outcome::Beaten),
            (&[109.0; 3], &[100.0; 3], Outcome::Holds),
            (&[100.0; 3], &[200.0; 3], Outcome::Holds),
            // One slow round changes neither verdict.
            (&[100.0, 100.0, 900.0], &[100.0; 3], Outcome::Holds),
            (&[150.0; 5], &[100.0, 100.0, 100.0, 100.0, 900.0], Outcome::Beaten),
            // The default was as fast when it was undisturbed.
            (&[100.0, 150.0, 150.0, 150.0, 150.0], &[100.0; 5], Outcome::Unclear),
            // The interquartile ranges overlap.
            (&[150.0; 3], &[100.0, 100.0, 160.0], Outcome::Unclear),
            // There are too few rounds for either verdict.
            (&[900.0; 2], &[100.0; 2], Outcome::Unclear),
            (&[100.0; 2], &[900.0; 2], Outcome::Unclear),
        ];
        for (default, other, expected) in cases {
            let outcome = judge(&Samples::of_turns(default), &Samples::of_turns(other));
            assert_eq!(outcome, expected, "{default:?} against {other:?}");
        }
    }

    #[test]
    fn the_block_has_the_machine_and_each_case_with_the_largest_gain_first() {
        let text = verdict(&report([
            single("scalar", 250.0),
            single("neon", 300.0),
            single("portable", 200.0),
            burst("neon", false, 800.0),
            burst("neon", true, 400.0),
            burst("portable", false, 900.0),
        ]));
        let summaries =
            "Other back ends: faster in 1 of 2 cases. Plain loops: faster in 1 of 1 case.";
        for fact in ["A board", "core 2", "rustc 1.", env!("CARGO_PKG_VERSION"), summaries] {
            assert!(text.contains(fact), "{fact}: {text}");
        }
        let lines = "noise:\n\
            Cipher, decrypt ragged-1-64 packets: default 8.00, loop on neon 4.00, 2.00x as fast\n\
            Cipher, encrypt 100 B: default 3.00, portable 2.00, 1.50x as fast\n";
        assert!(text.ends_with(lines), "{text}");
    }

    #[test]
    fn a_noisy_alternative_does_not_hide_a_clear_one() {
        let noisy = Row { cycles: Samples::of_turns(&[50.0, 50.0, 400.0]), ..single("noisy", 0.0) };
        let text = verdict(&report([single("neon", 300.0), noisy, single("portable", 200.0)]));
        assert!(text.ends_with("default 3.00, portable 2.00, 1.50x as fast\n"), "{text}");
    }

    #[test]
    fn the_one_line_claims_only_what_was_compared() {
        assert_eq!(
            one_line([single("neon", 100.0), single("portable", 95.0)]),
            "Other back ends: none beat the default in 1 case. Plain loops: not compared."
        );
        assert_eq!(
            one_line([burst("neon", false, 100.0), burst("neon", true, 200.0)]),
            "Other back ends: not compared. Plain loops: none beat the default in 1 case."
        );
        let brief = |row| Row { cycles: Samples::of_turns(&[100.0]), ..row };
        assert_eq!(
            one_line([single("neon", 0.0), single("portable", 0.0)].map(brief)),
            "Other back ends: 1 case too noisy or brief to judge (raise --rounds). \
             Plain loops: not compared."
        );
    }

    #[test]
    fn nothing_is_compared_without_the_default() {
        let rows = [burst("a", false, 300.0), burst("b", false, 100.0), burst("a", true, 50.0)];
        assert_eq!(one_line(rows), "Other back ends: not compared. Plain loops: not compared.");
    }

    #[test]
    fn other_crates_ciphers_and_workloads_are_not_alternatives() {
        let rows = || {
            [
                single("neon", 300.0),
                Row { origin: Origin::Crate, ..single("crate fast", 10.0) },
                Row { cipher: "Another", ..single("portable", 10.0) },
                row("portable", Case::plain(101), 10.0),
            ]
        };
        assert!(!has_alternatives(&report(rows())));
        assert_eq!(one_line(rows()), "Other back ends: not compared. Plain loops: not compared.");
    }

    #[test]
    fn a_workload_names_all_that_sets_it_apart() {
        let case =
            Case { batch: Batch::Equal, ad_len: 5, key_setup: true, offset: 3, ..Case::plain(64) };
        assert_eq!(
            workload(&case),
            "encrypt equal batch of size 64 B with 5 B of associated data with key setup at offset 3"
        );
    }
}
