//! Weights for many inputs, or under a limit on depth: each target's shortest sums.
//!
//! `greedy.rs` explains the load of a sum.

use super::{Known, Weights, pairs, xor};
use crate::Matrix;
use std::time::Instant;

pub struct Sums {
    targets: Vec<u64>,
    /// For each target, its shortest sums as lists of known values.
    sums: Vec<Vec<Vec<usize>>>,
    max_depth: Option<u32>,
}

impl Sums {
    pub fn new(matrix: &Matrix, max_depth: Option<u32>) -> Self {
        let inputs = |target: &u64| vec![(0..64).filter(|j| target >> j & 1 == 1).collect()];
        let targets = matrix.targets();
        Self { sums: targets.iter().map(inputs).collect(), targets, max_depth }
    }

    fn fits(&self, terms: impl Iterator<Item = Known>) -> bool {
        let load = |term: Known| f64::from(term.depth).exp2();
        self.max_depth.is_none_or(|limit| terms.map(load).sum::<f64>() <= f64::from(limit).exp2())
    }
}

impl Weights for Sums {
    fn weight(&self, target: usize) -> usize {
        self.sums[target][0].len()
    }

    fn helpful_pairs(&self, target: usize, known: &[Known]) -> Vec<[usize; 2]> {
        let mut helpful = Vec::new();
        for sum in &self.sums[target] {
            for [a, b] in pairs(sum.len()).map(|pair| pair.map(|i| sum[i])) {
                let others = sum.iter().filter(|&&i| i != a && i != b).map(|&i| known[i]);
                if self.fits(others.chain([xor(known[a], known[b])])) {
                    helpful.push([a, b]);
                }
            }
        }
        helpful
    }

    fn update(&mut self, known: &[Known], deadline: Instant) -> Option<()> {
        let (new, old) = known.split_last()?;
        let mut finder = Finder::new(old, deadline);
        for target in 0..self.targets.len() {
            let (weight, rest) = (self.weight(target), self.targets[target] ^ new.mask);
            for len in (weight - 1..=weight).filter(|_| weight > 1) {
                let mut found = Vec::new();
                finder.extend(&mut vec![old.len()], rest, len - 1, &mut found)?;
                found.retain(|sum| self.fits(sum.iter().map(|&i| known[i])));
                if len == weight {
                    self.sums[target].append(&mut found);
                } else if !found.is_empty() {
                    self.sums[target] = found;
                    break;
                }
            }
        }
        Some(())
    }
}

/// Finds sums by branching on one bit of what is missing: some term must have it.
struct Finder<'a> {
    known: &'a [Known],
    with_bit: [Vec<usize>; 64],
    /// The terms of the sum so far, and those whose sums an earlier branch has found.
    excluded: Vec<bool>,
    heaviest: usize,
    deadline: Instant,
}

impl<'a> Finder<'a> {
    fn new(known: &'a [Known], deadline: Instant) -> Self {
        let with_bit = std::array::from_fn(|bit| {
            (0..known.len()).filter(|&i| known[i].mask >> bit & 1 == 1).collect()
        });
        let heaviest =
            known.iter().map(|value| value.mask.count_ones() as usize).fold(0, usize::max);
        Self { known, with_bit, excluded: vec![false; known.len()], heaviest, deadline }
    }

    /// Lists the ways to extend `sum` by `terms` values that add up to `missing`.
    fn extend(
        &mut self,
        sum: &mut Vec<usize>,
        missing: u64,
        terms: usize,
        found: &mut Vec<Vec<usize>>,
    ) -> Option<()> {
        if missing == 0 {
            found.extend((terms == 0).then(|| sum.clone()));
            return Some(());
        }
        if missing.count_ones() as usize > terms * self.heaviest {
            return Some(());
        }
        if terms > 3 && Instant::now() >= self.deadline {
            return None;
        }
        let bits = (0..64).filter(|bit| missing >> bit & 1 == 1);
        let rarest = bits.min_by_key(|&bit| self.with_bit[bit].len())?;
        let mut branches = self.with_bit[rarest].clone();
        branches.retain(|&i| !self.excluded[i]);
        for &term in &branches {
            self.excluded[term] = true;
            sum.push(term);
            self.extend(sum, missing ^ self.known[term].mask, terms - 1, found)?;
            sum.pop();
        }
        branches.iter().for_each(|&term| self.excluded[term] = false);
        Some(())
    }
}
