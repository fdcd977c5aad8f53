//! The heuristics, run in turn.

use crate::boyar_peralta::{Rule, Run};
use crate::local::{Limits, Walk};
use crate::{Matrix, Program, greedy};
use anyhow::{Result, ensure};
use fastrand::Rng;
use std::cmp::min_by_key;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// A walk ends after this many steps without a gain, for each gate.
const PATIENCE: usize = 2000;
/// On the largest matrices, luck with the greedy method's ties gains more than the rest can.
const GREEDY_RUNS: usize = 32;
/// The runs of Boyar-Peralta in one turn: each rule twice, on the matrix and on its transpose.
const RUNS: usize = 12;

/// Which heuristics to run.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// Boyar-Peralta, then local search from its result
    Both,
    /// Randomised Boyar-Peralta, on the matrix and on its transpose
    BoyarPeralta,
    /// Local search, from a greedy program
    Local,
}

/// The settings of a search.
pub struct Search {
    /// Which heuristics to run.
    pub method: Method,
    /// Whether a gate may have three operands.
    pub ternary: bool,
    /// The most gates on any path.
    pub max_depth: Option<u32>,
    /// A number of gates that is good enough.
    pub goal: usize,
    /// How often to start afresh.
    pub restarts: u64,
    /// How long a turn of Boyar-Peralta may take. On a wide, dense matrix one run takes for ever.
    pub turn: Duration,
}

/// The shortest program so far.
struct Best<'a> {
    program: Program,
    goal: usize,
    report: &'a dyn Fn(&Program, &'static str),
}

impl Best<'_> {
    /// Breaks once the goal is reached.
    fn offer(&mut self, program: &Program, method: &'static str) -> ControlFlow<()> {
        if program.gate_count() < self.program.gate_count() {
            self.program = program.clone();
            (self.report)(program, method);
        }
        if self.program.gate_count() > self.goal {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

impl Search {
    /// A fair program, at once.
    pub fn start(&self, matrix: &Matrix, rng: &mut Rng) -> Result<Program> {
        let heaviest = matrix.rows.iter().map(|row| row.count_ones()).fold(0, u32::max);
        let least_depth = heaviest.next_power_of_two().ilog2();
        ensure!(least_depth <= self.depth(), "the heaviest row needs a depth of {least_depth}");
        Ok(self.greedy(matrix, rng))
    }

    /// Shows `report` each program that is shorter than those before, with the method that found
    /// it, and returns the last. It has no limit on time: see [`Watch`](crate::Watch).
    pub fn improve(
        &self,
        matrix: &Matrix,
        start: Program,
        rng: &mut Rng,
        report: &dyn Fn(&Program, &'static str),
    ) -> Program {
        let mut best = Best { program: start, goal: self.goal.max(matrix.targets().len()), report };
        _ = (0..self.restarts).try_for_each(|_| self.restart(matrix, &mut best, rng));
        best.program
    }

    fn depth(&self) -> u32 {
        self.max_depth.unwrap_or(u32::MAX)
    }

    fn finished(&self, program: Program) -> Program {
        if self.ternary { program.fused() } else { program }
    }

    fn greedy(&self, matrix: &Matrix, rng: &mut Rng) -> Program {
        self.finished(greedy::solve(matrix, self.depth(), rng))
    }

    fn restart(&self, matrix: &Matrix, best: &mut Best<'_>, rng: &mut Rng) -> ControlFlow<()> {
        let mut start = self.greedy(matrix, rng);
        for _ in 0..GREEDY_RUNS {
            start = min_by_key(start, self.greedy(matrix, rng), Program::gate_count);
            best.offer(&start, "greedy")?;
        }
        if self.method == Method::BoyarPeralta {
            start = best.program.clone();
        }
        let deadline = Instant::now() + self.turn;
        for attempt in (0..RUNS).filter(|_| self.method != Method::Local) {
            // A program that has yet to be fused cannot be held to a record.
            let record = if self.ternary { usize::MAX / 2 } else { start.gate_count() };
            let rule = [Rule::Rnbp, Rule::A1, Rule::A2][attempt % 3];
            // No program that beats the record is as deep as that.
            let max_depth = self.max_depth.filter(|&depth| (depth as usize) < record);
            let run = Run { rule, max_depth, record, deadline };
            let found = if attempt % 2 == 1 {
                run.solve_transposed(matrix, rng)
            } else {
                run.solve(matrix, rng)
            };
            if let Some(program) = found.map(|program| self.finished(program)) {
                best.offer(&program, "Boyar-Peralta")?;
                start = min_by_key(start, program, Program::gate_count);
            }
        }
        if self.method != Method::BoyarPeralta {
            let limits = Limits { ternary: self.ternary, depth: self.depth() };
            let (mut walk, mut idle) = (Walk::new(matrix, &start, limits), 0);
            while idle < PATIENCE * start.gate_count() {
                idle += 1;
                if let Some(gain) = walk.step(rng) {
                    best.offer(&gain, "local search")?;
                    idle = 0;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
