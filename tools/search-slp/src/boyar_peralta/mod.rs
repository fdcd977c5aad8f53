//! The heuristic of Boyar and Peralta, with random ties.
//!
//! A target's *weight* is the least number of known values that sum to it. Each step adds the XOR of
//! two known values that lowers the most weights.

mod sums;
mod table;

use crate::{Matrix, Program};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::time::Instant;
use {sums::Sums, table::Table};

/// How the next gate is chosen, after Tan and Peyrin. Remaining ties are broken at random.
#[derive(Clone, Copy)]
pub enum Rule {
    /// Help the most targets, and of those the nearest.
    Rnbp,
    /// The same, among the gates that help one of the nearest targets.
    A1,
    /// Help the most targets, among the gates that help one of the nearest.
    A2,
}

/// A value that the program has so far.
#[derive(Clone, Copy)]
struct Known {
    mask: u64,
    depth: u32,
}

/// The weights of the targets, kept up to date as values become known.
trait Weights {
    fn weight(&self, target: usize) -> usize;

    /// The pairs of known values whose XOR would lower a target's weight, each at least once.
    fn helpful_pairs(&self, target: usize, known: &[Known]) -> Vec<[usize; 2]>;

    /// Takes account of the last of `known`, unless time runs out.
    fn update(&mut self, known: &[Known], deadline: Instant) -> Option<()>;
}

/// One run. It gives up at the deadline, or once it cannot stay below `record` gates.
pub struct Run {
    pub rule: Rule,
    pub max_depth: Option<u32>,
    pub record: usize,
    pub deadline: Instant,
}

impl Run {
    pub fn solve(&self, matrix: &Matrix, rng: &mut Rng) -> Option<Program> {
        if Instant::now() >= self.deadline {
            None
        } else if matrix.columns <= Table::MAX_INPUTS && self.max_depth.is_none() {
            self.solve_with(Table::new(matrix), matrix, rng)
        } else {
            self.solve_with(Sums::new(matrix, self.max_depth), matrix, rng)
        }
    }

    /// Solves the transpose and reverses its wires. Where that cannot be done, solves `matrix`.
    pub fn solve_transposed(self, matrix: &Matrix, rng: &mut Rng) -> Option<Program> {
        let Some(transpose) = matrix.transposed().filter(|_| self.max_depth.is_none()) else {
            return self.solve(matrix, rng);
        };
        let record = (self.record + matrix.columns).saturating_sub(transpose.columns);
        Some(Self { record, ..self }.solve(&transpose, rng)?.reversed(matrix))
    }

    fn solve_with(&self, mut all: impl Weights, matrix: &Matrix, rng: &mut Rng) -> Option<Program> {
        let mut known: Vec<_> = matrix.inputs().map(|mask| Known { mask, depth: 0 }).collect();
        let (mut unfinished, mut gates): (Vec<_>, _) =
            ((0..matrix.targets().len()).collect(), vec![]);
        while !unfinished.is_empty() {
            if gates.len() + unfinished.len() >= self.record || Instant::now() >= self.deadline {
                return None;
            }
            let [a, b] = self.choose(&all, &unfinished, &known, rng)?;
            gates.push(vec![a, b]);
            known.push(xor(known[a], known[b]));
            all.update(&known, self.deadline)?;
            unfinished.retain(|&target| all.weight(target) > 1);
        }
        Some(Program::new(matrix, gates))
    }

    fn choose(
        &self,
        all: &impl Weights,
        unfinished: &[usize],
        known: &[Known],
        rng: &mut Rng,
    ) -> Option<[usize; 2]> {
        let least = unfinished.iter().map(|&target| all.weight(target)).min()?;
        let mut candidates = BTreeMap::new();
        for &target in unfinished.iter().filter(|&&target| least > 2 || all.weight(target) == 2) {
            for [a, b] in all.helpful_pairs(target, known) {
                let Known { mask, depth } = xor(known[a], known[b]);
                let (_, helped) = candidates.entry((mask, depth)).or_insert(([a, b], Vec::new()));
                if helped.last() != Some(&target) {
                    helped.push(target);
                }
            }
        }
        let best = candidates.into_values().max_by_key(|(_, helped)| {
            let weights = || helped.iter().map(|&target| all.weight(target));
            let (helps_nearest, distance) =
                (weights().any(|w| w == least), weights().sum::<usize>());
            // Lowering the smaller weights leaves the larger sum of squares.
            let (first, last) = match self.rule {
                Rule::Rnbp => (true, usize::MAX - distance),
                Rule::A1 => (helps_nearest, usize::MAX - distance),
                Rule::A2 => (helps_nearest, 0),
            };
            (first, helped.len(), last, rng.u32(..))
        });
        best.map(|(pair, _)| pair)
    }
}

fn xor(a: Known, b: Known) -> Known {
    Known { mask: a.mask ^ b.mask, depth: a.depth.max(b.depth) + 1 }
}

fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(|b| (0..b).map(move |a| [a, b]))
}
