//! Which tweaks give different masks.
//!
//! phi0, phi1 and phi2 multiply by x, x + 1 and x^2 + x + 1. If the last two are x^l1 and x^l2, the
//! tweak (alpha, beta, gamma) multiplies by x^(alpha + beta * l1 + gamma * l2). Masks that collide
//! have equal exponents modulo 2^b - 1, and so modulo any divisor of it.

use crate::Polynomial;
use crate::field::{Field, x};
use num_bigint::BigUint;

/// Primes below this are small enough for baby steps and giant steps.
const SMALL_PRIMES: u64 = 1 << 24;

/// l1 and l2, modulo a divisor of 2^b - 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Logarithms {
    /// The divisor.
    pub modulus: BigUint,
    /// The logarithms of x + 1 and of x^2 + x + 1.
    pub values: [BigUint; 2],
}

fn phi1_and_phi2() -> [Polynomial; 2] {
    [Polynomial::from_exponents(0..=1), Polynomial::from_exponents(0..=2)]
}

impl Logarithms {
    /// Finds them modulo the product of the small `primes`, by Pohlig and Hellman's method.
    /// `report` is shown the weaker result so far, before each prime.
    ///
    /// The polynomial must be primitive.
    pub fn find(
        polynomial: &Polynomial,
        primes: &[BigUint],
        mut report: impl FnMut(&Self, u64),
    ) -> Option<Self> {
        let field = Field::new(polynomial);
        let mut known = Self { modulus: 1_u8.into(), values: Default::default() };
        let primes = primes.iter().filter_map(|prime| u64::try_from(prime).ok());
        for prime in primes.filter(|&prime| prime < SMALL_PRIMES) {
            report(&known, prime);
            let (cofactor, big_prime) = (field.order() / prime, BigUint::from(prime));
            let (base, inverse) = (field.power(&x(), &cofactor), known.modulus.modinv(&big_prime)?);
            for (value, target) in known.values.iter_mut().zip(phi1_and_phi2()) {
                let residue = field.logarithm(&base, prime, &field.power(&target, &cofactor))?;
                // The Chinese remainder theorem, a prime at a time.
                let missing = prime + residue - &*value % prime;
                *value += missing * &inverse % prime * &known.modulus;
            }
            known.modulus *= prime;
        }
        Some(known)
    }

    /// Whether they are right for a primitive polynomial.
    pub fn hold_for(&self, polynomial: &Polynomial) -> bool {
        let field = Field::new(polynomial);
        if self.modulus == BigUint::ZERO || field.order() % &self.modulus != BigUint::ZERO {
            return false;
        }
        let cofactor = field.order() / &self.modulus;
        self.values.iter().zip(phi1_and_phi2()).all(|(value, target)| {
            field.power(&x(), &(value * &cofactor)) == field.power(&target, &cofactor)
        })
    }

    /// All masks with alpha below this, beta up to 3 and gamma up to 1 are different.
    pub fn gap(&self) -> BigUint {
        let ([l1, l2], q) = (&self.values, &self.modulus);
        // Of each difference in (beta, gamma) and its negative, one is enough.
        let differences = (1..=3).map(|beta| (beta, 0_u8)).chain((-3..=3).map(|beta| (beta, 1)));
        let distances = differences.map(|(beta, gamma): (i8, _)| {
            let step = if beta < 0 { q - l1 % q } else { l1.clone() };
            let offset = (step * beta.unsigned_abs() + l2 * gamma) % q;
            (q - &offset).min(offset)
        });
        distances.fold(q.clone(), BigUint::min)
    }

    /// The gap as a power of two, rounded down.
    pub fn describe_gap(&self) -> String {
        let gap = self.gap();
        let dropped = gap.bits().saturating_sub(53);
        match u64::try_from(gap >> dropped) {
            Ok(top @ 1..) => {
                format!("2^{:.2}", (((top as f64).log2() + dropped as f64) * 100.0).floor() / 100.0)
            }
            _ => "0".into(),
        }
    }
}
