//! A matrix without brackets: a row on each line, as in plain files and spreadsheets.

use super::rows::{Row, gaps, shape};
use super::tokens::{Token, cells, is_filled, is_several, number};
use anyhow::Result;

type Line<'a> = &'a [Token<'a>];

pub fn read<'a>(body: Line<'a>, label: Line<'a>) -> Result<Vec<Row<'a>>> {
    let lines = || body.split(|token| token.text == "\n");
    // `n = 10` must not pass for a row.
    if let (Some(mark), Some(rest)) = (label.last(), lines().next())
        && is_filled(rest)
    {
        return Err(mark.error("expected a matrix in brackets; start any other line with #"));
    }
    let lines: Vec<_> = lines().filter(|line| is_filled(line)).collect();
    let (stated, lines) = split_header(&lines)?;
    refuse_decimal_commas(lines)?;
    let parts = match lines {
        [line] if semicolon_between_groups(line).is_some() => {
            line.split(|token| token.text == ";").filter(|part| is_filled(part)).collect()
        }
        _ => lines.to_vec(),
    };
    let rows = Row::read_all(parts.iter().copied())?;
    if let Some(mark) = parts.iter().find_map(|row| semicolon_between_groups(row)) {
        let fix = "put the rows in brackets, or use one separator throughout";
        return Err(mark.error(format!("this semicolon could end a row or a cell; {fix}")));
    }
    refuse_empty_cells(&parts)?;
    match stated {
        Some((size, at)) => shape(rows, size.map(Some), at),
        None => Ok(rows),
    }
}

type Size<'a> = ([usize; 2], &'a Token<'a>);

/// Benchmark files start with the numbers of rows and columns, and before that may count matrices.
fn split_header<'a, 'b>(lines: &'b [Line<'a>]) -> Result<(Option<Size<'a>>, &'b [Line<'a>])> {
    let count = lines.first().and_then(|line| number(line));
    let [header, rest @ ..] = &lines[usize::from(count.is_some())..] else {
        return Ok((None, lines));
    };
    let [first, second] = cells(header).collect::<Vec<_>>()[..] else { return Ok((None, lines)) };
    let (Ok(height), Ok(width)) = (first.text.parse(), second.text.parse()) else {
        return Ok((None, lines));
    };
    // `10 11` could be a row too, but then no row of 11 bits would follow it.
    let length = |line: Line<'a>| Some(Row::read(line).ok()??.bits.len());
    if length(header).is_some() && rest.first().and_then(|line| length(line)) != Some(width) {
        return Ok((None, lines));
    }
    match count {
        None | Some(1) => Ok((Some(([height, width], first)), rest)),
        Some(count) => {
            Err(lines[0][0].error(format!("this counts {count} matrices; keep only one")))
        }
    }
}

/// A semicolon between parts of a line that are not all single cells, as in `1 1; 0 1`.
fn semicolon_between_groups<'a>(line: Line<'a>) -> Option<&'a Token<'a>> {
    let parts = || line.split(|token| token.text == ";").filter(|part| is_filled(part));
    line.iter()
        .find(|token| token.text == ";")
        .filter(|_| parts().count() > 1 && parts().any(is_several))
}

/// `1,0;0,0` is two cells where a comma is the decimal point, and four elsewhere.
fn refuse_decimal_commas(lines: &[Line<'_>]) -> Result<()> {
    let mut doubt = None;
    for line in lines {
        let touch = |a: &Token<'_>, b: &Token<'_>| {
            !b.is_spaced && [a, b].iter().all(|token| token.is_word() || token.text == ",")
        };
        let numbers: Vec<_> = line.chunk_by(touch).filter(|piece| is_filled(piece)).collect();
        for piece in &numbers {
            match piece {
                [_] => {}
                [_, comma, fraction] if fraction.text.parse() == Ok(0.0) => {
                    doubt = doubt.or((numbers.len() > 1).then_some(comma));
                }
                _ => return Ok(()),
            }
        }
    }
    let message = "this could be a decimal comma or a separator; write the cells as whole numbers";
    doubt.map_or(Ok(()), |comma| Err(comma.error(message)))
}

/// An empty cell is only a margin if its whole column is empty, in a table that writes its zeros.
fn refuse_empty_cells(rows: &[Line<'_>]) -> Result<()> {
    // Tabs only indent and align a table whose cells are parted in some other way.
    let marks = [",", ";", "|"];
    let is_tabbed = rows.iter().all(|row| {
        !row.iter().any(|token| marks.contains(&token.text))
            && !row.split(|token| token.text == "\t").any(is_several)
    });
    let gaps_of = |row| gaps(row, if is_tabbed { &["\t"] } else { &marks });
    let is_zero = |cell: &Token<'_>| cell.bit() == Some(false) || cell.is_run();
    let has_zeros = rows.iter().any(|row| cells(row).any(is_zero));
    let margins = rows.first().filter(|_| has_zeros).map_or(Vec::new(), |row| gaps_of(row));
    for gaps in rows.iter().map(|row| gaps_of(row)) {
        let shared = gaps.iter().zip(&margins).take_while(|(a, b)| a.0 == b.0).count();
        let strays = gaps.get(shared).into_iter().chain(margins.get(shared));
        if let Some((_, mark)) = strays.min_by_key(|gap| gap.0) {
            return Err(mark.error("this cell is empty; write a 0 in it"));
        }
    }
    Ok(())
}
