//! Reads a feedback function. Operators bind as in Rust and C.
//!
//! ```text
//! sum     = masked ("^" masked)*
//! masked  = shifted ("&" number)*
//! shifted = word (("<<" | ">>") number)*
//! word    = "x" number | "rotl" ["("] sum "," number [")"] | "(" sum ")"
//! number  = decimal | "0x" hexadecimal | "?" | "(" number ")"
//! ```

use crate::Shape;
use crate::feedback::{Operation, Steps};
use anyhow::{Error, Result, anyhow};
use std::ops::RangeInclusive;

/// The parser recurses, so the depth needs a bound.
const MAX_NESTING: usize = 64;

/// The steps of `text`. If it `is_pattern`, a `?` stands for every number that is legal there.
pub fn parse(text: &str, shape: Shape, is_pattern: bool) -> Result<Steps<RangeInclusive<u64>>> {
    let mut parser = Parser { text, rest: text.trim_start(), shape, is_pattern, steps: Vec::new() };
    parser.sum(0)?;
    if parser.rest.is_empty() { Ok(parser.steps) } else { Err(parser.expected("^ or the end")) }
}

/// The token at the start of `text`: a name, a number, an operator, or nothing at the end.
fn token(text: &str) -> &str {
    let run = |belongs: fn(char) -> bool| text.find(|c| !belongs(c)).unwrap_or(text.len());
    let len = match text.chars().next() {
        _ if text.starts_with("<<") || text.starts_with(">>") => 2,
        Some('0'..='9') => run(char::is_alphanumeric),
        Some(first) => run(char::is_alphabetic).max(first.len_utf8()),
        None => 0,
    };
    &text[..len]
}

struct Parser<'a> {
    text: &'a str,
    /// What is left of it, from the next token on.
    rest: &'a str,
    shape: Shape,
    is_pattern: bool,
    steps: Steps<RangeInclusive<u64>>,
}

impl Parser<'_> {
    fn sum(&mut self, nesting: usize) -> Result<()> {
        self.masked(nesting)?;
        while self.take("^") {
            self.masked(nesting)?;
            self.steps.push((Operation::Xor, 0..=0));
        }
        Ok(())
    }

    fn masked(&mut self, nesting: usize) -> Result<()> {
        self.shifted(nesting)?;
        while self.take("&") {
            self.number(Operation::And, 1..=self.shape.ones())?;
        }
        Ok(())
    }

    fn shifted(&mut self, nesting: usize) -> Result<()> {
        self.word(nesting)?;
        let shifts = [("<<", Operation::Shl), (">>", Operation::Shr)];
        while let Some(&(_, shift)) = shifts.iter().find(|(mark, _)| self.take(mark)) {
            self.number(shift, 1..=self.shape.word_bits - 1)?;
        }
        Ok(())
    }

    fn word(&mut self, nesting: usize) -> Result<()> {
        if self.take("x") {
            return self.number(Operation::Word, 0..=self.shape.words - 1);
        } else if nesting == MAX_NESTING {
            return Err(self.error(&format!("parentheses nest at most {MAX_NESTING} deep")));
        }
        let (rotates, is_enclosed) = (self.take("rotl"), self.take("("));
        if !rotates && !is_enclosed {
            return Err(self.expected("x0, x1, .., rotl or ("));
        }
        self.sum(nesting + 1)?;
        if rotates {
            self.expect(",")?;
            self.number(Operation::Rotl, 0..=self.shape.word_bits - 1)?;
        }
        if is_enclosed { self.expect(")") } else { Ok(()) }
    }

    /// Reads the number of an `operation`, and adds that step.
    fn number(&mut self, operation: Operation, legal: RangeInclusive<u64>) -> Result<()> {
        let parentheses = (0..).take_while(|_: &usize| self.take("(")).count();
        let text = token(self.rest);
        let number =
            text.strip_prefix("0x").map_or(text.parse(), |hex| u64::from_str_radix(hex, 16));
        let range = match number {
            _ if text == "?" && self.is_pattern => legal,
            _ if text == "?" => return Err(self.error("a ? belongs in a pattern for `find`")),
            Ok(number) if legal.contains(&number) => number..=number,
            _ => {
                return Err(self.expected(&format!(
                    "a number from {} to {}",
                    legal.start(),
                    legal.end()
                )));
            }
        };
        self.take(text);
        self.steps.push((operation, range));
        (0..parentheses).try_for_each(|_| self.expect(")"))
    }

    /// Moves past the next token if it is `wanted`.
    fn take(&mut self, wanted: &str) -> bool {
        let is_next = token(self.rest) == wanted;
        if is_next {
            self.rest = self.rest[wanted.len()..].trim_start();
        }
        is_next
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        if self.take(wanted) { Ok(()) } else { Err(self.expected(wanted)) }
    }

    fn expected(&self, what: &str) -> Error {
        let found =
            if self.rest.is_empty() { "the end".into() } else { format!("{:?}", token(self.rest)) };
        self.error(&format!("expected {what}, found {found}"))
    }

    fn error(&self, message: &str) -> Error {
        let before = &self.text[..self.text.len() - self.rest.len()];
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
        anyhow!("line {}, column {column}: {message}", before.split('\n').count())
    }
}
