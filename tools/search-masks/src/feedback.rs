//! Feedback functions, and patterns that stand for many of them.

use crate::Polynomial;
use crate::parser::parse;
use anyhow::{Context, Result, ensure};
use std::collections::VecDeque;
use std::fmt;
use std::ops::RangeInclusive;

/// The size of a state.
#[derive(Clone, Copy)]
pub struct Shape {
    pub(crate) word_bits: u64,
    pub(crate) words: u64,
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

    pub(crate) fn ones(self) -> u64 {
        u64::MAX >> (64 - self.word_bits)
    }
}

/// What a step does to a stack of words.
#[derive(Clone, Copy)]
pub enum Operation {
    /// Pushes a word of the state.
    Word,
    /// Replaces the top two by their XOR.
    Xor,
    // These change the top word.
    Rotl,
    Shl,
    Shr,
    And,
}

/// A function is its operations in postfix order, each with a number `N`, or a range of them.
pub type Steps<N> = Vec<(Operation, N)>;

/// The linear function that gives an LFSR's next word.
pub struct Feedback {
    shape: Shape,
    steps: Steps<u64>,
}

impl Feedback {
    /// Reads a function such as `rotl(x0, 5) ^ x1 ^ (x1 << 13)`.
    pub fn parse(text: &str, shape: Shape) -> Result<Self> {
        let steps = parse(text, shape, false)?.into_iter();
        Ok(Self { shape, steps: steps.map(|(operation, n)| (operation, *n.start())).collect() })
    }

    /// `stack` is only room to work in.
    fn apply(&self, state: &VecDeque<u64>, stack: &mut Vec<u64>) -> u64 {
        stack.clear();
        self.steps.iter().fold(0, |top, &(operation, n)| {
            let next = match operation {
                Operation::Word => {
                    stack.push(top);
                    state[n as usize]
                }
                Operation::Xor => top ^ stack.pop().unwrap_or_default(),
                Operation::Rotl => top << n | top.unbounded_shr((self.shape.word_bits - n) as u32),
                Operation::Shl => top << n,
                Operation::Shr => top >> n,
                Operation::And => top & n,
            };
            next & self.shape.ones()
        })
    }

    /// The minimal polynomial of one output bit. If its degree is the state's size, it is the
    /// LFSR's too. If not, the LFSR's is reducible.
    pub fn polynomial(&self) -> Polynomial {
        let mut state: VecDeque<_> = (0..self.shape.words).map(|i| u64::from(i == 0)).collect();
        let mut stack = Vec::new();
        let step = |_| {
            state.push_back(self.apply(&state, &mut stack));
            state.pop_front().is_some_and(|word| word & 1 == 1)
        };
        Polynomial::of_sequence(&(0..2 * self.shape.bits()).map(step).collect::<Vec<_>>())
    }
}

impl fmt::Display for Feedback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Each entry is the terms of a sum.
        let mut stack: Vec<Vec<String>> = Vec::new();
        for &(operation, n) in &self.steps {
            if let Operation::Word = operation {
                stack.push(vec![format!("x{n}")]);
                continue;
            }
            let top = stack.pop().unwrap_or_default();
            let sum = top.join(" ^ ");
            let operand = if top.len() > 1 { format!("({sum})") } else { sum.clone() };
            let terms = match operation {
                Operation::Rotl => vec![format!("rotl({sum}, {n})")],
                Operation::Shl => vec![format!("({operand} << {n})")],
                Operation::Shr => vec![format!("({operand} >> {n})")],
                Operation::And => vec![format!("({operand} & {n:#x})")],
                _ => [stack.pop().unwrap_or_default(), top].concat(),
            };
            stack.push(terms);
        }
        f.write_str(&stack.concat().join(" ^ "))
    }
}

/// A feedback function in which `?` stands for any word, count or constant.
pub struct Pattern {
    shape: Shape,
    steps: Steps<RangeInclusive<u64>>,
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
        let steps = parse(text, shape, true)?;
        let count = steps.iter().try_fold(1_u128, |count, (_, n)| count.checked_mul(size(n)));
        Ok(Self { shape, count: count.context("the pattern has too many ?")?, steps })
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
        let steps = self.steps.iter().map(|(operation, range)| (*operation, pick(range)));
        Feedback { shape: self.shape, steps: steps.collect() }
    }
}

fn size(range: &RangeInclusive<u64>) -> u128 {
    u128::from(range.end() - range.start()) + 1
}
