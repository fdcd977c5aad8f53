//! Polynomials over GF(2).

use std::fmt;

/// Bit i is the coefficient of x^i. The last limb is never zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(Vec<u64>);

impl Polynomial {
    /// The sum of these powers of x.
    pub fn from_exponents(exponents: impl IntoIterator<Item = usize>) -> Self {
        let (mut sum, one) = (Self::default(), Self(vec![1]));
        exponents.into_iter().for_each(|exponent| sum.add_shifted(&one, exponent));
        sum
    }

    /// The exponents of the terms, highest first.
    pub fn exponents(&self) -> impl Iterator<Item = usize> {
        (0..64 * self.0.len()).rev().filter(|i| self.0[i / 64] >> (i % 64) & 1 == 1)
    }

    /// The degree, unless this is zero.
    pub fn degree(&self) -> Option<usize> {
        self.0.last().map(|top| 64 * (self.0.len() - 1) + top.ilog2() as usize)
    }

    /// Adds `other * x^shift`.
    pub(crate) fn add_shifted(&mut self, other: &Self, shift: usize) {
        let (limbs, bits) = (shift / 64, shift as u32 % 64);
        self.0.resize(self.0.len().max(limbs + other.0.len() + 1), 0);
        self.0[limbs..].iter_mut().zip(&other.0).for_each(|(sum, limb)| *sum ^= limb << bits);
        if bits > 0 {
            let carried = self.0[limbs + 1..].iter_mut().zip(&other.0);
            carried.for_each(|(sum, limb)| *sum ^= limb >> (64 - bits));
        }
        while self.0.pop_if(|top| *top == 0).is_some() {}
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        other.exponents().for_each(|exponent| product.add_shifted(self, exponent));
        product
    }

    /// Squaring only spreads the bits apart.
    pub(crate) fn squared(&self) -> Self {
        let spread = |half: u64| {
            [16, 8, 4, 2, 1].iter().fold(half, |x, by| (x | x << by) & (u64::MAX / ((1 << by) + 1)))
        };
        let halves = self.0.iter().flat_map(|limb| [limb & 0xffff_ffff, limb >> 32]);
        let mut limbs: Vec<_> = halves.map(spread).collect();
        limbs.pop_if(|top| *top == 0);
        Self(limbs)
    }

    /// The remainder. Nothing is taken off for a `modulus` of zero.
    pub(crate) fn modulo(mut self, modulus: &Self) -> Self {
        while let Some(shift) =
            self.degree().zip(modulus.degree()).and_then(|(a, b)| a.checked_sub(b))
        {
            self.add_shifted(modulus, shift);
        }
        self
    }

    /// The remainder modulo a polynomial with few `terms`, highest first. It clears up to a word at
    /// a time: as many bits as lie between the first two terms.
    pub(crate) fn modulo_terms(mut self, terms: &[usize]) -> Self {
        let Some(&top) = terms.first() else { return self };
        let width = terms.get(1).map_or(64, |second| (top - second).min(64));
        while let Some(degree) = self.degree().filter(|&degree| degree >= top) {
            let from = top.max((degree + 1).saturating_sub(width));
            self.0.push(0);
            let pair = u128::from(self.0[from / 64]) | u128::from(self.0[from / 64 + 1]) << 64;
            for at in terms.iter().map(|term| from - top + term) {
                let moved = pair >> (from % 64) << (at % 64);
                self.0[at / 64] ^= moved as u64;
                self.0[at / 64 + 1] ^= (moved >> 64) as u64;
            }
            while self.0.pop_if(|top| *top == 0).is_some() {}
        }
        self
    }

    pub(crate) fn is_coprime_to(&self, other: &Self) -> bool {
        let (mut a, mut b) = (self.clone(), other.clone());
        while b.degree().is_some() {
            (a, b) = (b.clone(), a.modulo(&b));
        }
        a.degree() == Some(0)
    }

    /// The polynomial of the shortest recurrence that `bits` obey, by Berlekamp and Massey.
    pub(crate) fn of_sequence(bits: &[bool]) -> Self {
        let (mut connection, mut previous) = (Self(vec![1]), Self(vec![1]));
        let (mut len, mut gap) = (0, 1);
        // Bit j is the one j places back.
        let mut recent = vec![0_u64; bits.len() / 64 + 1];
        for (t, &bit) in bits.iter().enumerate() {
            let mut carry = u64::from(bit);
            recent.iter_mut().for_each(|limb| (*limb, carry) = (*limb << 1 | carry, *limb >> 63));
            let products = connection.0.iter().zip(&recent).fold(0, |sum, (a, b)| sum ^ a & b);
            if products.count_ones() % 2 == 1 {
                let before = connection.clone();
                connection.add_shifted(&previous, gap);
                if 2 * len <= t {
                    (previous, len, gap) = (before, t + 1 - len, 0);
                }
            }
            gap += 1;
        }
        Self::from_exponents(connection.exponents().map(|j| len - j))
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |exponent| match exponent {
            0 => "1".to_string(),
            1 => "x".to_string(),
            _ => format!("x^{exponent}"),
        };
        let terms: Vec<_> = self.exponents().map(term).collect();
        f.write_str(&if terms.is_empty() { "0".to_string() } else { terms.join(" + ") })
    }
}
