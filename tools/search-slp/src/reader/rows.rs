//! Cells, the rows that they make, and the size of the whole.

use super::tokens::{Token, cells, is_filled, is_several};
use crate::Matrix;
use anyhow::{Context, Result};

pub struct Row<'a> {
    pub start: &'a Token<'a>,
    pub bits: Vec<bool>,
    /// Whether it is only a line of one long list, which a stated size may cut in other places.
    pub is_flat: bool,
    /// Whether it is made of equal runs, as in `1100 0011`, which could be rows themselves.
    is_grouped: bool,
}

impl<'a> Row<'a> {
    /// The row of all the cells in `tokens`, unless there are none.
    pub fn read(tokens: &'a [Token<'a>]) -> Result<Option<Self>> {
        let cells: Vec<_> = cells(tokens).collect();
        // In `1,10,0` the second cell is ten.
        let mut fields = tokens.split(|token| matches!(token.text, "," | ";"));
        let may_touch = !fields.any(|field| is_filled(field) && !is_several(field));
        let mut bits = Vec::new();
        for cell in &cells {
            match cell.bit() {
                _ if cell.is_run() && may_touch => bits.extend(cell.text.chars().map(|c| c == '1')),
                Some(bit) if !cell.is_run() => bits.push(bit),
                _ => {
                    let fix = "write a 0 or a 1, or start a title or a header with #";
                    return Err(cell.error(format!("{} is not a bit; {fix}", cell.quoted())));
                }
            }
        }
        let is_grouped = cells.len() > 1
            && cells.iter().all(|cell| cell.is_run() && cell.text.len() == cells[0].text.len());
        Ok(cells.first().map(|&start| Self { start, bits, is_flat: false, is_grouped }))
    }

    /// The rows of those `parts` that have cells.
    pub fn read_all(parts: impl IntoIterator<Item = &'a [Token<'a>]>) -> Result<Vec<Self>> {
        parts.into_iter().filter_map(|part| Self::read(part).transpose()).collect()
    }
}

/// The empty cells before a row's last bit: how many words precede each, and the mark that ends it.
pub fn gaps<'a>(row: &'a [Token<'a>], marks: &[&str]) -> Vec<(usize, &'a Token<'a>)> {
    let (mut gaps, mut words, mut is_empty) = (Vec::new(), 0, true);
    for token in row {
        if marks.contains(&token.text) {
            // A bar at the start is a frame.
            if is_empty && (words > 0 || token.text != "|") {
                gaps.push((words, token));
            }
            is_empty = true;
        } else if token.is_word() {
            (words, is_empty) = (words + 1, false);
        }
    }
    gaps.retain(|&(before, _)| before < words);
    gaps
}

/// Holds `rows` to the numbers of rows and of columns that the file gives `at` some token. Either
/// may be unknown, as in `m[N][8]`.
pub fn shape<'a>(
    rows: Vec<Row<'a>>,
    size: [Option<usize>; 2],
    at: &'a Token<'a>,
) -> Result<Vec<Row<'a>>> {
    let bits: Vec<_> = rows.iter().flat_map(|row| row.bits.iter().copied()).collect();
    let is_flat = rows.iter().all(|row| row.is_flat);
    let columns = match size {
        [_, Some(columns)] if is_flat => columns,
        [Some(count), None] if is_flat => bits.len() / count.max(1),
        _ if is_flat && rows.len() == 1 => {
            return Err(at.error("the length of a row is unknown; give the size in digits"));
        }
        _ => width(&rows)?,
    };
    let fits = columns > 0
        && bits.len().is_multiple_of(columns)
        && size[0].is_none_or(|count| count == bits.len() / columns)
        && size[1].is_none_or(|count| count == columns);
    if !fits {
        let [height, width] = size.map(|count| count.map_or("?".into(), |count| count.to_string()));
        let found = if is_flat {
            format!("{} cells", bits.len())
        } else {
            format!("{} by {columns}", rows.len())
        };
        return Err(
            at.error(format!("the size is given as {height} by {width}, but found {found}"))
        );
    }
    let row =
        |bits: &[bool]| Row { start: at, bits: bits.into(), is_flat: false, is_grouped: false };
    Ok(bits.chunks(columns).map(row).collect())
}

/// The length that all rows must have.
fn width(rows: &[Row<'_>]) -> Result<usize> {
    let columns = rows.first().context("found no rows of 0s and 1s")?.bits.len();
    match rows.iter().find(|row| row.bits.len() != columns) {
        Some(Row { start, bits, .. }) => Err(start
            .error(format!("this row has {} columns, but the first has {columns}", bits.len()))),
        None => Ok(columns),
    }
}

pub fn into_matrix(rows: &[Row<'_>]) -> Result<Matrix> {
    let (columns, most_columns, most_rows) = (width(rows)?, Matrix::MAX_COLUMNS, Matrix::MAX_ROWS);
    let (at, problem) = match rows {
        [row] if row.is_grouped => {
            (row, "this could be one row or several; put each on a line, or join the bits".into())
        }
        [row, ..] if columns > most_columns => {
            (row, format!("a row has {columns} columns; the limit is {most_columns}"))
        }
        _ if rows.len() > most_rows => {
            (&rows[most_rows], format!("too many rows; the limit is {most_rows}"))
        }
        _ => {
            let mask = |row: &Row<'_>| row.bits.iter().rfold(0, |m, &bit| m << 1 | u64::from(bit));
            return Ok(Matrix { rows: rows.iter().map(mask).collect(), columns });
        }
    };
    Err(at.start.error(problem))
}
