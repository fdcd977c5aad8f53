//! A matrix as programming languages write it: lists in brackets, and calls that make a matrix.

use super::rows::{Row, gaps, shape};
use super::tokens::{Token, is_filled, is_several, number};
use anyhow::{Error, Result};

/// The functions that leave a list as it is, in lower case and without their module.
const CONSTRUCTORS: &str = "array asarray asmatrix bit bitmatrix bool dataframe gf gf2 \
    immutablematrix int int8 kmatrixspace logical mat matrix matrixalgebra matrixform matrixspace \
    rmatrixspace sparse sparsearray tensor uint8 vec vector";
/// The named arguments that change no cell.
const OPTIONS: [&str; 8] =
    ["base_ring", "copy", "device", "dtype", "immutable", "order", "ring", "sparse"];

type Tokens<'a> = &'a [Token<'a>];

pub fn read<'a>(body: Tokens<'a>) -> Result<Vec<Row<'a>>> {
    values(body, None)
}

fn stray(token: &Token<'_>) -> Error {
    let fix = "write out the result of any operation, and start any other line with #";
    token.error(format!("{} is not part of a matrix; {fix}", token.quoted()))
}

/// The rows of the values in a `list`, or in the whole file.
fn values<'a>(tokens: Tokens<'a>, list: Option<&Token<'_>>) -> Result<Vec<Row<'a>>> {
    let mut parts: Vec<_> = tokens.split(|token| token.text == ";").map(split_values).collect();
    parts.retain(|part| !part.is_empty());
    let all = parts.concat();
    let is_row = |value: Tokens<'_>| match list {
        Some(list) => all.len() > 1 || list.text != "(",
        None => all.len() > 1 && value[0].inner.iter().all(|token| token.text != "\n"),
    };
    let blocks =
        all.iter().map(|tokens| value(tokens, is_row(tokens))).collect::<Result<Vec<_>>>()?;
    if list.is_some() && parts.len() > 1 {
        // MATLAB's `[A; B]` stacks matrices.
        if let Some(beside) = parts.iter().find_map(|part| part.get(1)) {
            return Err(beside[0].error("blocks stand side by side; write out each row"));
        }
    } else if all.len() > 1
        && let Some(i) = blocks.iter().position(|rows| rows.len() > 1)
    {
        return Err(all[i.max(1)][0].error("a second matrix; keep only one in the file"));
    }
    let mut rows: Vec<_> = blocks.into_iter().flatten().collect();
    rows.iter_mut().for_each(|row| row.is_flat &= all.len() == 1);
    Ok(rows)
}

/// A value is a list, or a name with the brackets that follow it. Any other token stands alone.
fn split_values<'a>(mut tokens: Tokens<'a>) -> Vec<Tokens<'a>> {
    let mut values = Vec::new();
    while let [first, rest @ ..] = tokens {
        let applies =
            |token: &&Token<'_>| first.is_name() && (token.is_group() || token.text == "!");
        let value;
        (value, tokens) = tokens.split_at(1 + rest.iter().take_while(applies).count());
        values.extend((!first.is_separator()).then_some(value));
    }
    values
}

/// Where a value `is_row`, it may go on in the next line.
fn value<'a>(tokens: Tokens<'a>, is_row: bool) -> Result<Vec<Row<'a>>> {
    match tokens {
        [list] if list.inner.iter().any(Token::is_group) => values(&list.inner, Some(list)),
        [list] if list.is_group() => cells(list, is_row),
        [name, groups @ ..] if !groups.is_empty() => call(name, groups, is_row),
        _ => Err(stray(&tokens[0])),
    }
}

