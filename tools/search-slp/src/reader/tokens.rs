//! Cuts a text into words, marks and bracketed groups, and drops its comments.

use anyhow::{Error, Result, anyhow};
use std::fmt::Display;

/// The parser recurses into groups, so their depth needs a bound.
const MAX_NESTING: usize = 32;
/// How comments start and end. The first that fits is taken.
const COMMENTS: [[&str; 2]; 6] =
    [["/*", "*/"], ["(*", "*)"], ["%{\n", "%}"], ["#", "\n"], ["//", "\n"], ["%", "\n"]];
/// Taken for a comment, one of these would drop its row without a word.
const SPREADSHEET_ERRORS: [&str; 9] =
    ["#CALC!", "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];
/// So would Mathematica's postfix operations be lost.
const POSTFIX_OPERATIONS: [&str; 3] = ["Inverse", "Reverse", "Transpose"];

/// A word such as `0110`, `1.0` or `np.array`, a mark such as a comma or a line end, or a group.
#[derive(Default)]
pub struct Token<'a> {
    /// For a group, its opening bracket.
    pub text: &'a str,
    /// For a group, what stands between its brackets.
    pub inner: Vec<Token<'a>>,
    /// Whether a space, a quote or a comment parts it from the token before.
    pub is_spaced: bool,
    line: usize,
    column: usize,
}

impl Token<'_> {
    pub fn is_group(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_in_word)
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_') && self.bit().is_none()
    }

    /// Whether it holds nothing, and only stands between cells or rows.
    pub fn is_separator(&self) -> bool {
        matches!(self.text, "," | ";" | "|" | "\t" | "\n")
    }

    /// Whether it is several cells that touch, as in `0110`.
    pub fn is_run(&self) -> bool {
        self.text.len() > 1 && self.text.bytes().all(|digit| matches!(digit, b'0' | b'1'))
    }

    /// The value of one cell, such as `1`, `0.0e+00` or `TRUE`.
    pub fn bit(&self) -> Option<bool> {
        match self.text.parse::<f64>() {
            Ok(number @ (0.0 | 1.0)) => Some(number == 1.0),
            _ => self.text.to_ascii_lowercase().parse().ok(),
        }
    }

    /// Its start, fit to be shown on a terminal.
    pub fn quoted(&self) -> String {
        format!("{:?}", self.text.chars().take(20).collect::<String>())
    }

    pub fn error(&self, message: impl Display) -> Error {
        anyhow!("line {}, column {}: {message}", self.line, self.column)
    }
}

/// All but the separators.
pub fn cells<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a Token<'a>> {
    tokens.iter().filter(|token| !token.is_separator())
}

