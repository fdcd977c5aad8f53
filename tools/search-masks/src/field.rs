//! Arithmetic modulo a polynomial: a field, if that is irreducible.

use crate::Polynomial;
use num_bigint::BigUint;
use std::collections::HashMap;

pub struct Field<'a> {
    pub modulus: &'a Polynomial,
    terms: Vec<usize>,
}

pub fn x() -> Polynomial {
    Polynomial::from_exponents([1])
}

pub fn one() -> Polynomial {
    Polynomial::from_exponents([0])
}

impl<'a> Field<'a> {
    pub fn new(modulus: &'a Polynomial) -> Self {
        Self { modulus, terms: modulus.exponents().collect() }
    }

    pub fn degree(&self) -> usize {
        self.modulus.degree().unwrap_or(0)
    }

    /// How many elements other than zero there are.
    pub fn order(&self) -> BigUint {
        (BigUint::from(1_u8) << self.degree()) - 1_u8
    }

    pub fn square(&self, a: &Polynomial) -> Polynomial {
        a.squared().modulo_terms(&self.terms)
    }

    pub fn product(&self, a: &Polynomial, b: &Polynomial) -> Polynomial {
        a.times(b).modulo_terms(&self.terms)
    }

    pub fn power(&self, base: &Polynomial, exponent: &BigUint) -> Polynomial {
        (0..exponent.bits()).rev().fold(one(), |power, bit| {
            let square = self.square(&power);
            if exponent.bit(bit) { self.product(&square, base) } else { square }
        })
    }

    /// The logarithm of `target` to a `base` of this `order`, by baby steps and giant steps.
    pub fn logarithm(&self, base: &Polynomial, order: u64, target: &Polynomial) -> Option<u64> {
        let stride = order.isqrt() + 1;
        let walk = |start, step| {
            std::iter::successors(Some(start), move |at| Some(self.product(at, &step)))
                .zip(0..stride)
        };
        let baby_steps: HashMap<_, _> = walk(one(), base.clone()).collect();
        let stride_back = self.power(base, &(order - stride % order).into());
        walk(target.clone(), stride_back)
            .find_map(|(at, giant)| Some((giant * stride + baby_steps.get(&at)?) % order))
    }
}
