//! Weights for few inputs: a table with the weight of every mask.

use super::{Known, Weights, pairs};
use crate::Matrix;
use std::time::Instant;

pub struct Table {
    weights: Vec<u8>,
    targets: Vec<u64>,
}

impl Table {
    pub const MAX_INPUTS: usize = 24;

    pub fn new(matrix: &Matrix) -> Self {
        let weights = (0..1_u32 << matrix.columns).map(|mask| mask.count_ones() as u8).collect();
        Self { weights, targets: matrix.targets() }
    }
}

impl Weights for Table {
    fn weight(&self, target: usize) -> usize {
        self.weights[self.targets[target] as usize].into()
    }

    fn helpful_pairs(&self, target: usize, known: &[Known]) -> Vec<[usize; 2]> {
        let helps = |&[a, b]: &[usize; 2]| {
            let rest = self.targets[target] ^ known[a].mask ^ known[b].mask;
            usize::from(self.weights[rest as usize]) + 1 < self.weight(target)
        };
        pairs(known.len()).filter(helps).collect()
    }

    /// In place: a sum never needs the new value twice.
    fn update(&mut self, known: &[Known], _: Instant) -> Option<()> {
        let new = known.last()?.mask as usize;
        for mask in 0..self.weights.len() {
            self.weights[mask] = self.weights[mask].min(self.weights[mask ^ new] + 1);
        }
        Some(())
    }
}
