//! Sorts the rows into ranked tables, with a column for each length.

use super::{Row, length};
use crate::options::distinct;
use aeadkit_benches::{Batch, Direction, Kind};

/// The rows of one kind of function, direction and length of associated data.
pub struct Table<'a> {
    pub kind: Kind,
    pub title: String,
    pub lengths: Vec<usize>,
    pub lines: Vec<Line<'a>>,
}

/// The rows of one code, shortest message first. A cipher's lines stay together.
pub struct Line<'a> {
    /// The cipher's place, on the first of its lines.
    pub rank: Option<usize>,
    pub rows: Vec<&'a Row>,
}

impl<'a> Line<'a> {
    /// The row with the longest message, which decides the rank.
    pub fn longest(&self) -> &'a Row {
        self.rows[self.rows.len() - 1]
    }

    pub fn code(&self) -> String {
        match self.longest() {
            Row { code, case, .. } if case.batch == Batch::One => code.to_string(),
            Row { code, case, .. } => format!("{code}, {} batch", case.batch.name()),
        }
    }
}

impl Table<'_> {
    pub fn unit(&self) -> &'static str {
        if self.kind == Kind::Mask { "Cycles per step" } else { "Cycles per byte" }
    }

    pub fn heading(&self, len: usize) -> String {
        if self.kind == Kind::Mask { format!("{len} steps") } else { length(len) }
    }
}

/// Splits `rows` by `key`, in order of first appearance.
fn group<'a, K: PartialEq>(rows: &[&'a Row], key: impl Fn(&'a Row) -> K) -> Vec<Vec<&'a Row>> {
    let with_key = |wanted| rows.iter().copied().filter(|&row| key(row) == wanted).collect();
    distinct(rows.iter().map(|&row| key(row))).into_iter().map(with_key).collect()
}

pub fn tables(rows: &[Row]) -> Vec<Table<'_>> {
    let mut rows: Vec<_> = rows.iter().collect();
    rows.sort_by_key(|row| (row.kind, row.case.ad_len, row.case.direction as u8));
    let tables = group(&rows, |row| (row.kind, row.case.ad_len, row.case.direction));
    tables.iter().map(|rows| table(rows)).collect()
}

fn table<'a>(rows: &[&'a Row]) -> Table<'a> {
    let lines = |rows: &Vec<&'a Row>| -> Vec<_> {
        let lines = group(rows, |row| (&row.code, row.case.batch));
        lines.into_iter().map(|rows| Line { rank: None, rows }).collect()
    };
    let mut ciphers: Vec<_> = group(rows, |row| row.cipher).iter().map(lines).collect();
    ciphers.sort_by(|a, b| a[0].longest().median().total_cmp(&b[0].longest().median()));
    for (index, lines) in ciphers.iter_mut().enumerate() {
        lines[0].rank = Some(index + 1);
    }
    let mut lengths = distinct(rows.iter().map(|row| row.case.len));
    lengths.sort_unstable();
    let lines = ciphers.into_iter().flatten().collect();
    Table { kind: rows[0].kind, title: title(rows[0]), lengths, lines }
}

fn title(Row { kind, case, .. }: &Row) -> String {
    let verb = if case.direction == Direction::Encrypt { "encrypting" } else { "decrypting" };
    let mut title = match kind {
        Kind::Aead => format!("Authenticated ciphers, {verb}"),
        Kind::Digest => "Hashes and MACs".into(),
        Kind::Primitive => format!("Block ciphers and permutations, {verb}"),
        Kind::Mask => "Masks".into(),
    };
    if case.ad_len > 0 {
        title += &format!(", with {} of associated data", length(case.ad_len));
    }
    if case.key_setup {
        title += ", with key setup";
    }
    if case.offset > 0 {
        title += &format!(", at offset {}", case.offset);
    }
    title
}
