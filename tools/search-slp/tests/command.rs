//! The command, as its users run it.

use aeadkit_search_slp::Matrix;
use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};

fn benchmark(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/vectors/slp");
    std::fs::read_to_string(format!("{folder}/{name}.matrix")).unwrap()
}

/// The exit status, the output and the diagnostics.
fn run(matrix: &str, options: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_search-slp"));
    command.arg("-").args(options.split_whitespace());
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(matrix.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// Replays the printed program apart from the tool's own check. Returns its gates and depth.
fn solve(matrix: &str, options: &str) -> (usize, usize) {
    let (status, program, diagnostics) = run(matrix, &format!("--time-limit 3000 {options}"));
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
    let (gates, depth) = solve(&matrix, "--restarts 1 --max-depth 3");
    assert!(gates < 60 && depth == 3);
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

#[test]
fn matrices_are_read_as_people_write_them() {
    let plain = Matrix::parse(b"110\n011").unwrap();
    for text in [
        "\u{feff}# title\r\n\r\n1 1 0\r\n0 1 1 // last\r\n\r\n",
        "1,1,0,\r0,1,1,\r,,,",
        "1;1;0\n\"0\";\"1\";\"1\"",
        "1.0\t1.0\t0.0\n0.000e+00 1. 1",
        "[[1, 1, 0], [0, 1, 1]]",
        "M = np.array([[1, 1,\n 0],\n [0, 1, 1]])",
        "A = [1 1 0; 0 1 1];",
        "[1 1 0\n 0 1 1]",
        "[1 1 0]\n[0 1 1]",
        "{{1,1,0},\n{0,1,1}}",
        "((1, 1, 0), (0, 1, 1))",
        "| 1 1 0 |\n| 0 1 1 |",
    ] {
        assert_eq!(Matrix::parse(text.as_bytes()).unwrap(), plain, "{text:?}");
    }
    let utf16: Vec<_> = "\u{feff}110\r\n011".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Matrix::parse(&utf16).unwrap(), plain);
}

#[test]
fn a_bad_matrix_gets_its_line_or_the_limit() {
    for (text, message) in [
        ("# c\r\n110\r\n\r\n01\r\n", "line 4: this row has 2 columns, but the first has 3"),
        ("110\n1 2 0", "line 2: \"2\" is not made of 0s and 1s"),
        ("#REF!,1\n1,1", "line 1: #REF! is a spreadsheet's error"),
        ("11]", "line 1: a bracket closes nothing"),
        ("[[1,1],[0,", "still open"),
        ("# nothing\n", "no rows"),
        (&"1".repeat(65), "line 1: this row has 65 columns; the limit is 64"),
        (&"11\n".repeat(257), "line 257: too many rows; the limit is 256"),
        (&" ".repeat((1 << 20) + 1), "the limit is 1 MiB"),
    ] {
        let (status, program, diagnostics) = run(text, "");
        assert!(
            status == 1 && program.is_empty() && diagnostics.contains(message),
            "{diagnostics}"
        );
    }
}
