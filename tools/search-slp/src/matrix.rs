//! A matrix of bits, and its text.

use anyhow::{Context, Result, bail, ensure};

/// Bit j of a row is column j.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    pub(crate) rows: Vec<u64>,
    pub(crate) columns: usize,
}

impl Matrix {
    /// The most columns.
    pub const MAX_COLUMNS: usize = 64;
    /// The most rows.
    pub const MAX_ROWS: usize = 256;

    /// Reads rows of 0s and 1s, in UTF-8 or UTF-16. The README lists the forms.
    pub fn parse(file: &[u8]) -> Result<Self> {
        let mut reader = Reader::default();
        for (line, number) in decode(file).replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            reader.line(line).with_context(|| format!("line {number}"))?;
        }
        ensure!(reader.depth == 0, "a bracket is still open at the end of the file");
        let columns = reader.columns.context("found no rows of 0s and 1s")?;
        Ok(Self { rows: reader.rows, columns })
    }

    /// The different rows that need a gate.
    pub(crate) fn targets(&self) -> Vec<u64> {
        let mut targets: Vec<_> =
            self.rows.iter().copied().filter(|row| row.count_ones() > 1).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = u64> + use<> {
        (0..self.columns).map(|j| 1 << j)
    }

    /// The transpose, if it has few enough columns.
    pub(crate) fn transposed(&self) -> Option<Self> {
        let column = |j| self.rows.iter().rev().fold(0, |column, row| column << 1 | row >> j & 1);
        (self.rows.len() <= Self::MAX_COLUMNS).then(|| Self {
            rows: (0..self.columns).map(column).collect(),
            columns: self.rows.len(),
        })
    }
}

fn decode(file: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = file.as_chunks().0.iter().map(|&bytes| unit(bytes)).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match file {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(file).into_owned(),
    };
    // A byte order mark, and the end-of-file mark of DOS.
    text.replace(['\u{feff}', '\u{1a}'], "")
}

#[derive(Default)]
struct Reader {
    rows: Vec<u64>,
    columns: Option<usize>,
    /// The row so far.
    bits: Vec<bool>,
    /// How many brackets are open.
    depth: usize,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<()> {
        // Taken for a comment, one of these would drop its row without a word.
        let errors = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
        if let Some(error) = errors.iter().find(|error| line.contains(**error)) {
            bail!("{error} is a spreadsheet's error, not a 0 or a 1");
        }
        let line = ["#", "//", "%"].iter().fold(line, |line, comment| {
            line.split_once(comment).map_or(line, |(before, _)| before)
        });
        // As in `M = [` or `array([`.
        let name = line.find(['[', '{']).map_or("", |bracket| &line[..bracket]);
        let line = if name.contains(['=', '(']) { &line[name.len()..] } else { line };
        // In `1;0;1` a semicolon ends a cell, but in `[1 0; 0 1]` a row.
        let has_cells = self.depth == 0
            && !line.contains(['[', '{'])
            && line
                .split(';')
                .all(|cell| cell.matches(['0', '1']).count() <= 1 || cell.contains('.'));

        let is_separator = |c: char| c.is_whitespace() || ",;|\"'[]{}()".contains(c);
        for piece in line.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator);
            self.word(word)?;
            match &piece[word.len()..] {
                "[" | "{" => self.depth += 1,
                "]" | "}" => {
                    self.depth = self.depth.checked_sub(1).context("a bracket closes nothing")?;
                    self.end_row()?;
                }
                ")" => self.end_row()?,
                ";" if !has_cells => self.end_row()?,
                _ => {}
            }
        }
        // A row in brackets of its own may go on in the next line.
        if self.depth < 2 { self.end_row() } else { Ok(()) }
    }

    fn word(&mut self, word: &str) -> Result<()> {
        match word.parse::<f64>() {
            _ if word.bytes().all(|digit| digit == b'0' || digit == b'1') => {
                self.bits.extend(word.bytes().map(|digit| digit == b'1'));
            }
            Ok(number @ (0.0 | 1.0)) => self.bits.push(number == 1.0),
            _ => {
                let start: String = word.chars().take(20).collect();
                bail!("{start:?} is not made of 0s and 1s; start a title or a header with #");
            }
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        let (bits, most_columns, most_rows) =
            (std::mem::take(&mut self.bits), Matrix::MAX_COLUMNS, Matrix::MAX_ROWS);
        if bits.is_empty() {
            return Ok(());
        }
        let (len, columns) = (bits.len(), *self.columns.get_or_insert(bits.len()));
        ensure!(len == columns, "this row has {len} columns, but the first has {columns}");
        ensure!(len <= most_columns, "this row has {len} columns; the limit is {most_columns}");
        ensure!(self.rows.len() < most_rows, "too many rows; the limit is {most_rows}");
        self.rows.push(bits.iter().rev().fold(0, |row, &bit| row << 1 | u64::from(bit)));
        Ok(())
    }
}
