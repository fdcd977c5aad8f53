//! The command, as its users run it.

use aeadkit_search_masks::{
    Factors, Feedback, Pattern, Period, Polynomial, Shape, published::LFSRS,
};
use std::process::Command;
use std::time::Instant;

/// The exit status, and the output followed by the diagnostics.
fn run(options: &str, last: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_search-masks"));
    let output = command.args(options.split(' ')).args(last).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[track_caller]
fn expect(options: &str, last: &[&str], status: i32, part: &str) {
    let (actual, text) = run(options, last);
    assert!(actual == status && text.contains(part), "status {actual}: {text}");
}

#[test]
fn the_ten_lfsrs_and_the_published_logarithms_are_confirmed() {
    let (status, text) = run("confirm -t 3000", &[]);
    assert_eq!((status, text.matches("primitive").count()), (0, 10), "{text}");
    assert!(text.contains(
        "Lfsr1024w64  primitive, complete logarithms hold, masks differ for alpha < 2^1020.5"
    ));
}

#[test]
fn a_search_finds_the_one_primitive_function_of_a_pattern() {
    for seed in [0, 1] {
        expect(
            &format!("find -w 32 -n 4 -t 3000 --count 9 --seed {seed} --pattern"),
            &["rotl(x0, ?) ^ x1 ^ (x1 << ?)"],
            0,
            "rotl(x0, 5) ^ x1 ^ (x1 << 13)    primitive\n\
             Tried 992: 548 of full degree, 2 irreducible, 1 primitive.",
        );
    }
}

#[test]
fn what_a_search_finds_has_the_full_period() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("factors");
    std::fs::write(&file, "# 2^16 - 1\r\n16: 3 * 5 * 17 * 257\r\n").unwrap();
    let find = "find -w 8 -n 2 --count 3 --pattern";
    let pattern = "rotl(x0, ?) ^ (x1 >> ?) ^ (x1 << ?)";
    expect(find, &[pattern], 3, "irreducible, primitivity unknown");

    let (status, text) = run(find, &[pattern, "--factors", file.to_str().unwrap()]);
    assert_eq!(status, 0, "{text}");
    for line in text.lines().take(3) {
        let between = |start, end| line.split_once(start).unwrap().1.split_once(end).unwrap().0;
        let [r, a, b] =
            [", ", ">> ", "<< "].map(|start| between(start, ")").parse::<u32>().unwrap());
        let step = |&[x0, x1]: &[u8; 2]| Some([x1, x0.rotate_left(r) ^ x1 >> a ^ x1 << b]);
        let mut states = std::iter::successors(Some([1, 0]), step).skip(1);
        assert_eq!(states.position(|state| state == [1, 0]), Some(65_534), "{line}");
    }
}

#[test]
fn functions_of_shorter_period_are_rejected() {
    expect("check -w 32 -n 4", &["x0"], 3, "the degree is below");
    expect("check -w 64 -n 16", &["rotl(x0, 53) ^ (x5 >> 13)"], 3, "not primitive");
    let (factors, shape) = (Factors::built_in(), Shape::new(32, 4).unwrap());
    let pattern = Pattern::parse("rotl(x0, ?) ^ x1 ^ (x1 << ?)", shape).unwrap();
    let is_short =
        |f: &Feedback| matches!(Period::of(&f.polynomial(), 128, &factors), Period::Short(_));
    let irreducible = pattern.candidates(0).find(is_short).unwrap().to_string();
    expect("check -w 32 -n 4", &[&irreducible], 3, "not primitive: irreducible");
}

#[test]
fn the_customary_1024_bit_polynomial_is_not_primitive_and_ours_are() {
    let factors = Factors::built_in();
    let period = |terms: &[usize]| {
        Period::of(&Polynomial::from_exponents(terms.to_vec()), terms[0], &factors)
    };
    assert_eq!(period(&[1024, 19, 6, 1, 0]), Period::Short(3_u8.into()));
    for doubling in [
        [64, 4, 3, 1, 0],
        [128, 7, 2, 1, 0],
        [256, 10, 5, 2, 0],
        [512, 8, 5, 2, 0],
        [1024, 23, 22, 9, 0],
    ] {
        assert_eq!(period(&doubling), Period::Full);
    }
}

#[test]
fn logarithms_are_found_and_wrong_ones_refused() {
    let (lfsr, (_, recorded, _)) = (&LFSRS[3], LFSRS[3].record().unwrap());
    let [l1, l2] = &recorded.values;
    let expected = format!(
        "= {l1}\nlog(x^2 + x + 1) = {l2}\nmodulo {}\nmasks differ for alpha < 2^76.",
        recorded.modulus
    );
    expect("check -w 64 -n 4 -t 3000", &[lfsr.feedback], 0, &expected);

    let (lfsr, [l1, l2]) = (&LFSRS[7], LFSRS[7].record().unwrap().1.values);
    let check = |l2| format!("check -w 64 -n 16 --logarithms {l1} {l2}");
    expect(&check(l2.clone()), &[lfsr.feedback], 0, "alpha < 2^1020.5");
    expect(&check(l2 + 1_u8), &[lfsr.feedback], 1, "the logarithms are wrong");
}

