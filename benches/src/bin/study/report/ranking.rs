//! Sorts the rows into ranked tables, with a column for each length or burst of packets.

use super::{Row, length};
use crate::options::distinct;
use aeadkit_benches::{Batch, Direction, Kind};

/// The columns of a table of packets.
const BURSTS: [(Batch, &str); 6] = [
    (Batch::Short, "Short"),
    (Batch::Keys, "Many keys"),
    (Batch::Internet, "Mixed"),
    (Batch::RaggedShort, "1-64 B"),
    (Batch::RaggedMedium, "65-256 B"),
    (Batch::RaggedLong, "257-1500 B"),
];

/// The rows of one kind of function, direction and length of associated data.
pub struct Table<'a> {
    pub kind: Kind,
    pub title: String,
    /// Empty in a table of packets.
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
    /// The row that decides the rank: the Internet mix among packets, or else the one with the most bytes.
    pub fn deciding_row(&self) -> &'a Row {
        let weight = |row: &&&Row| (row.case.batch == Batch::Internet, row.bytes);
        self.rows.iter().max_by_key(weight).expect("a line has a row")
    }

    pub fn code(&self) -> String {
        let Row { code, case, is_loop, .. } = self.deciding_row();
        let mut text = code.to_string();
        if case.batch != Batch::One && !case.batch.is_packets() {
            text += &format!(", {} batch", case.batch.name());
        }
        if *is_loop { text + ", loop" } else { text }
    }
}

impl Table<'_> {
    pub fn unit(&self) -> &'static str {
        if self.kind == Kind::Mask { "Cycles per step" } else { "Cycles per byte" }
    }

    pub fn heading(&self, len: usize) -> String {
        if self.kind == Kind::Mask { format!("{len} steps") } else { length(len) }
    }

    /// Each column's heading, and the row that `line` has in it.
    pub fn columns<'a>(&self, line: &Line<'a>) -> Vec<(String, Option<&'a Row>)> {
        let find = |test: &dyn Fn(&Row) -> bool| line.rows.iter().copied().find(|row| test(row));
        if self.lengths.is_empty() {
            return BURSTS
                .map(|(batch, name)| (name.into(), find(&|row| row.case.batch == batch)))
                .into();
        }
        self.lengths
            .iter()
            .map(|&len| (self.heading(len), find(&|row| row.case.len == len)))
            .collect()
    }
}

/// Splits `rows` by `key`, in order of first appearance.
pub fn group<'a, K: PartialEq>(rows: &[&'a Row], key: impl Fn(&'a Row) -> K) -> Vec<Vec<&'a Row>> {
    let with_key = |wanted| rows.iter().copied().filter(|&row| key(row) == wanted).collect();
    distinct(rows.iter().map(|&row| key(row))).into_iter().map(with_key).collect()
}

pub fn tables(rows: &[Row]) -> Vec<Table<'_>> {
    let mut rows: Vec<_> = rows.iter().collect();
    let key = |Row { kind, case, .. }: &Row| {
        let ad_len = (!case.batch.is_packets()).then_some(case.ad_len);
        (*kind, ad_len.is_none(), ad_len, case.direction as u8)
    };
    rows.sort_by_key(|row| key(row));
    let tables = group(&rows, key);
    tables.iter().map(|rows| table(rows)).collect()
}

fn table<'a>(rows: &[&'a Row]) -> Table<'a> {
    let lines = |rows: &Vec<&'a Row>| -> Vec<_> {
        let lines = group(rows, |row| {
            (&row.code, row.is_loop, Some(row.case.batch).filter(|batch| !batch.is_packets()))
        });
        lines.into_iter().map(|rows| Line { rank: None, rows }).collect()
    };
    let mut ciphers: Vec<_> = group(rows, |row| row.cipher).iter().map(lines).collect();
    ciphers.sort_by(|a, b| a[0].deciding_row().median().total_cmp(&b[0].deciding_row().median()));
    for (index, lines) in ciphers.iter_mut().enumerate() {
        lines[0].rank = Some(index + 1);
    }
    let cases = rows.iter().map(|row| row.case).filter(|case| !case.batch.is_packets());
    let mut lengths = distinct(cases.map(|case| case.len));
    lengths.sort_unstable();
    let lines = ciphers.into_iter().flatten().collect();
    Table { kind: rows[0].kind, title: title(rows[0]), lengths, lines }
}

fn title(Row { kind, case, .. }: &Row) -> String {
    let verb = if case.direction == Direction::Encrypt { "encrypting" } else { "decrypting" };
    if case.batch.is_packets() {
        return format!("Bursts of packets, {verb}");
    }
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
