//! The files that `study` writes.

use crate::{Study, assert_plain};
use serde_json::Value;

/// A name with the syntax of every format in it.
pub const NAME: &str = "=1+1,\"a\" | <b>&amp;*c* [d](e) `f` \\ é \u{1b}[2J\n# \u{202e}\u{ffff}";
/// The same, as it should be shown.
pub const SHOWN: &str = r#"=1+1,"a" | <b>&amp;*c* [d](e) `f` \ é \u{1b}[2J\n# \u{202e}\u{ffff}"#;
pub const ALL_FORMATS: &str = "--rounds 1 --json a.json --csv a.csv --markdown a.md --svg a.svg";

/// Checks that every format shows [`NAME`] as text.
pub fn assert_shown_everywhere(study: &Study, terminal: &str) {
    let [json, csv, markdown, svg] =
        ["a.json", "a.csv", "a.md", "a.svg"].map(|file| study.read(file));
    [terminal, &json, &csv, &markdown, &svg].into_iter().for_each(assert_plain);
    assert!(terminal.contains(SHOWN), "{terminal}");

    let json: Value = serde_json::from_str(&json).unwrap();
    let mut strings =
        json["rows"].as_array().unwrap().iter().map(|row| &row["code"]).chain([&json["cpu"]]);
    assert!(strings.any(|string| string.as_str().unwrap().contains(SHOWN)), "{json}");

    let records: Vec<_> =
        csv::Reader::from_reader(csv.as_bytes()).records().map(Result::unwrap).collect();
    assert!(records.iter().flatten().any(|cell| cell.contains(SHOWN)), "{csv}");
    assert!(!records.iter().flatten().any(|cell| cell.starts_with('=')), "{csv}");

    let escaped = r#"\=1\+1,\"a\" \| \<b\>\&amp\;\*c\* \[d\](e) \`f\` \\ é \\u\{1b\}\[2J\\n\# "#;
    assert!(markdown.contains(escaped), "{markdown}");

    let svg = roxmltree::Document::parse(&svg).unwrap();
    assert!(svg.descendants().any(|node| node.is_text() && node.text().unwrap().contains(SHOWN)));
}

#[test]
fn the_name_of_a_cpu_stays_plain_text() {
    let study = Study::new();
    let (out, _) =
        study.succeed(&format!("-c DeoxysI128 -s 16,64 {ALL_FORMATS}"), &["--cpu", NAME]);
    assert_shown_everywhere(&study, &out);
}

#[test]
fn the_formats_hold_the_same_rows() {
    let study = Study::new();
    study.succeed(&format!("-c DeoxysII128Skinny,DeoxysBc256 -s 0,16,100 {ALL_FORMATS}"), &[]);
    let json: Value = serde_json::from_str(&study.read("a.json")).unwrap();
    let rows = json["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 2 * (3 + 2));

    let csv = study.read("a.csv");
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let names = reader.headers().unwrap().clone();
    let records: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(records.len(), rows.len());
    for (record, row) in records.iter().zip(rows) {
        for (name, cell) in names.iter().zip(record).filter(|(name, _)| !row[name].is_null()) {
            assert_eq!(row[name].to_string().trim_matches('"'), cell);
        }
    }

    let markdown = study.read("a.md");
    assert!(
        markdown.contains(
            "| # | Type | Standing | Code | 0 B | 16 B | 100 B |\n| --: | --- | --- | --- | --:"
        ),
        "{markdown}"
    );
    assert_eq!(
        markdown.matches("% ").count() - markdown.matches("AES limit |").count(),
        rows.len()
    );

    // A point for each row but the two empty messages.
    assert_eq!(study.read("a.svg").matches("<circle").count(), rows.len() - 2);
}
