//! Reads the rows of `choose!` tables from source text.

use crate::places::Place;

/// One row of a table.
pub struct Row {
    /// Its package, a space and its name, as the hook reports it.
    pub name: String,
    pub tested: Place,
    /// The last row of a table has none.
    pub gain: Option<String>,
}

fn without_comments(source: &str) -> String {
    let lines = source.lines().map(|line| line.split("//").next().unwrap());
    lines.collect::<Vec<_>>().join("\n")
}

pub fn has_table(source: &str) -> bool {
    without_comments(source).contains("choose!")
}

/// Whether a gain has a number such as 1.3. The 5 of "Zen 5" is not one, unless it comes first.
pub fn has_figure(gain: &str) -> bool {
    let is_decimal =
        |text: &[u8]| text[0].is_ascii_digit() && text[1] == b'.' && text[2].is_ascii_digit();
    gain.starts_with(|first: char| first.is_ascii_digit())
        || gain.as_bytes().windows(3).any(is_decimal)
}

fn first_word(text: &str) -> &str {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.find(|word| !word.is_empty()).expect("a row starts with its name")
}

/// The contents of the next string literal, and the text after it.
fn next_literal(text: &str) -> (&str, &str) {
    let (_, rest) = text.split_once('"').expect("a string literal");
    rest.split_once('"').expect("the end of a string literal")
}

/// The rows of all the tables in `source`.
pub fn parse(package: &str, source: &str) -> Vec<Row> {
    let code = without_comments(source);
    // A form may hold a table of its own, so several rows can have begun and not yet ended.
    let (mut rest, mut begun, mut rows) = (code.as_str(), Vec::new(), Vec::new());
    while let Some(at) = ["choose!", "tested:"].iter().filter_map(|word| rest.find(word)).min() {
        if let Some(table) = rest[at..].strip_prefix("choose!") {
            begun.push(first_word(table));
            rest = table;
            continue;
        }
        let name = format!("{package} {}", begun.pop().expect("`tested:` belongs to a row"));
        let (tested, after_tested) = next_literal(&rest[at..]);
        let mut gain = None;
        rest = after_tested;
        // Only the last row has no gain, so another row follows one that has.
        if rest.trim_start().starts_with(',') {
            let (text, after_gain) = next_literal(rest);
            gain = Some(text.to_owned());
            begun.push(first_word(after_gain));
            rest = after_gain;
        }
        let (build, backend) = tested.split_once(' ').unwrap_or((tested, ""));
        rows.push(Row { name, tested: Place::new(build, backend), gain });
    }
    assert!(begun.is_empty(), "{package} has rows without `tested:`: {begun:?}");
    rows
}
