//! The command, as its users run it.

mod reader;

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

fn benchmark(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/vectors/slp");
    std::fs::read_to_string(format!("{folder}/{name}.matrix")).unwrap()
}

/// A matrix of random bits.
fn dense(rows: usize, columns: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let row = |_| (0..columns).map(|_| rng.digit(2)).chain(['\n']).collect::<String>();
    (0..rows).map(row).collect()
}

/// The exit status, the output and the diagnostics.
fn run(matrix: &str, options: &str) -> (i32, String, String) {
    run_into(matrix, options, Stdio::piped(), Stdio::piped())
}

fn run_into(matrix: &str, options: &str, out: Stdio, log: Stdio) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_search-slp"));
    command.arg("-").args(options.split_whitespace());
    let mut child = command.stdin(Stdio::piped()).stdout(out).stderr(log).spawn().unwrap();
    child.stdin.take().unwrap().write_all(matrix.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// Replays the printed program apart from the tool's own check. Returns its gates and depth.
fn solve(matrix: &str, options: &str) -> (usize, usize) {
    let limit = if options.contains("--time-limit") { "" } else { "--time-limit 3000" };
    let (status, program, diagnostics) = run(matrix, &format!("{limit} {options}"));
    assert_eq!(status, 0, "{diagnostics}");
    let mut values: HashMap<_, _> = (0..64).map(|j| (format!("x{j}"), (1_u64 << j, 0))).collect();
    values.insert("0".into(), (0, 0));
    let mut gates = 0;
    for (name, sum) in program.lines().filter_map(|line| line.split_once(" = ")) {
        let terms: Vec<_> = sum.split(" ^ ").map(|term| values[term]).collect();
        assert!(terms.len() <= if options.contains("--ternary") { 3 } else { 2 });
        let (mask, depth) = terms.iter().fold((0, 0), |(m, d), term| (m ^ term.0, term.1.max(d)));
        values.insert(name.into(), (mask, depth + usize::from(terms.len() > 1)));
        gates += usize::from(terms.len() > 1);
    }
    for (i, row) in matrix.lines().filter(|line| !line.starts_with('#')).enumerate() {
        let row = u64::from_str_radix(&row.chars().rev().collect::<String>(), 2).unwrap();
        assert_eq!(values[&format!("y{i}")].0, row, "row {i}");
    }
    assert!(program.starts_with(&format!("# {gates} gates")));
    assert_eq!(program.contains("optimal"), options.contains("--exact"));
    (gates, values.values().map(|value| value.1).max().unwrap())
}

#[test]
fn boyar_peralta_matches_the_published_counts() {
    for (name, goal) in [("ProestMixSlices", 48), ("AesSboxTop", 23), ("AesMixColumns", 99)] {
        let options = format!("--method boyar-peralta --restarts 20 --goal {goal}");
        assert!(solve(&benchmark(name), &options).0 <= goal);
    }
}

#[test]
fn local_search_goes_further() {
    let matrix = benchmark("ProestMixSlices");
    assert!(solve(&matrix, "--restarts 3 --goal 44").0 <= 44);
    assert!(solve(&matrix, "--restarts 3 --goal 48 --method local").0 <= 48);
    assert!(solve(&matrix, "--restarts 3 --goal 27 --ternary").0 <= 27);
}

#[test]
fn a_limit_on_depth_is_kept() {
    let matrix = benchmark("ProestMixSlices");
    assert_eq!(solve(&matrix, "--max-depth 3 --goal 50 --method boyar-peralta").1, 3);
    assert_eq!(solve(&dense(32, 32), "--max-depth 5 --goal 222 --method local").1, 5);
    assert!(run(&matrix, "--max-depth 2").2.contains("needs a depth of 3"));
}

#[test]
fn small_cases_are_proved_optimal() {
    assert_eq!(solve(&benchmark("Cancel4"), "--exact").0, 4);
    assert_eq!(solve(&benchmark("Dense5"), "--exact").0, 8);
}

#[test]
fn rows_that_need_no_gate_get_none() {
    for options in ["--exact", "--restarts 1", "--restarts 1 --ternary"] {
        assert_eq!(solve("0000\n0100\n0110\n0110\n", options).0, 1);
        assert_eq!(solve("0\n", options).0, 0);
    }
}

#[test]
fn a_seed_repeats_a_search() {
    let search =
        |seed| run(&benchmark("SmallScaleAes"), &format!("-m boyar-peralta -g 50 -s {seed}")).1;
    assert_eq!(search(1), search(1));
    assert_ne!(search(1), search(2));
}

#[test]
fn a_missed_goal_or_proof_is_reported() {
    for options in ["--time-limit 0.2 --goal 20", "--time-limit 0.2 --exact"] {
        let (status, program, _) = run(&benchmark("ProestMixSlices"), options);
        assert!(status == 3 && program.contains("y15 = ") && !program.contains("optimal"));
    }
}

#[test]
fn the_rust_compiles_and_computes_the_matrix() {
    let (_, function, _) = run("1101\n0000\n0010\n1101\n0111", "--rust --exact");
    let main = "fn main() { assert_eq!(multiply([8_u8, 4, 2, 1]), [13, 0, 2, 13, 7]); }";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.rs"), function + main).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2021", "-Dwarnings", "main.rs"]).current_dir(&folder);
    assert!(rustc.status().unwrap().success());
    assert!(Command::new(folder.path().join("main")).status().unwrap().success());
}

