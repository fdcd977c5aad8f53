//! Reads a matrix from its text.
//!
//! ```text
//! file   = [label] (table | values)
//! label  = a name and the rest of its line, up to "=", ":" or ">>>"      int m[2][3] =
//! table  = [[count] size] lines of cells                                 table.rs
//! values = value, or several that are a row each                         code.rs
//! value  = list | constructor (arguments)* ["!"] [list]
//! list   = values or cells, in brackets of any kind
//! cells  = bits, which touch or stand between separators                 rows.rs
//! ```
//!
//! Whatever else a file holds is refused, and so is a file that has two readings.

mod code;
mod rows;
mod table;
mod tokens;

use crate::Matrix;
use anyhow::Result;
use tokens::{Token, cells, number};

impl Matrix {
    /// Reads a file in UTF-8, or in UTF-16 with a byte order mark. The README lists the forms.
    pub fn parse(file: &[u8]) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(file).0.replace("\r\n", "\n").replace('\r', "\n");
        let tokens = tokens::tokens(&text)?;
        let (label, body) = split_label(&tokens);
        if let Some(mark) = body.iter().find(|token| token.text == "=") {
            let cause = if label.is_empty() { "an assignment" } else { "a second assignment" };
            return Err(mark.error(format!("{cause}; keep only one matrix in the file")));
        }
        let first = cells(body).next();
        let is_code = first.is_some_and(|first| first.is_group() || first.is_name())
            && body.iter().any(Token::is_group);
        let mut rows = if is_code { code::read(body)? } else { table::read(body, label)? };
        // As in C's `int m[2][3] =`.
        if let [.., height, width, _] = label
            && [height.text, width.text] == ["["; 2]
        {
            rows = rows::shape(rows, [&height.inner[..], &width.inner].map(number), height)?;
        }
        rows::into_matrix(&rows)
    }
}

/// The label with the mark that ends it, if there is one, and what follows.
fn split_label<'a>(tokens: &'a [Token<'a>]) -> (&'a [Token<'a>], &'a [Token<'a>]) {
    let start = tokens.iter().take_while(|token| token.is_separator()).count();
    let line = || tokens[start..].iter().take_while(|token| token.text != "\n");
    let end = ["=", ":", ">>>"].iter().find_map(|&end| line().position(|token| token.text == end));
    let is_label = |_: &usize| tokens[start].is_name() || tokens[start].text.starts_with('>');
    tokens.split_at(end.filter(is_label).map_or(0, |end| start + end + 1))
}
