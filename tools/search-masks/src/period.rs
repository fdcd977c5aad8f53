//! Whether an LFSR has the full period, which is whether its polynomial is primitive.

use crate::Polynomial;
use crate::field::{Field, one, x};
use anyhow::{Context, Result, ensure};
use num_bigint::BigUint;
use std::collections::HashMap;
use std::fmt;

/// The prime factors of 2^b - 1, for some values of b.
pub struct Factors(HashMap<usize, Vec<BigUint>>);

impl Factors {
    /// The table that the test vectors hold.
    pub fn built_in() -> Self {
        Self::parse(include_str!("../../../tests/vectors/mersenne-factors.txt"))
            .expect("the table is well formed")
    }

    /// Reads lines of b and then the factors. They must multiply out, and pass as primes.
    pub fn parse(text: &str) -> Result<Self> {
        let mut table = HashMap::new();
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            if !line.trim().is_empty() && !line.trim().starts_with('#') {
                table.extend([Self::parse_line(line).with_context(|| format!("line {number}"))?]);
            }
        }
        Ok(Self(table))
    }

    fn parse_line(line: &str) -> Result<(usize, Vec<BigUint>)> {
        let mut words = line.split([' ', '\t', ',', ':', '*']).filter(|word| !word.is_empty());
        let bits: u16 =
            words.next().and_then(|bits| bits.parse().ok()).context("no size in bits")?;
        let factor = |word: &str| word.parse().with_context(|| format!("{word:?} is not a number"));
        let mut primes = words.map(factor).collect::<Result<Vec<BigUint>>>()?;
        let product: BigUint = primes.iter().product();
        ensure!(product + 1_u8 == BigUint::from(1_u8) << bits, "the product is not 2^{bits} - 1");
        primes.sort();
        primes.dedup();
        for prime in &primes {
            ensure!(is_probable_prime(prime), "{prime} is not prime");
        }
        Ok((bits.into(), primes))
    }

    /// Adds the sizes of `other`.
    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The different primes in 2^`bits` - 1.
    pub fn primes(&self, bits: usize) -> Option<&[BigUint]> {
        self.0.get(&bits).map(Vec::as_slice)
    }
}

/// Miller and Rabin's test of an odd number. Base 2 would pass many factors of 2^b - 1.
fn is_probable_prime(n: &BigUint) -> bool {
    let below = n - 1_u8;
    let Some(twos) = below.trailing_zeros() else { return false };
    [3_u8, 5, 7, 11].map(BigUint::from).iter().filter(|&base| base != n).all(|base| {
        let start = base.modpow(&(&below >> twos), n);
        let mut squares = std::iter::successors(Some(start.clone()), |x| Some(x * x % n));
        start == BigUint::from(1_u8) || squares.by_ref().take(twos as usize).any(|x| x == below)
    })
}

/// What is known of the period of an LFSR.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Period {
    /// Its output obeys a recurrence shorter than the state.
    Degenerate,
    /// Its polynomial has a factor.
    Reducible,
    /// Its polynomial is irreducible, but the period divides 2^b - 1 over this prime.
    Short(BigUint),
    /// Its polynomial is irreducible, and the factors of 2^b - 1 are not at hand.
    Unknown,
    /// Every state but zero has period 2^b - 1.
    Full,
}

impl Period {
    /// Judges a state of `bits` bits whose output has this minimal polynomial.
    pub fn of(polynomial: &Polynomial, bits: usize, factors: &Factors) -> Self {
        let field = Field::new(polynomial);
        if field.degree() != bits {
            return Self::Degenerate;
        }
        if !is_irreducible(&field) {
            return Self::Reducible;
        }
        let Some(primes) = factors.primes(bits) else { return Self::Unknown };
        let shortens = |prime: &&BigUint| field.power(&x(), &(field.order() / *prime)) == one();
        primes.iter().find(shortens).map_or(Self::Full, |prime| Self::Short(prime.clone()))
    }
}

/// Rabin's test. x^(2^i) + x is the product of the irreducible polynomials whose degrees divide i.
fn is_irreducible(field: &Field<'_>) -> bool {
    // Most polynomials have a small factor, so looking for one first saves most of the squarings.
    const SMALL: usize = 12;
    let (degree, mut power) = (field.degree(), x());
    for i in 1..degree {
        power = field.square(&power);
        if i <= SMALL || degree.is_multiple_of(i) {
            let mut product = power.clone();
            product.add_shifted(&x(), 0);
            if !field.modulus.is_coprime_to(&product) {
                return false;
            }
        }
    }
    field.square(&power) == x().modulo(field.modulus)
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Degenerate => write!(f, "not primitive: the degree is below the state's size"),
            Self::Reducible => write!(f, "not primitive: reducible"),
            Self::Short(prime) => {
                write!(f, "not primitive: irreducible, but the period divides (2^b - 1)/{prime}")
            }
            Self::Unknown => write!(f, "irreducible, primitivity unknown: it needs --factors"),
            Self::Full => write!(f, "primitive"),
        }
    }
}
