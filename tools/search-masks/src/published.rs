//! The ten LFSRs of Granger, Jovanovic, Mennink and Neves, and what is claimed of them.

use crate::{Factors, Feedback, Logarithms, Period, Polynomial, Shape};
use anyhow::{Context, Result, bail, ensure};
use num_bigint::BigUint;

/// An LFSR of `aeadkit_common::masks`.
pub struct Lfsr {
    /// The name of its type.
    pub name: &'static str,
    /// The bits in a word, and the number of words.
    pub shape: [u64; 2],
    /// Its feedback function.
    pub feedback: &'static str,
    /// Its documentation promises different masks for alpha below 2 to this power.
    pub alpha_bits: u64,
}

/// All ten.
pub const LFSRS: [Lfsr; 10] = [
    Lfsr::new("Lfsr128w8", [8, 16], "rotl(x0, 2) ^ (x3 >> 3) ^ (x4 << 5)", 123),
    Lfsr::new("Lfsr128w32", [32, 4], "rotl(x0, 5) ^ x1 ^ (x1 << 13)", 122),
    Lfsr::new("Lfsr128w64", [64, 2], "rotl(x0, 4) ^ (x0 >> 25) ^ (x1 << 39)", 120),
    Lfsr::new("Lfsr256w64", [64, 4], "rotl(x0, 3) ^ (x3 >> 5)", 76),
    Lfsr::new("Lfsr512w32", [32, 16], "rotl(x0, 5) ^ (x3 >> 7)", 76),
    Lfsr::new("Lfsr512w64", [64, 8], "rotl(x0, 29) ^ (x1 << 9)", 78),
    Lfsr::new("Lfsr800w32", [32, 25], "rotl(x0, 25) ^ x21 ^ (x21 >> 13)", 223),
    Lfsr::new("Lfsr1024w64", [64, 16], "rotl(x0, 53) ^ (x5 << 13)", 1020),
    Lfsr::new("Lfsr1600w32", [32, 50], "rotl(x0, 3) ^ (x23 >> 3)", 280),
    Lfsr::new("Lfsr1600w64", [64, 25], "rotl(x0, 14) ^ (x0 >> 13) ^ (x1 << 51)", 280),
];

impl Lfsr {
    const fn new(
        name: &'static str,
        shape: [u64; 2],
        feedback: &'static str,
        alpha_bits: u64,
    ) -> Self {
        Self { name, shape, feedback, alpha_bits }
    }

    /// Its polynomial, logarithms and gap, as the test vectors record them.
    pub fn record(&self) -> Result<(Polynomial, Logarithms, BigUint)> {
        let mut rows = include_str!("../../../tests/vectors/mem-dlogs.txt").lines();
        let row = rows.find_map(|row| row.strip_prefix(self.name)).context("it has no record")?;
        let [exponents, q, l1, l2, gap] = row.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("its record does not have five fields");
        };
        let exponents = exponents.split(',').map(str::parse).collect::<Result<Vec<_>, _>>()?;
        let logarithms = Logarithms { modulus: q.parse()?, values: [l1.parse()?, l2.parse()?] };
        Ok((Polynomial::from_exponents(exponents), logarithms, gap.parse()?))
    }

    /// Checks the period, the recorded logarithms and the bound on alpha. Returns the logarithms.
    pub fn confirm(&self, factors: &Factors) -> Result<Logarithms> {
        let (shape, (polynomial, logarithms, gap)) =
            (Shape::new(self.shape[0], self.shape[1])?, self.record()?);
        let found = Feedback::parse(self.feedback, shape)?.polynomial();
        ensure!(found == polynomial, "its polynomial is {found}, not the recorded one");
        let period = Period::of(&polynomial, shape.bits(), factors);
        ensure!(period == Period::Full, "{period}");
        ensure!(logarithms.hold_for(&polynomial), "the recorded logarithms are wrong");
        ensure!(logarithms.gap() == gap, "the recorded gap is wrong");
        ensure!(gap.bits() > self.alpha_bits, "the gap is below 2^{}", self.alpha_bits);
        Ok(logarithms)
    }
}