/// Summing each row by itself takes about 490 gates, and Boyar-Peralta never ends a run.
#[test]
fn a_dense_matrix_gets_a_short_program_however_little_time_there_is() {
    for options in ["", "-m boyar-peralta", "--max-depth 5", "--max-depth 2147483648"] {
        let (gates, depth) = solve(&dense(32, 32), &format!("--time-limit 0.001 {options}"));
        assert!(gates < 241 && (depth == 5 || options != "--max-depth 5"), "{options}: {gates}");
    }
}

/// The greedy method alone stops above 220.
#[test]
fn boyar_peralta_leaves_time_for_local_search() {
    assert!(solve(&dense(32, 32), "--time-limit 20 --goal 215").0 <= 215);
}

/// The bound is generous, for a busy machine. One step on this matrix could take far longer.
#[test]
fn the_largest_matrix_keeps_to_the_time_limit() {
    for options in ["", "--ternary", "-m boyar-peralta --max-depth 6"] {
        let start = Instant::now();
        assert!(solve(&dense(256, 64), &format!("--time-limit 0.1 {options}")).0 < 3500);
        assert!(start.elapsed().as_secs() < 30, "{options}");
    }
}

#[test]
fn a_proof_past_the_limit_is_refused_without_waiting_for_the_time_limit() {
    let (status, _, diagnostics) = run(&dense(32, 32), "--exact --time-limit 100000");
    assert!(status == 1 && diagnostics.contains("limited to 64 gates"), "{diagnostics}");
}

#[test]
fn the_size_is_shown_and_a_bad_file_gives_no_program() {
    assert!(run("110\n011", "").2.starts_with("Read a matrix of 2 rows and 3 columns."));
    for (text, message) in [("11\n2", "-: line 2, column 1"), (&" ".repeat((1 << 20) + 1), "1 MiB")]
    {
        let (status, program, diagnostics) = run(text, "");
        assert!(
            status == 1 && program.is_empty() && diagnostics.contains(message),
            "{diagnostics}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn full_or_closed_streams_cause_no_panic() {
    let full = || Stdio::from(std::fs::File::create("/dev/full").unwrap());
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let (status, _, diagnostics) = run_into("11", "", full(), Stdio::piped());
    assert!(status == 1 && diagnostics.contains("standard output: No space"), "{diagnostics}");
    assert_eq!(run_into("11", "", full(), closed()).0, 1);
    for log in [full(), closed()] {
        let (status, program, _) = run_into("11", "--goal 0", Stdio::piped(), log);
        assert!(status == 3 && program.ends_with("y0 = x0 ^ x1\n"));
    }
}
