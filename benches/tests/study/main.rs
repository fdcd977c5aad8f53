//! The `study` program, from its command line. No test depends on how long anything takes.

mod defaults;
mod formats;
mod outputs;
#[cfg(all(target_os = "linux", not(target_feature = "crt-static")))]
mod peers;

use serde_json::Value;
use std::process::{Command, Output};
use std::{fs, path::Path};
use tempfile::TempDir;

/// Runs `study` in a folder of its own.
struct Study(TempDir);

impl Study {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn folder(&self) -> &Path {
        self.0.path()
    }

    /// `options` is split at spaces.
    fn command(&self, options: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_study-under-test"));
        command.current_dir(self.folder()).args(options.split_whitespace());
        command
    }

    /// `more` is not split.
    fn run(&self, options: &str, more: &[&str]) -> Output {
        self.command(options).args(more).output().unwrap()
    }

    /// The standard output and error of a run that must work.
    fn succeed(&self, options: &str, more: &[&str]) -> (String, String) {
        let output = self.run(options, more);
        let [out, log] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(output.status.success(), "{options}: {log}");
        (out, log)
    }

    /// Checks that a run fails without a panic or a table, and names `cause`.
    fn fail(&self, options: &str, more: &[&str], cause: &str) {
        let output = self.run(options, more);
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{options}: {}: {log}", output.status);
        assert!(log.contains("error: ") && log.contains(cause), "{options}: {log}");
        assert!(output.stdout.is_empty(), "{options}");
        assert_plain(&log);
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder().join(file)).unwrap()
    }

    /// The rows that `options` measures.
    fn rows(&self, options: &str) -> Vec<Value> {
        self.succeed(options, &["--rounds=1", "--json=rows.json"]);
        let document: Value = serde_json::from_str(&self.read("rows.json")).unwrap();
        document["rows"].as_array().unwrap().clone()
    }
}

fn assert_plain(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{text:?}");
}

