//! The catalogue agrees with the README and with the files of known answers, and no test is left out.
#![cfg(feature = "default")]

use aeadkit_calls::{Measured, Row};
use aeadkit_suite::subjects;

fn rows() -> Vec<Row> {
    let all = subjects::all();
    let rows = all.aead.iter().map(|subject| subject.row);
    let rows = rows.chain(all.digest.iter().map(|subject| subject.row));
    rows.chain(all.primitive.iter().map(|subject| subject.row)).collect()
}

#[test]
fn every_file_of_answers_has_a_row() {
    let rows = rows();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/vectors")).unwrap() {
        let file = file.unwrap().file_name().into_string().unwrap();
        if let Some(stem) = file.strip_suffix(".kat") {
            assert!(rows.iter().any(|row| row.vectors == Some(stem)), "no row reads {file}");
        }
    }
}

#[test]
fn only_an_unmeasured_type_lacks_answers() {
    for row in rows() {
        assert!(row.vectors.is_some() || row.measured == Measured::Never, "{}", row.name);
    }
}

#[test]
fn each_cipher_has_the_standing_that_the_readme_gives_it() {
    let readme = include_str!("../../README.md");
    let table = readme.lines().skip_while(|line| !line.starts_with("| Standing |")).skip(2);
    let (mut heading, mut patterns) = ("", Vec::new());
    for line in table.take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        heading = if cells[1].is_empty() { heading } else { cells[1] };
        patterns.extend(cells[2].split('`').skip(1).step_by(2).map(|name| (name, heading)));
    }
    for subject in subjects::all().aead {
        let Row { name, standing, measured, .. } = subject.row;
        let standing = standing.unwrap_or_else(|| panic!("{name} has no standing"));
        let in_readme = patterns.iter().find(|(pattern, _)| match pattern.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == pattern.trim_start_matches("hazmat::"),
        });
        if measured != Measured::Never {
            assert_eq!(in_readme.map(|(_, heading)| *heading), Some(standing.heading()), "{name}");
        }
    }
}

/// Cargo does not discover tests in this folder, so one that no manifest lists would never run.
#[test]
fn a_manifest_lists_every_folder_of_tests() {
    let manifests = concat!(include_str!("../Cargo.toml"), include_str!("../suite/Cargo.toml"));
    for entry in std::fs::read_dir(env!("CARGO_MANIFEST_DIR")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        // `downstream` holds programs that the checks in `tools` build outside the workspace.
        if entry.path().join("main.rs").exists() && name != "downstream" {
            assert!(manifests.contains(&format!("{name}/main.rs\"")), "no manifest lists {name}");
        }
    }
}