#[test]
fn bad_input_gets_a_message() {
    expect("find -w 24 -n 4", &[], 1, "8, 16, 32 or 64 bits");
    expect("find -w 64 -n 65", &[], 1, "1 to 64 words");
    expect("find -w 64 -n 64 -t 0.001", &[], 3, "out of time");
    let (deep, long) = ("(".repeat(100_000), format!("8 {}", "9".repeat(1 << 20)));
    for (text, message) in [
        ("x0 ^ x4", "line 1, column 7: expected a number from 0 to 3, found \"4\""),
        ("x0 << 32", "from 1 to 31"),
        ("x0 ^\n rotr(x0, 1)", "line 2, column 2: expected x0, x1, .., rotl or (, found \"rotr\""),
        ("x?", "column 2: a ? belongs in a pattern"),
        ("(x0 ^ x1", "column 9: expected ), found the end"),
        ("x0 ^ x1)", "column 8: expected ^ or the end, found \")\""),
        ("x0 <<< 1", "column 6: expected a number"),
        ("x0 & x1", "found \"x\""),
        ("x0 & 1 << 3", "found \"<<\""),
        ("x0 << 1 3", "found \"3\""),
        ("x0 + x1", "found \"+\""),
        ("", "found the end"),
        (&deep, "column 65: parentheses nest at most 64 deep"),
    ] {
        expect("check -w 32 -n 4", &[text], 1, message);
    }
    for (text, message) in [
        ("8 3 5 19", "not 2^8 - 1"),
        (&long, "not 2^8 - 1"),
        ("#\r\n#\r8 15 17", "line 3: 15 is not prime"),
    ] {
        assert!(format!("{:#}", Factors::parse(text, |_| true).err().unwrap()).contains(message));
    }
    #[cfg(unix)]
    expect("confirm --factors /dev/zero", &[], 1, "the limit is 16 MiB");
}

#[test]
fn parentheses_group_and_operators_bind_as_in_rust() {
    expect(
        "check -w 32 -n 8",
        &["rotl(x0, 27) ^ ((x1 ^ x5) << 17)"],
        3,
        "not primitive: reducible",
    );
    let parse = |text: &str| Feedback::parse(text, Shape::new(32, 8).unwrap()).unwrap();
    for (text, expanded) in [
        ("rotl(x0, 27) ^ ((x1 ^ x5) << 17)", "rotl(x0, 27) ^ (x1 << 17) ^ (x5 << 17)"),
        ("rotl(x0, 27) ^ x1 ^ x5 << 17", "rotl(x0, 27) ^ x1 ^ (x5 << 17)"),
        ("rotl(x0 ^ x3, 5) ^ (x1 ^ x2) & 0xff", "rotl(x0, 5) ^ rotl(x3, 5) ^ x1 & 255 ^ x2 & 255"),
        ("rotl(rotl(x0, 30), 5) ^ x1 << 8 >> 8", "rotl(x0, 3) ^ (x1 & 0xffffff)"),
        ("rotl(x0, 3) ^ x1 >> 4 & 0xf0", "rotl(x0, 3) ^ ((x1 & 0xf00) >> 4)"),
        ("((rotl x 0, 3 ^ (x(1) >> (4))))", "rotl(x0, 3) ^ (x1 >> 4)"),
    ] {
        let polynomial = parse(expanded).polynomial();
        assert_eq!(parse(text).polynomial(), polynomial, "{text}");
        assert_eq!(parse(&parse(text).to_string()).polynomial(), polynomial, "{text}, printed");
    }
    let pattern = Pattern::parse("rotl(x0, 1) ^ (x1 ^ x2) << ?", Shape::new(8, 3).unwrap());
    assert_eq!(pattern.unwrap().count(), 7);
}

/// The bound is generous, for a busy machine. Testing this prime would take many minutes.
#[test]
fn a_huge_factor_costs_no_time_unless_it_is_needed() {
    let (file, start) = (tempfile::NamedTempFile::new().unwrap(), Instant::now());
    let prime = (num_bigint::BigUint::from(1_u8) << 44497) - 1_u8;
    std::fs::write(&file, format!("44497 {prime}")).unwrap();
    let arguments = ["rotl(x0, 5) ^ x1 ^ (x1 << 13)", "--factors", file.path().to_str().unwrap()];
    expect("check -w 32 -n 4 -t 3000", &arguments, 0, "masks differ");
    assert!(start.elapsed().as_secs() < 60);
}

/// Nobody writes to the pipe, so the work is stuck for good.
#[test]
#[cfg(target_os = "linux")]
fn the_time_limit_holds_in_the_middle_of_a_step() {
    let (input, _writer) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_search-masks"));
    let output = command.args("confirm -t 0.01 --factors /dev/stdin".split(' ')).stdin(input);
    let output = output.output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(output.stderr.ends_with(b"; out of time\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn full_or_closed_streams_cause_no_panic() {
    use std::process::Stdio;
    let full = || Stdio::from(std::fs::File::create("/dev/full").unwrap());
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let run = |out: Stdio, log: Stdio| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_search-masks"));
        let output = command.args("find -w 8 -n 4".split(' ')).stdout(out).stderr(log);
        let output = output.output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    let (status, log) = run(full(), Stdio::piped());
    assert!(status == 1 && log.contains("standard output: No space"), "{log}");
    assert_eq!(run(closed(), closed()).0, 1);
    assert_eq!([full(), closed()].map(|log| run(Stdio::null(), log).0), [0, 0]);
}
