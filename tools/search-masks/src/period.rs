//! Whether an LFSR has the full period, which is whether its polynomial is primitive.

use crate::field::{Field, one, x};
use crate::{Factors, Polynomial};
use num_bigint::BigUint;
use std::fmt;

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