/// The rows of a list that has no lists in it.
fn cells<'a>(list: &'a Token<'a>, is_row: bool) -> Result<Vec<Row<'a>>> {
    // `[1; 0; 1]` is a column, but `(1; 0; 1)` is a row. In several lines or lists it could be either.
    let lines = || list.inner.split(|token| token.text == "\n").filter(|line| is_filled(line));
    let is_column = lines().any(is_several)
        && !list.inner.split(|token| matches!(token.text, ";" | "\n")).any(is_several);
    let ends_row = |token: &Token<'_>| token.text == ";" && !(is_column && list.text == "(");
    if is_column && list.text != "(" && (is_row || lines().count() > 1) {
        return Err(list.error("its semicolons could end rows or cells; part cells with commas"));
    }
    let parts: Vec<_> = list.inner.split(ends_row).collect();
    if let Some((_, mark)) = parts.iter().flat_map(|part| gaps(part, &[",", ";"])).next() {
        return Err(mark.error("this cell is empty; write a 0 in it"));
    }
    // As in `["110", "011"]`.
    let items = || list.inner.split(|token| token.text == ",");
    let is_run = |item: Tokens<'_>| {
        let mut words = item.iter().filter(|token| token.text != "\n");
        words.next().is_none_or(Token::is_run) && words.next().is_none()
    };
    let rows = if is_row {
        Row::read_all(parts)?
    } else if items().all(is_run) {
        Row::read_all(items())?
    } else {
        let mut lines = Row::read_all(lines().flat_map(|line| line.split(ends_row)))?;
        lines.iter_mut().for_each(|line| line.is_flat = parts.len() == 1);
        lines
    };
    if rows.is_empty() { Err(list.error("this list is empty")) } else { Ok(rows) }
}

/// `matrix(GF(2), 2, 3, [..])`, `GF(2)([..])`, `MatrixAlgebra(F, 3) ! [..]` or `Bool[..]`.
fn call<'a>(name: &'a Token<'a>, groups: Tokens<'a>, is_row: bool) -> Result<Vec<Row<'a>>> {
    let function = name.text.rsplit('.').next().unwrap_or_default().to_lowercase();
    if !CONSTRUCTORS.split(' ').any(|known| known == function) {
        return Err(stray(name));
    }
    // A field's own argument is no size.
    let groups = &groups[usize::from(function == "gf" && groups.len() > 1)..];
    let arguments = groups.iter().flat_map(|group| match group.text {
        "(" => group.inner.split(|token| token.text == ",").collect(),
        "!" => Vec::new(),
        _ => vec![std::slice::from_ref(group)],
    });

    let (mut rows, mut sizes, mut has_type) = (None, Vec::new(), false);
    for argument in arguments {
        match &argument.iter().filter(|token| token.text != "\n").collect::<Vec<_>>()[..] {
            [] => {}
            [key, mark, ..] if mark.text == "=" && OPTIONS.contains(&key.text) => {}
            [key, mark, ..] if mark.text == "=" => return Err(stray(key)),
            [first, ..] if first.is_group() || has_list(argument) => {
                let values = split_values(argument);
                if let Some(extra) = values.get(usize::from(rows.is_none())) {
                    return Err(stray(&extra[0]));
                }
                rows = Some(value(values[0], is_row)?);
            }
            // The first other name is the ring or the type.
            [first, ..] if first.is_name() && !has_type => has_type = true,
            _ => sizes.push(number(argument)),
        }
    }
    let rows = rows.ok_or_else(|| name.error("expected a list of bits; start a title with #"))?;
    let size = match sizes[..] {
        [] => return Ok(rows),
        [height, width] => [height, width],
        [size] => one_size(size, &rows, name),
        _ => return Err(name.error("a matrix has only two sizes")),
    };
    shape(rows, size, name)
}

fn has_list(tokens: Tokens<'_>) -> bool {
    tokens.iter().any(|token| matches!(token.text, "[" | "{") || has_list(&token.inner))
}

/// One size counts the rows in Sage, which alone also spells `matrix`, and the columns in Magma.
/// If neither the name, a square nor the lines tell which is meant, the size is unknown.
fn one_size(size: Option<usize>, rows: &[Row<'_>], name: &Token<'_>) -> [Option<usize>; 2] {
    let cells: usize = rows.iter().map(|row| row.bits.len()).sum();
    let is_square = size.and_then(|size| size.checked_mul(size)) == Some(cells);
    match rows {
        _ if name.text == "matrix" || is_square => [size, None],
        [_] if size != Some(1) => [None, None],
        [first, _, ..] if size == Some(first.bits.len()) => [None, size],
        _ => [size, None],
    }
}
