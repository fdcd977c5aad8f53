//! The heuristics, run in turn until time is up.

use crate::boyar_peralta::{Rule, Run};
use crate::local::Walk;
use crate::{Matrix, Program};
use anyhow::{Result, ensure};
use fastrand::Rng;
use std::time::{Duration, Instant};

/// A walk ends after this many steps without a gain, for each gate.
const PATIENCE: usize = 2000;

/// Which heuristics to run.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// Boyar-Peralta, then local search from its result
    Both,
    /// Randomised Boyar-Peralta, on the matrix and on its transpose
    BoyarPeralta,
    /// Local search, from the plain sums of the rows
    Local,
}

/// The settings of a search.
pub struct Search {
    /// Which heuristics to run.
    pub method: Method,
    /// Whether a gate may have three operands. Only local search makes such gates.
    pub ternary: bool,
    /// The most gates on any path. Only Boyar-Peralta can keep to it.
    pub max_depth: Option<u32>,
    /// A number of gates that is good enough.
    pub goal: usize,
    /// How often to start afresh.
    pub restarts: u64,
    /// When to stop in any case.
    pub deadline: Instant,
}

impl Search {
    /// The shortest program found. `progress` is shown the best so far after every step.
    pub fn run(
        &self,
        matrix: &Matrix,
        rng: &mut Rng,
        mut progress: impl FnMut(&Program),
    ) -> Result<Program> {
        let naive = Program::naive(matrix, 2 + usize::from(self.ternary));
        let least_depth = naive.depth();
        ensure!(
            self.max_depth.is_none_or(|limit| least_depth <= limit as usize),
            "the heaviest row needs a depth of {least_depth}"
        );
        let walks = self.method != Method::BoyarPeralta && self.max_depth.is_none();
        let (mut best, goal) = (naive.clone(), self.goal.max(matrix.targets().len()));
        // Says whether to go on.
        let mut offer = |program: Option<&Program>| {
            if let Some(better) = program.filter(|new| new.gate_count() < best.gate_count()) {
                best = better.clone();
            }
            progress(&best);
            best.gate_count() > goal && Instant::now() < self.deadline
        };

        let mut start = naive.clone();
        'search: for _ in 0..self.restarts {
            if walks {
                start = naive.clone();
            }
            for attempt in (0..12).filter(|_| self.method != Method::Local || !walks) {
                match self.boyar_peralta(matrix, attempt, start.gate_count(), walks, rng) {
                    Some(program) if program.gate_count() < start.gate_count() => start = program,
                    _ => {}
                }
                if !offer(Some(&start)) {
                    break 'search;
                }
            }
            let (mut walk, mut idle) = (Walk::new(matrix, &start, self.ternary), 0);
            while walks && idle < PATIENCE * start.gate_count() {
                let gain = walk.step(rng);
                idle = if gain.is_some() { 0 } else { idle + 1 };
                if !offer(gain.as_ref()) {
                    break 'search;
                }
            }
            if !offer(None) {
                break;
            }
        }
        Ok(best)
    }

    /// Takes the three rules in turn, on the matrix and on its transpose.
    fn boyar_peralta(
        &self,
        matrix: &Matrix,
        attempt: usize,
        record: usize,
        hurried: bool,
        rng: &mut Rng,
    ) -> Option<Program> {
        // On a wide, dense matrix one run could take for ever, and the walk would get no turn.
        let now = Instant::now();
        let share = (self.deadline.saturating_duration_since(now) / 24).max(Duration::from_secs(1));
        let run = Run {
            rule: [Rule::Rnbp, Rule::A1, Rule::A2][attempt % 3],
            max_depth: self.max_depth,
            record,
            deadline: if hurried { self.deadline.min(now + share) } else { self.deadline },
        };
        match matrix.transposed().filter(|_| attempt % 2 == 1 && self.max_depth.is_none()) {
            None => run.solve(matrix, rng),
            Some(transpose) => {
                let record = (record + matrix.columns).saturating_sub(transpose.columns);
                Some(Run { record, ..run }.solve(&transpose, rng)?.reversed(matrix))
            }
        }
    }
}
