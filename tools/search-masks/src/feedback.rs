//! Feedback functions, and patterns that stand for many of them.

use crate::Polynomial;
use anyhow::{Context, Result, bail, ensure};
use std::collections::VecDeque;
use std::fmt;
use std::ops::RangeInclusive;

/// The size of a state.
#[derive(Clone, Copy)]
pub struct Shape {
    word_bits: u64,
    words: u64,
}

impl Shape {
    /// The most bits in a state.
    pub const MAX_BITS: u64 = 4096;

    /// A state of `words` words.
    pub fn new(word_bits: u64, words: u64) -> Result<Self> {
        ensure!(matches!(word_bits, 8 | 16 | 32 | 64), "a word has 8, 16, 32 or 64 bits");
        let most = Self::MAX_BITS / word_bits;
        ensure!((1..=most).contains(&words), "a state has 1 to {most} words of {word_bits} bits");
        Ok(Self { word_bits, words })
    }

    /// The size in bits.
    pub fn bits(self) -> usize {
        (self.word_bits * self.words) as usize
    }

    fn ones(self) -> u64 {
        u64::MAX >> (64 - self.word_bits)
    }
}

#[derive(Clone, Copy)]
enum Operation {
    Keep,
    Rotl,
    Shl,
    Shr,
    And,
}

/// An operation on one word. `N` is a number, or a range of them.
#[derive(Clone)]
struct Term<N> {
    operation: Operation,
    word: N,
    operand: N,
}

/// The function that gives an LFSR's next word: an XOR of terms.
pub struct Feedback {
    shape: Shape,
    terms: Vec<Term<u64>>,
}

impl Feedback {
    /// Reads a function such as `rotl(x0, 5) ^ x1 ^ (x1 << 13)`.
    pub fn parse(text: &str, shape: Shape) -> Result<Self> {
        ensure!(!text.contains('?'), "a ? belongs in a pattern for `find`");
        Ok(Pattern::parse(text, shape)?.nth(0))
    }

    fn apply(&self, state: &VecDeque<u64>) -> u64 {
        let terms = self.terms.iter().map(|&Term { operation, word, operand }| {
            let x = state[word as usize];
            match operation {
                Operation::Keep => x,
                Operation::Rotl => {
                    x << operand | x.unbounded_shr((self.shape.word_bits - operand) as u32)
                }
                Operation::Shl => x << operand,
                Operation::Shr => x >> operand,
                Operation::And => x & operand,
            }
        });
        terms.fold(0, |sum, term| sum ^ term) & self.shape.ones()
    }

    /// The minimal polynomial of one output bit. If its degree is the state's size, it is the
    /// LFSR's too. If not, the LFSR's is reducible.
    pub fn polynomial(&self) -> Polynomial {
        let mut state: VecDeque<_> = (0..self.shape.words).map(|i| u64::from(i == 0)).collect();
        let step = |_| {
            state.push_back(self.apply(&state));
            state.pop_front().is_some_and(|word| word & 1 == 1)
        };
        Polynomial::of_sequence(&(0..2 * self.shape.bits()).map(step).collect::<Vec<_>>())
    }
}

impl fmt::Display for Feedback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.terms.iter().map(|Term { operation, word, operand }| match operation {
            Operation::Keep => format!("x{word}"),
            Operation::Rotl => format!("rotl(x{word}, {operand})"),
            Operation::Shl => format!("(x{word} << {operand})"),
            Operation::Shr => format!("(x{word} >> {operand})"),
            Operation::And => format!("(x{word} & {operand:#x})"),
        });
        f.write_str(&terms.collect::<Vec<_>>().join(" ^ "))
    }
}

/// A feedback function in which `?` stands for any word, count or constant.
pub struct Pattern {
    shape: Shape,
    terms: Vec<Term<RangeInclusive<u64>>>,
    count: u128,
}

