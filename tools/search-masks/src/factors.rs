//! The prime factors of 2^b - 1, which a proof of primitivity needs.

use anyhow::{Context, Result, ensure};
use num_bigint::BigUint;
use std::collections::HashMap;

/// The prime factors of 2^b - 1, for some values of b.
pub struct Factors(HashMap<usize, Vec<BigUint>>);

impl Factors {
    /// The table that the test vectors hold.
    pub fn built_in() -> Self {
        Self::parse(include_str!("../../../tests/vectors/mersenne-factors.txt"), |_| true)
            .expect("the table is well formed")
    }

    /// Reads lines of b and then the factors, which must multiply out. It keeps those whose b
    /// `is_wanted`, and they must pass as primes too, a test that takes minutes for a huge b.
    pub fn parse(text: &str, is_wanted: impl Fn(usize) -> bool) -> Result<Self> {
        let mut table = HashMap::new();
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            if line.trim().is_empty() || line.trim().starts_with('#') {
                continue;
            }
            let (bits, primes) = parse_line(line).with_context(|| format!("line {number}"))?;
            if is_wanted(bits) {
                for prime in &primes {
                    ensure!(is_probable_prime(prime), "line {number}: {prime} is not prime");
                }
                table.insert(bits, primes);
            }
        }
        Ok(Self(table))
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

/// b and the different factors.
fn parse_line(line: &str) -> Result<(usize, Vec<BigUint>)> {
    let mut words = line.split([' ', '\t', ',', ':', '*']).filter(|word| !word.is_empty());
    let bits = words.next().and_then(|bits| bits.parse::<u16>().ok());
    let bits = usize::from(bits.context("expected a size in bits, up to 65535")?);
    let wrong = || format!("the product is not 2^{bits} - 1");
    let (mut factors, mut product) = (Vec::new(), BigUint::from(1_u8));
    for word in words {
        // Long numbers are slow to read and to multiply, so those too long to be right are not.
        ensure!(word.len() <= bits.max(20) && product.bits() <= bits as u64, wrong());
        let factor = word.parse().with_context(|| format!("{word:?} is not a number"))?;
        product *= &factor;
        factors.push(factor);
    }
    ensure!(product + 1_u8 == BigUint::from(1_u8) << bits, wrong());
    factors.sort();
    factors.dedup();
    Ok((bits, factors))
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
