//! Local search over sets of values.
//!
//! A solution is only a set of masks. It is valid if, starting from the inputs, gates can reach its
//! members one by one until they have reached every target. A step removes a member and, unless the
//! set is still valid, looks for another value to take its place.

use crate::{Matrix, Program};
use fastrand::Rng;
use rustc_hash::FxHashSet;

const REPLACEMENTS_TRIED: usize = 40;
/// On one step in so many, the smallest set grows by two values, to leave its plateau.
const KICK_PERIOD: u32 = 200;

/// The masks of a gate's operands. Zero stands for none.
type Gate = [u64; 3];

fn output([a, b, c]: Gate) -> u64 {
    a ^ b ^ c
}

/// The values that gates have reached.
#[derive(Clone, Default)]
struct Reached {
    values: Vec<u64>,
    set: FxHashSet<u64>,
    gates: Vec<Gate>,
}

impl Reached {
    fn push(&mut self, gate: Gate) {
        if output(gate) != 0 && self.set.insert(output(gate)) {
            self.values.push(output(gate));
            self.gates.push(gate);
        }
    }

    fn truncate(&mut self, gate_count: usize) {
        for gate in self.gates.drain(gate_count..) {
            self.set.remove(&output(gate));
            self.values.pop();
        }
    }

    /// A gate for `value` whose first operand is one of `values[from..]`.
    fn gate_for(&self, value: u64, from: usize, ternary: bool) -> Option<Gate> {
        self.values.iter().enumerate().skip(from).find_map(|(i, &a)| {
            let thirds = self.values[..if ternary { i } else { 0 }].iter().copied();
            let c = [0].into_iter().chain(thirds).find(|c| self.set.contains(&(value ^ a ^ c)))?;
            Some([a, value ^ a ^ c, c])
        })
    }

    /// Reaches what it can of `pending`, which `values[..from]` alone are known not to reach.
    fn close(&mut self, pending: &mut Vec<u64>, mut from: usize, ternary: bool) {
        while from < self.values.len() {
            let seen = self.values.len();
            pending.retain(|&value| {
                self.gate_for(value, from, ternary).map(|gate| self.push(gate)).is_none()
            });
            from = seen;
        }
    }

    /// Calls `visit` with every XOR of one to `terms` values.
    fn for_each_sum(&self, terms: usize, mut visit: impl FnMut(u64)) {
        for (i, &a) in self.values.iter().enumerate() {
            visit(a);
            for (j, &b) in self.values[..if terms > 1 { i } else { 0 }].iter().enumerate() {
                visit(a ^ b);
                self.values[..if terms > 2 { j } else { 0 }].iter().for_each(|c| visit(a ^ b ^ c));
            }
        }
    }
}

/// A walk from one valid set to the next.
pub struct Walk<'a> {
    matrix: &'a Matrix,
    targets: FxHashSet<u64>,
    ternary: bool,
    current: Reached,
    fewest: usize,
}

impl<'a> Walk<'a> {
    pub fn new(matrix: &'a Matrix, start: &Program, ternary: bool) -> Self {
        let values: Vec<_> = matrix.inputs().collect();
        let mut current = Reached { set: values.iter().copied().collect(), values, gates: vec![] };
        current.close(&mut start.masks(), 0, ternary);
        let (targets, fewest) = (matrix.targets().into_iter().collect(), start.gate_count());
        Self { matrix, targets, ternary, current, fewest }
    }

    /// Takes a step, and returns the program if it is the walk's shortest so far.
    pub fn step(&mut self, rng: &mut Rng) -> Option<Program> {
        if self.current.gates.len() == self.fewest && rng.u32(..KICK_PERIOD) == 0 {
            for _ in 0..2 {
                let [a, b] = [(); 2].map(|()| rng.choice(&self.current.values).copied());
                self.current.push([a?, b?, 0]);
            }
        }
        let gates = &self.current.gates;
        let extras = (0..gates.len()).filter(|&i| !self.targets.contains(&output(gates[i])));
        let removed = rng.choice(extras.collect::<Vec<_>>());
        if let Some(next) = removed.and_then(|gate| self.without(gate, rng)) {
            self.current = next;
        }
        (self.current.gates.len() < self.fewest).then(|| {
            self.fewest = self.current.gates.len();
            self.program()
        })
    }

    /// A valid set that lacks the value of one gate, and is no larger.
    fn without(&self, gate: usize, rng: &mut Rng) -> Option<Reached> {
        let (mut reached, mut pending) = (self.current.clone(), Vec::new());
        reached.truncate(gate);
        for &later in &self.current.gates[gate + 1..] {
            if later.iter().all(|operand| *operand == 0 || reached.set.contains(operand)) {
                reached.push(later);
            } else {
                pending.push(output(later));
            }
        }
        reached.close(&mut pending, 0, self.ternary);
        let is_valid = |pending: &[u64]| !pending.iter().any(|value| self.targets.contains(value));
        if is_valid(&pending) {
            return Some(reached);
        }

        let mut replacements = self.replacements(&reached, &pending);
        replacements.retain(|&value| value != output(self.current.gates[gate]));
        rng.shuffle(&mut replacements);
        let (from, gate_count) = (reached.values.len(), reached.gates.len());
        for &value in replacements.iter().take(REPLACEMENTS_TRIED) {
            let mut pending = pending.clone();
            reached.push(reached.gate_for(value, 0, self.ternary)?);
            reached.close(&mut pending, from, self.ternary);
            if is_valid(&pending) {
                return Some(reached);
            }
            reached.truncate(gate_count);
        }
        None
    }

    /// The values that one gate can reach, and that let one more reach something `pending`.
    fn replacements(&self, reached: &Reached, pending: &[u64]) -> Vec<u64> {
        let (arity, mut found) = (2 + usize::from(self.ternary), Vec::new());
        let mut useful = FxHashSet::default();
        useful.reserve(pending.len() * reached.values.len());
        reached
            .for_each_sum(arity - 1, |sum| useful.extend(pending.iter().map(|value| value ^ sum)));
        reached.for_each_sum(arity, |sum| found.extend(useful.take(&sum)));
        found
    }

    fn program(&self) -> Program {
        let number = |mask: &u64| self.current.values.iter().position(|value| value == mask);
        let gates = self.current.gates.iter().map(|gate| gate.iter().filter_map(number).collect());
        Program::new(self.matrix, gates.collect())
    }
}