impl Pattern {
    /// The patterns to try by default, cheapest first. The rotation keeps a step invertible.
    pub const CHEAPEST: [&str; 6] = [
        "rotl(x0, ?) ^ (x? << ?)",
        "rotl(x0, ?) ^ (x? >> ?)",
        "rotl(x0, ?) ^ x? ^ (x? << ?)",
        "rotl(x0, ?) ^ x? ^ (x? >> ?)",
        "rotl(x0, ?) ^ (x? >> ?) ^ (x? << ?)",
        "rotl(x0, ?) ^ x? ^ (x? & ?)",
    ];

    /// Reads a pattern such as `rotl(x0, ?) ^ (x? << ?)`.
    pub fn parse(text: &str, shape: Shape) -> Result<Self> {
        let term =
            |text: &str| parse_term(text, shape).with_context(|| format!("term {:?}", text.trim()));
        let terms = text.split('^').map(term).collect::<Result<Vec<_>>>()?;
        let count = terms.iter().try_fold(1_u128, |count, term| {
            count.checked_mul(size(&term.word) * size(&term.operand))
        });
        Ok(Self { shape, count: count.context("the pattern has too many ?")?, terms })
    }

    /// How many functions fit the pattern.
    pub fn count(&self) -> u128 {
        self.count
    }

    /// Each of them once, in an order that depends on `seed`.
    pub fn candidates(&self, seed: u64) -> impl Iterator<Item = Feedback> {
        // Every prime in `count` is at most the number of words, or divides 2^64 - 1, so a stride
        // of this prime meets every index.
        const STRIDE: u128 = (1 << 61) - 1;
        let (count, stride) = (self.count, STRIDE % self.count);
        let start = fastrand::Rng::with_seed(seed).u128(..count);
        let next =
            move |&at: &u128| Some(at.checked_sub(count - stride).unwrap_or_else(|| at + stride));
        (0..count).zip(std::iter::successors(Some(start), next)).map(|(_, index)| self.nth(index))
    }

    fn nth(&self, mut index: u128) -> Feedback {
        let mut pick = |range: &RangeInclusive<u64>| {
            let digit = index % size(range);
            index /= size(range);
            range.start() + digit as u64
        };
        let terms = self.terms.iter().map(|term| Term {
            operation: term.operation,
            word: pick(&term.word),
            operand: pick(&term.operand),
        });
        Feedback { shape: self.shape, terms: terms.collect() }
    }
}

fn size(range: &RangeInclusive<u64>) -> u128 {
    u128::from(range.end() - range.start()) + 1
}

fn parse_term(text: &str, shape: Shape) -> Result<Term<RangeInclusive<u64>>> {
    let text = text.replace(|c: char| c.is_whitespace() || c == '(' || c == ')', "");
    let (operation, (word, operand), legal) =
        if let Some(parts) = text.strip_prefix("rotl").and_then(|rest| rest.split_once(',')) {
            (Operation::Rotl, parts, 0..=shape.word_bits - 1)
        } else if let Some(parts) = text.split_once("<<") {
            (Operation::Shl, parts, 1..=shape.word_bits - 1)
        } else if let Some(parts) = text.split_once(">>") {
            (Operation::Shr, parts, 1..=shape.word_bits - 1)
        } else if let Some(parts) = text.split_once('&') {
            (Operation::And, parts, 1..=shape.ones())
        } else {
            (Operation::Keep, (&text[..], "0"), 0..=0)
        };
    let Some(word) = word.strip_prefix('x') else {
        bail!("expected one of x1, rotl(x1, 5), x1 << 5, x1 >> 5 and x1 & 0xff");
    };
    Ok(Term {
        operation,
        word: choice(word, 0..=shape.words - 1)?,
        operand: choice(operand, legal)?,
    })
}

/// One `legal` number, or for `?` all of them.
fn choice(text: &str, legal: RangeInclusive<u64>) -> Result<RangeInclusive<u64>> {
    let number = text.strip_prefix("0x").map_or(text.parse(), |hex| u64::from_str_radix(hex, 16));
    match number {
        _ if text == "?" => Ok(legal),
        Ok(number) if legal.contains(&number) => Ok(number..=number),
        _ => bail!("{text:?} is not a number from {} to {}", legal.start(), legal.end()),
    }
}