pub fn is_filled(tokens: &[Token<'_>]) -> bool {
    cells(tokens).next().is_some()
}

/// Whether `tokens` hold more than one bit.
pub fn is_several(tokens: &[Token<'_>]) -> bool {
    cells(tokens).nth(1).is_some() || cells(tokens).any(Token::is_run)
}

/// The value of `tokens`, if they are one whole number.
pub fn number(tokens: &[Token<'_>]) -> Option<usize> {
    let mut filled = cells(tokens);
    filled.next().filter(|_| filled.next().is_none())?.text.parse().ok()
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_.+-".contains(c)
}

/// Quotes count as spaces: `"1"` and `'0110'` mean what they would without them. The last two are
/// a byte order mark in joined files, and the end-of-file mark of DOS.
fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\t' && c != '\n' || "\"'\u{feff}\u{1a}".contains(c)
}

/// The tokens of a text whose lines end with `\n`. Tabs are kept only outside brackets.
pub fn tokens(text: &str) -> Result<Vec<Token<'_>>> {
    Scanner { rest: text, line: 1, column: 1, last: "\n", in_quotes: false }.group(None, 0)
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
    column: usize,
    /// The text of the last token.
    last: &'a str,
    /// Whether this line has had an odd number of `'`.
    in_quotes: bool,
}

impl<'a> Scanner<'a> {
    /// The tokens up to the bracket that closes `open`, or up to the end.
    fn group(&mut self, open: Option<&Token<'_>>, nesting: usize) -> Result<Vec<Token<'a>>> {
        let mut tokens = Vec::new();
        while let Some(mut token) = self.token()? {
            match (open.map_or("", |open| open.text), token.text) {
                ("(", ")") | ("[", "]") | ("{", "}") => return Ok(tokens),
                (_, ")" | "]" | "}") => return Err(token.error("a bracket closes nothing")),
                (_, "\t") if open.is_some() => continue,
                _ if token.is_group() && nesting == MAX_NESTING => {
                    return Err(token.error(format!("brackets nest at most {MAX_NESTING} deep")));
                }
                _ if token.is_group() => token.inner = self.group(Some(&token), nesting + 1)?,
                _ => {}
            }
            tokens.push(token);
        }
        open.map_or(Ok(tokens), |open| Err(open.error("this bracket is still open at the end")))
    }

    fn token(&mut self) -> Result<Option<Token<'a>>> {
        let before = self.rest.len();
        while let Some(len) = self.blank()? {
            self.take(len);
        }
        let Some(first) = self.rest.chars().next() else { return Ok(None) };
        let len = match self.rest.find(|c| !is_in_word(c)).unwrap_or(self.rest.len()) {
            0 if self.rest.starts_with(">>>") => 3,
            0 => first.len_utf8(),
            word => word,
        };
        let token = Token { is_spaced: self.rest.len() < before, ..self.here(len) };
        if first.is_control() && !token.is_separator() {
            return Err(token.error(format!("{} is a control character", token.quoted())));
        }
        self.last = token.text;
        self.take(len);
        Ok(Some(token))
    }

    /// The length of the space or the comment that comes next, if one does.
    fn blank(&mut self) -> Result<Option<usize>> {
        let rest = self.rest;
        if let Some(error) = SPREADSHEET_ERRORS.iter().find(|error| rest.starts_with(**error)) {
            return Err(self.here(0).error(format!("{error} is a spreadsheet's error, not a bit")));
        }
        if let Some([start, end]) = COMMENTS.iter().find(|[start, _]| rest.starts_with(start)) {
            let body = &rest[start.len()..];
            let len = match body.find(end) {
                found if *end == "\n" => found.unwrap_or(body.len()),
                Some(len) => len + end.len(),
                None => return Err(self.here(0).error(format!("this comment lacks its {end}"))),
            };
            let words = body[..len].trim().trim_end_matches(';');
            let is_code = self.last == "}" && *start == "//" && POSTFIX_OPERATIONS.contains(&words);
            return Ok((!is_code).then_some(start.len() + len));
        }
        // MATLAB continues a line with dots. On a line of their own, NumPy has left out rows.
        let after_dots = rest.strip_prefix("...").map(|after| after.trim_start_matches(' '));
        if let Some(next) = after_dots.and_then(|after| after.strip_prefix('\n')) {
            return Ok((self.last != "\n").then_some(rest.len() - next.len()));
        }
        if rest.starts_with('\'') {
            // After a bracket, and with no quote to close, it is MATLAB's transpose.
            if matches!(self.last, ")" | "]" | "}") && !self.in_quotes {
                return Ok(None);
            }
            self.in_quotes = !self.in_quotes;
        }
        Ok(rest.chars().next().filter(|&c| is_space(c)).map(char::len_utf8))
    }

    fn here(&self, len: usize) -> Token<'a> {
        Token { text: &self.rest[..len], line: self.line, column: self.column, ..Token::default() }
    }

    fn take(&mut self, len: usize) {
        for c in self.rest[..len].chars() {
            self.column += 1;
            if c == '\n' {
                (self.line, self.column, self.in_quotes) = (self.line + 1, 1, false);
            }
        }
        self.rest = &self.rest[len..];
    }
}
