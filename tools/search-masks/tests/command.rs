//! The command, as its users run it.

use aeadkit_search_masks::{
    Factors, Feedback, Pattern, Period, Polynomial, Shape, published::LFSRS,
};
use std::process::Command;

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
    expect("check -w 32 -n 4", &["x0 ^ x4"], 1, "term \"x4\": \"4\" is not a number from 0 to 3");
    expect("check -w 32 -n 4", &["x0 << 32"], 1, "from 1 to 31");
    expect("check -w 32 -n 4", &["rotr(x0, 1)"], 1, "expected one of");
    expect("check -w 32 -n 4", &["x?"], 1, "belongs in a pattern");
    for (text, message) in [("8 3 5 19", "not 2^8 - 1"), ("\n8 15 17", "line 2: 15 is not prime")] {
        assert!(format!("{:#}", Factors::parse(text).err().unwrap()).contains(message));
    }
}
