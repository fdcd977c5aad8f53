//! When `study` compares the default with its alternatives. Its unit tests cover who wins.

use crate::{Study, column};
use aeadkit_common::Backend;

const QUICK: &str = "-c DeoxysII128 -s 16 -d encrypt --rounds 1";

#[test]
fn a_run_without_alternatives_gives_no_verdict() {
    let (out, _) = Study::new().succeed(QUICK, &["--packets"]);
    assert!(!out.contains("Other back ends") && !out.contains("Plain loops"), "{out}");
}

#[test]
fn loops_are_timed_only_beside_batches() {
    let study = Study::new();
    let rows = study.rows("-c DeoxysII128,Colm0,Aes128Gcm -s 16 --packets --loops");
    let loops: Vec<_> = rows.into_iter().filter(|row| row["loop"] == true).collect();
    assert_eq!(column(&loops, "cipher"), ["DeoxysII128"; 2 * 6].join(" "));

    let (out, _) = study.succeed(QUICK, &["--batch=equal", "--loops"]);
    assert!(out.contains(", equal batch  ") && out.contains(", equal batch, loop  "), "{out}");
    let verdict = out.lines().last().unwrap();
    assert!(verdict.starts_with("Other back ends: not compared. Plain loops: 1 case too"), "{out}");
}

#[test]
fn checking_the_defaults_prints_only_the_verdict() {
    let study = Study::new();
    let (out, _) = study.succeed(QUICK, &["--check-defaults", "--packets", "--cpu=A board"]);
    let backends = if Backend::available().count() > 1 { "7 cases too" } else { "not compared" };
    assert!(out.starts_with(&format!("Other back ends: {backends}")), "{out}");
    for fact in ["Plain loops: 6 cases too", "A board", "rustc 1.", &Backend::best().to_string()] {
        assert!(out.contains(fact), "{fact}: {out}");
    }
    assert_eq!(out.lines().count(), 1, "{out}");

    study.fail("--check-defaults --backend portable", &[], "cannot be used with");
    study.fail("--check-defaults --cipher Aes128Gcm", &[], "no selected cipher has back ends");
}