/// One field of every row, separated by spaces.
fn column(rows: &[Value], field: &str) -> String {
    rows.iter().map(|row| row[field].to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
}

#[test]
fn ranks_everything_and_shows_progress() {
    let study = Study::new();
    let (out, log) = study.succeed("--size 128 --direction encrypt --rounds 1", &[]);
    assert!(log.contains("Round 1 of 1") && out.contains("Known answers: all "), "{log}{out}");
    for entry in aeadkit_benches::entries() {
        assert!(out.contains(&format!(" {} ", entry.name)), "{} is missing", entry.name);
    }
    let lines = out.lines().skip_while(|line| !line.starts_with("Authenticated")).skip(2);
    let ranked =
        lines.take_while(|line| !line.is_empty()).filter(|line| !line[..3].trim().is_empty());
    let median = |line: &str| line.split('±').next()?.split_whitespace().last()?.parse().ok();
    let medians: Vec<f64> = ranked.map(|line| median(line).unwrap()).collect();
    assert!(medians.len() >= 5 && medians.is_sorted(), "{out}");
}

#[test]
fn checks_every_back_end() {
    let count = aeadkit_common::Backend::available().count();
    let (out, _) =
        Study::new().succeed("--check --cipher DeoxysII128Skinny --backend all,best", &[]);
    assert_eq!(out, format!("All {count} known answers are right.\n"));
}

#[test]
fn lists_what_can_be_chosen() {
    let (out, _) = Study::new().succeed("--list", &[]);
    assert!(out.contains("DeoxysII128, ") && out.ends_with("portable\n"), "{out}");
}

#[test]
fn options_select_the_rows() {
    let study = Study::new();
    let rows = study
        .rows("-c deoxysii128skinny -b portable -s 1K,17,17 --ad 0,5 -d decrypt -k --offset 3");
    assert_eq!(column(&rows, "size"), "17 1024 17 1024");
    assert_eq!(column(&rows, "bytes"), "17 1024 22 1029");
    for row in rows.chunks(1) {
        let fields = ["code", "direction", "key_setup", "offset", "aes_share"]
            .map(|field| column(row, field));
        assert_eq!(fields, ["portable", "decrypt", "true", "3", "null"]);
        assert!(row[0]["best"].as_f64() <= row[0]["median"].as_f64());
    }
    // A block cipher is charged for whole blocks only.
    let rows = study.rows("-c DeoxysBc* -s 15,40 -d encrypt");
    assert_eq!(column(&rows, "cipher"), "DeoxysBc256 DeoxysBc384");
    assert_eq!(column(&rows, "bytes"), "32 32");
}

#[test]
fn the_aes_share_follows_from_the_limit() {
    let study = Study::new();
    let row = &study.rows("-c DeoxysII128 -s 4K -d encrypt")[0];
    let document: Value = serde_json::from_str(&study.read("rows.json")).unwrap();
    let Some(round) = document["aes_cycles_per_round"].as_f64() else {
        return assert!(row["aes_share"].is_null());
    };
    let expected = 28.0 / 16.0 * round / row["median"].as_f64().unwrap();
    assert!((row["aes_share"].as_f64().unwrap() - expected).abs() < 0.01, "{row}");
}

#[test]
fn a_batch_counts_all_its_messages() {
    let rows = Study::new().rows("-c SundaeAes96 -s 100 -d decrypt --batch one,equal,mixed -k");
    assert_eq!(column(&rows, "batch"), "one equal equal mixed mixed");
    assert_eq!(column(&rows, "loop"), "false false true false true");
    assert_eq!(column(&rows, "bytes"), "100 3200 3200 3200 3200");
}

#[test]
fn the_default_run_has_packets_and_standings() {
    let study = Study::new();
    let rows = study.rows("-c Colm0,DeoxysII128,Aes128Gcm -d decrypt");
    for (rows, standing) in rows.chunks(9).zip(["research: forgeable", "recommended", "standard"]) {
        assert_eq!(column(&rows[..6], "batch"), "one one one short internet keys");
        assert_eq!(column(&rows[6..], "batch"), "ragged-1-64 ragged-65-256 ragged-257-1500");
        assert_eq!(column(&rows[3..], "bytes"), "2048 12684 2048 1597 5539 28879");
        assert!(rows.iter().all(|row| row["standing"] == standing), "{standing}");
    }
    assert_eq!(rows.len(), 27);

    let (out, _) = study.succeed("-c Colm0 -s 16 --packets -d encrypt --rounds 1", &[]);
    let packets = out.split_once("Bursts of packets, encrypting").unwrap().1;
    assert!(
        packets.contains("Many keys") && packets.contains("Colm0  research: forgeable"),
        "{out}"
    );
    let [headings, figures] = [1, 2].map(|index| packets.lines().nth(index).unwrap());
    assert!(["1-64 B", "65-256 B", "257-1500 B"].iter().all(|range| headings.contains(range)));
    assert_eq!(figures.matches('±').count(), 6, "{out}");
}

#[test]
fn ragged_packets_are_the_same_everywhere() {
    let cases = aeadkit_benches::Case::packets(aeadkit_benches::Direction::Encrypt);
    let expected =
        [(1..=64, [23, 26, 13]), (65..=256, [221, 70, 79]), (257..=1500, [1092, 324, 832])];
    assert_eq!(cases[3..].len(), expected.len());
    for (case, (range, first)) in cases[3..].iter().zip(expected) {
        let lengths = case.lengths();
        assert_eq!((lengths.len(), case.ad_len), (32, 13));
        assert_eq!(lengths[..3], first);
        assert!(lengths.iter().all(|len| range.contains(len)), "{lengths:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn runs_on_the_core_that_is_asked_for() {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap();
    let last = allowed.rsplit(['-', ',', '\t']).next().unwrap();
    let (out, _) = Study::new().succeed("-c DeoxysI128 -s 0 --rounds 1 --core", &[last]);
    assert!(out.contains(&format!(", core {last})")), "{out}");
}

#[test]
fn says_which_clock_it_used() {
    let (study, options) = (Study::new(), "-c DeoxysI128 -s 0 --rounds 1 --clock");
    let (out, _) = study.succeed(options, &["measured"]);
    assert!(out.contains("GHz (as asked)"), "{out}");
    if study.succeed(options, &["auto"]).0.contains("hardware cycle counter (perf_event)") {
        study.succeed(options, &["counter"]);
    } else {
        study.fail(options, &["counter"], "cannot use the cycle counter: ");
    }
}

#[test]
fn a_wrong_option_is_named() {
    let study = Study::new();
    for (options, cause) in [
        ("--cipher Rot13", "no cipher \"Rot13\""),
        ("--backend mmx", "no back end \"mmx\" on this CPU, which has "),
        ("--size 12cm", "not a number of bytes"),
        ("--size=-1", "not a number of bytes"),
        ("--size 18446744073709551615M", "the limit is 256 MiB"),
        ("--cipher DeoxysI128 --size 2M --batch equal", "in a batch, the limit"),
        ("--offset 64", "--offset"),
        ("--rounds 0", "--rounds"),
        ("--cipher DeoxysI128 --core 99999", "cannot run on core 99999"),
        ("--direction sideways", "sideways"),
        ("--peer-differs", "--peer"),
        ("--cipher DeoxysBc256 --ad 1", "no selected cipher takes"),
        ("--cipher DeoxysI128 --json missing/a.json", "cannot write missing/a.json"),
        ("--cipher DeoxysI128 --json a --csv a", "the same file"),
        ("--cipher DeoxysI128 --size 0,64 --svg a.svg", "two sizes"),
    ] {
        study.fail(options, &[], cause);
    }
    for option in ["--cipher", "--backend", "--size", "--direction", "--peer", ""] {
        study.fail(option, &["\u{1b}]0;a\u{7}\r\u{202e}"], "\\u{202e}");
    }
}
