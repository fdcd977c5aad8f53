//! Proofs of optimality by SAT, after Fuhs and Schneider-Kamp.
//!
//! Programs of 0, 1, 2 .. gates beyond the targets are ruled out in turn. So each formula only needs
//! to describe programs that are shortest, which rules out many symmetric ones.

use crate::{Matrix, Program};
use anyhow::{Result, ensure};
use batsat::{BasicSolver, Lit, SolverInterface, lbool};

/// Beyond this a formula takes too much memory, and a proof was hopeless long before.
pub const MAX_GATES: usize = 64;

/// A shortest program, which is `best` unless a shorter one exists. `report` is shown each lower
/// bound as it is proved, and at last the true count.
pub fn prove(matrix: &Matrix, best: Program, report: &dyn Fn(usize)) -> Result<Program> {
    let known = best.gate_count();
    for count in matrix.targets().len()..known {
        ensure!(known <= MAX_GATES, "exact mode is limited to {MAX_GATES} gates, not {known}");
        report(count);
        let mut formula = Formula(BasicSolver::default());
        let selectors = formula.describe_programs(matrix, count);
        if formula.0.solve_limited(&[]) == lbool::TRUE {
            let chosen = |one_of: &Vec<Lit>| {
                one_of.iter().position(|&lit| formula.0.value_lit(lit) == lbool::TRUE)
            };
            let gates = selectors.iter().map(|gate| gate.iter().filter_map(chosen).collect());
            return Ok(Program::new(matrix, gates.collect()));
        }
    }
    report(known);
    Ok(best)
}

/// Its solver has no budget, so it always answers.
struct Formula(BasicSolver);

impl Formula {
    fn variables(&mut self, count: usize) -> Vec<Lit> {
        (0..count).map(|_| Lit::new(self.0.new_var_default(), true)).collect()
    }

    fn clause(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.0.add_clause_reuse(&mut literals.into_iter().collect());
    }

    /// Picks exactly one of `values`. Returns a literal for each, and the bits of the one picked.
    fn operand(&mut self, values: &[Vec<Lit>]) -> (Vec<Lit>, Vec<Lit>) {
        let (picked, bits) = (self.variables(values.len()), self.variables(values[0].len()));
        self.clause(picked.clone());
        for (i, value) in values.iter().enumerate() {
            picked[..i].iter().for_each(|&other| self.clause([!picked[i], !other]));
            for (&bit, &source) in bits.iter().zip(value) {
                self.clause([!picked[i], !bit, source]);
                self.clause([!picked[i], bit, !source]);
            }
        }
        (picked, bits)
    }

    /// Returns, for both operands of each gate, a literal for each value that it could be.
    fn describe_programs(&mut self, matrix: &Matrix, count: usize) -> Vec<[Vec<Lit>; 2]> {
        let (inputs, one) = (matrix.columns, self.variables(1)[0]);
        self.clause([one]);
        let signed = |lit: Lit, mask: u64, j: usize| if mask >> j & 1 == 1 { lit } else { !lit };
        let mut values: Vec<Vec<Lit>> = matrix
            .inputs()
            .map(|mask| (0..inputs).map(|j| signed(one, mask, j)).collect())
            .collect();

        let mut gates: Vec<[Vec<Lit>; 2]> = Vec::new();
        for _ in 0..count {
            let ((low, a), (high, b)) = (self.operand(&values), self.operand(&values));
            let sum = self.variables(inputs);
            for j in 0..inputs {
                for signs in [0b001, 0b010, 0b100, 0b111] {
                    let terms = [a[j], b[j], sum[j]].into_iter().enumerate();
                    self.clause(terms.map(|(i, lit)| !signed(lit, signs, i)));
                }
            }
            self.clause(sum.clone());
            // A gate's operands are in order, and the gates are in order of their later operand.
            for i in 0..values.len() {
                self.clause(high[i + 1..].iter().copied().chain([!low[i]]));
                if let Some(&earlier) = gates.last().and_then(|[_, high]| high.get(i)) {
                    self.clause(high[i..].iter().copied().chain([!earlier]));
                }
            }
            values.push(sum);
            gates.push([low, high]);
        }

        // Every target is some gate, and every gate is a target or is read by another.
        let mut uses = vec![Vec::new(); count];
        for target in matrix.targets() {
            let is_gate = self.variables(count);
            self.clause(is_gate.clone());
            for (i, value) in values[inputs..].iter().enumerate() {
                (0..inputs).for_each(|j| self.clause([!is_gate[i], signed(value[j], target, j)]));
                uses[i].push(is_gate[i]);
            }
        }
        for (i, as_target) in uses.into_iter().enumerate() {
            let reads = gates[i + 1..].iter().flatten().map(|operand| operand[inputs + i]);
            self.clause(reads.chain(as_target));
        }
        gates
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    /// Whether `extras` more values let gates reach every target, by trying all of them.
    fn is_solvable(known: &[u64], targets: &[u64], extras: usize) -> bool {
        let mut sums: Vec<_> =
            known.iter().flat_map(|a| known.iter().map(move |b| a ^ b)).collect();
        sums.sort_unstable();
        sums.dedup();
        sums.retain(|sum| *sum != 0 && !known.contains(sum));
        let is_solvable_with =
            |value, extras| is_solvable(&[known, &[value]].concat(), targets, extras);
        match sums.iter().find(|sum| targets.contains(sum)) {
            Some(&target) => is_solvable_with(target, extras),
            None if targets.iter().all(|target| known.contains(target)) => true,
            None => extras > 0 && sums.iter().any(|&sum| is_solvable_with(sum, extras - 1)),
        }
    }

    #[test]
    fn the_solver_agrees_with_enumeration() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let matrix = Matrix { rows: (0..4).map(|_| rng.u64(..32)).collect(), columns: 5 };
            let (inputs, targets) = (Vec::from_iter(matrix.inputs()), matrix.targets());
            let extras = (0..).find(|&extras| is_solvable(&inputs, &targets, extras)).unwrap();
            let (start, bound) = (crate::greedy::solve(&matrix, 3, &mut rng), Cell::new(0));
            let program = prove(&matrix, start, &|count| bound.set(count)).unwrap();
            assert!(program.computes(&matrix));
            assert_eq!(
                [program.gate_count(), bound.get()],
                [targets.len() + extras; 2],
                "{matrix:?}"
            );
        }
    }
}
