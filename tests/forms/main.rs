//! Every row of every `choose!` table runs where it says that it is tested. See docs/testing.md.

mod places;
mod tables;

use aeadkit_common::cpu::forms::{Event, IS_OBSERVABLE};
use aeadkit_common::{Backend, choose};
use aeadkit_suite::observer::{self, Seen};
use aeadkit_suite::{backends, skipped, subjects};
use places::Place;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use tables::Row;

/// The folder of each cipher crate, and whether this build has the crate.
const FAMILIES: [(&str, bool); 10] = [
    ("ascon", cfg!(feature = "ascon")),
    ("blake2s", cfg!(feature = "blake2s")),
    ("colm", cfg!(feature = "colm")),
    ("deoxys", cfg!(feature = "deoxys")),
    ("gift", cfg!(feature = "gift")),
    ("lightmac", cfg!(feature = "lightmac")),
    ("mem", cfg!(feature = "mem")),
    ("norx", cfg!(feature = "norx")),
    ("proest", cfg!(feature = "proest")),
    ("sundae", cfg!(feature = "sundae")),
];

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn rows_of(family: &str) -> Vec<Row> {
    let path = workspace().join(family).join("src/forms/mod.rs");
    let source =
        fs::read_to_string(path).unwrap_or_else(|error| panic!("the tables of {family}: {error}"));
    tables::parse(&format!("aeadkit-{family}"), &source)
}

fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

/// What is wrong with the rows of one crate, as they are written.
fn faults_in(rows: &[Row]) -> Vec<String> {
    let (covered, mut names, mut faults) = (places::covered_by_ci(), BTreeSet::new(), Vec::new());
    for Row { name, tested, gain } in rows {
        if !names.insert(name) {
            faults.push(format!("{name}: the name is used twice"));
        }
        if !covered.contains(tested) {
            faults.push(format!("{name}: tools/emulation/test-on never runs {tested}"));
        }
        if gain.as_deref().is_some_and(|gain| !tables::has_figure(gain)) {
            faults.push(format!("{name}: the gain has no number"));
        }
    }
    faults
}

/// The rows that should have run in this process, and did not.
fn missed(rows: &[Row], seen: &Seen) -> Vec<String> {
    let here: Vec<Place> = places::here();
    let is_missed =
        |row: &&Row| here.contains(&row.tested) && !seen.has(&row.name, &row.tested.backend);
    let describe = |Row { name, tested, .. }: &Row| {
        format!("{name} never ran on {tested}; it ran on {:?}", seen.backends_of(name))
    };
    rows.iter().filter(is_missed).map(describe).collect()
}

/// Whether rows can be observed. If not, this says so.
fn has_hook() -> bool {
    let is_arm = cfg!(any(target_arch = "arm", target_arch = "aarch64"));
    if !IS_OBSERVABLE {
        assert!(is_arm || !cfg!(debug_assertions), "the manifest should have enabled the hook");
        skipped("which forms run, as that needs a debug build with aeadkit-common/observe-forms");
    }
    IS_OBSERVABLE
}

#[test]
fn every_row_runs_where_it_says() {
    if !has_hook() {
        return;
    }
    let all = subjects::all();
    let seen = observer::record(|| {
        all.aead.iter().for_each(|subject| subject.tour());
        all.digest.iter().for_each(|subject| subject.tour());
        all.primitive.iter().for_each(|subject| subject.tour());
    });
    let enabled = FAMILIES.iter().filter(|(_, is_enabled)| *is_enabled);
    let rows: Vec<Row> = enabled.flat_map(|(family, _)| rows_of(family)).collect();
    // A row that the parser overlooked would otherwise escape every check.
    // One family may run another's cipher, so this looks in the tables of all.
    let listed: Vec<Row> = FAMILIES.iter().flat_map(|(family, _)| rows_of(family)).collect();
    let unlisted = seen.names().filter(|name| listed.iter().all(|row| row.name != *name));
    let unlisted =
        unlisted.map(|name| format!("{name} ran, but is not in its crate's forms/mod.rs"));
    assert_none(missed(&rows, &seen).into_iter().chain(unlisted).collect());
}

#[test]
fn every_row_is_well_formed() {
    assert_none(FAMILIES.iter().flat_map(|(family, _)| faults_in(&rows_of(family))).collect());
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[test]
fn no_other_file_has_a_table() {
    let crates = FAMILIES.iter().map(|(family, _)| *family).chain(["stream"]);
    let files = crates.flat_map(|name| files_below(&workspace().join(name).join("src")));
    let strays = files
        .filter(|path| !path.ends_with("src/forms/mod.rs"))
        .filter(|path| tables::has_table(&fs::read_to_string(path).unwrap()));
    assert_none(strays.map(|path| format!("{} has a table", path.display())).collect());
}

#[test]
fn a_planted_row_that_never_runs_is_noticed() {
    if !has_hook() {
        return;
    }
    let form_on = |backend: Backend| {
        choose! {
            Unreachable if true, backend.to_string().is_empty() => 1, tested: "", gain: "";
            Baseline => 2, tested: "";
        }
    };
    let seen = observer::record(|| backends().for_each(|backend| assert_eq!(form_on(backend), 2)));
    let planted = |name| Row {
        name: format!("aeadkit-tests {name}"),
        tested: places::here().remove(0),
        gain: None,
    };
    let faults = missed(&[planted("Unreachable"), planted("Baseline")], &seen);
    assert!(matches!(&faults[..], [fault] if fault.contains("Unreachable")), "{faults:?}");
}

#[test]
fn planted_faults_in_a_table_are_noticed() {
    let sound = r#"choose! {
        // A comment may say tested: "anything".
        Wide if S::TERNARY, len > 1 => choose! {
            Inner => inner(), tested: "aarch64-a72 neon";
        }, tested: "x86_64-compact avx2", gain: "1.3 on Zen 5";
        Plain => { first(); second() },
            tested: "arm portable";
    }"#;
    let rows = tables::parse("planted", sound);
    let names: Vec<_> = rows.iter().map(|row| row.name.as_str()).collect();
    assert_eq!(names, ["planted Inner", "planted Wide", "planted Plain"]);
    assert_none(faults_in(&rows));

    for (right, wrong, expected) in [
        ("Plain", "Wide", "used twice"),
        ("arm portable", "arm avx2", "never runs"),
        ("arm portable", "mips portable", "never runs"),
        ("a72 neon", "a72 neon-aes", "never runs"),
        ("1.3 on", "faster on", "no number"),
    ] {
        let faults = faults_in(&tables::parse("planted", &sound.replace(right, wrong)));
        assert!(matches!(&faults[..], [fault] if fault.contains(expected)), "{wrong}: {faults:?}");
    }
}

#[test]
fn a_grouping_counts_only_if_a_group_runs() {
    use Event::{GroupRuns, GroupingOffered, GroupingRequested};
    let declined =
        [GroupingRequested, Event::Row("Declined"), GroupingOffered, Event::Row("Alone")];
    let used = [GroupingRequested, Event::Row("Used"), GroupingOffered, GroupRuns];
    let seen = observer::record(|| {
        backends().for_each(|_| declined.into_iter().chain(used).for_each(observer::note));
    });
    assert_eq!(seen.names().collect::<Vec<_>>(), ["Alone", "Used"]);
}
