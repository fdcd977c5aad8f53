//! Local search over sets of values.
//!
//! A solution is only a set of masks. It is valid if, starting from the inputs, gates can reach its
//! members one by one until they have reached every target. A step removes a member and, unless the
//! set is still valid, looks for another value to take its place.

use crate::{Matrix, Program};
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

const REPLACEMENTS_TRIED: usize = 40;
/// Replacements are sums of at most so many values, for gates of two and of three operands. Beyond
/// that, a step would take minutes and gigabytes, so it uses those nearest to what is missing.
const MOST_OPERANDS: [usize; 2] = [256, 96];
/// On one step in so many, the smallest set grows by two values, to leave its plateau.
const KICK_PERIOD: u32 = 200;

/// The masks of a gate's operands. Zero stands for none.
type Gate = [u64; 3];

fn output([a, b, c]: Gate) -> u64 {
    a ^ b ^ c
}

/// What a gate may be.
#[derive(Clone, Copy)]
pub struct Limits {
    pub ternary: bool,
    pub depth: u32,
}

/// The values that gates have reached.
#[derive(Clone)]
struct Reached {
    limits: Limits,
    values: Vec<u64>,
    depths: FxHashMap<u64, u32>,
    gates: Vec<Gate>,
}

impl Reached {
    /// The depth of `gate`, if its operands are reached and it keeps to the limit.
    fn depth(&self, gate: Gate) -> Option<u32> {
        let mut operands = gate.iter().filter(|&&operand| operand != 0);
        let depth =
            operands.try_fold(0, |depth, operand| Some(depth.max(self.depths.get(operand)? + 1)));
        depth.filter(|&depth| depth <= self.limits.depth)
    }

    /// Adds `gate` unless its value is known. Returns nothing if it has no [`depth`](Self::depth).
    fn push(&mut self, gate: Gate) -> Option<()> {
        let depth = self.depth(gate)?;
        if output(gate) != 0 && !self.depths.contains_key(&output(gate)) {
            self.depths.insert(output(gate), depth);
            self.values.push(output(gate));
            self.gates.push(gate);
        }
        Some(())
    }

    fn truncate(&mut self, gate_count: usize) {
        for gate in self.gates.drain(gate_count..) {
            self.depths.remove(&output(gate));
            self.values.pop();
        }
    }

    /// A gate for `value` whose first operand is one of `values[from..]`.
    fn gate_for(&self, value: u64, from: usize) -> Option<Gate> {
        self.values.iter().enumerate().skip(from).find_map(|(i, &a)| {
            let thirds = self.values[..if self.limits.ternary { i } else { 0 }].iter().copied();
            let mut gates = [0].into_iter().chain(thirds).map(|c| [a, value ^ a ^ c, c]);
            gates.find(|&gate| self.depths.contains_key(&gate[1]) && self.depth(gate).is_some())
        })
    }

    /// Reaches what it can of `pending`, which `values[..from]` alone are known not to reach.
    fn close(&mut self, pending: &mut Vec<u64>, mut from: usize) {
        while from < self.values.len() {
            let seen = self.values.len();
            pending.retain(|&value| {
                self.gate_for(value, from).and_then(|gate| self.push(gate)).is_none()
            });
            from = seen;
        }
    }

    /// The values that one gate can reach, and that let one more reach something `pending`.
    fn replacements(&self, pending: &[u64]) -> Vec<u64> {
        let (arity, mut found) = (2 + usize::from(self.limits.ternary), Vec::new());
        let (mut values, mut pending) = (self.values.clone(), pending);
        let most = MOST_OPERANDS[arity - 2];
        if values.len() > most {
            // The first pending values read the removed one, and the later ones mostly wait for them.
            pending = &pending[..pending.len().min(3)];
            let distance = |a: u64, b: &u64| 64 + (a ^ b).count_ones() - b.count_ones();
            values.sort_by_cached_key(|&a| pending.iter().map(|b| distance(a, b)).min());
            values.truncate(most);
        }
        let mut useful = FxHashSet::default();
        useful.reserve(pending.len() * values.len());
        for_each_sum(&values, arity - 1, |sum| {
            useful.extend(pending.iter().map(|value| value ^ sum))
        });
        for_each_sum(&values, arity, |sum| found.extend(useful.take(&sum)));
        found
    }
}

/// Calls `visit` with every XOR of one to `terms` of the values.
fn for_each_sum(values: &[u64], terms: usize, mut visit: impl FnMut(u64)) {
    for (i, &a) in values.iter().enumerate() {
        visit(a);
        for (j, &b) in values[..if terms > 1 { i } else { 0 }].iter().enumerate() {
            visit(a ^ b);
            values[..if terms > 2 { j } else { 0 }].iter().for_each(|c| visit(a ^ b ^ c));
        }
    }
}

/// A walk from one valid set to the next.
pub struct Walk<'a> {
    matrix: &'a Matrix,
    targets: FxHashSet<u64>,
    current: Reached,
    fewest: usize,
}

impl<'a> Walk<'a> {
    pub fn new(matrix: &'a Matrix, start: &Program, limits: Limits) -> Self {
        let values: Vec<_> = matrix.inputs().collect();
        let depths = values.iter().map(|&input| (input, 0)).collect();
        let mut current = Reached { limits, values, depths, gates: vec![] };
        // If two gates have one value, the shallower is kept, so none of them gets too deep.
        start.gates_by_depth().for_each(|gate| _ = current.push(gate));
        let (targets, fewest) = (matrix.targets().into_iter().collect(), start.gate_count());
        Self { matrix, targets, current, fewest }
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
            if reached.push(later).is_none() {
                pending.push(output(later));
            }
        }
        reached.close(&mut pending, 0);
        let is_valid = |pending: &[u64]| !pending.iter().any(|value| self.targets.contains(value));
        if is_valid(&pending) {
            return Some(reached);
        }

        let mut replacements = reached.replacements(&pending);
        replacements.retain(|&value| value != output(self.current.gates[gate]));
        rng.shuffle(&mut replacements);
        let (from, gate_count) = (reached.values.len(), reached.gates.len());
        for &value in replacements.iter().take(REPLACEMENTS_TRIED) {
            let mut pending = pending.clone();
            reached.gate_for(value, 0).and_then(|gate| reached.push(gate));
            reached.close(&mut pending, from);
            if is_valid(&pending) {
                return Some(reached);
            }
            reached.truncate(gate_count);
        }
        None
    }

    fn program(&self) -> Program {
        let number = |mask: &u64| self.current.values.iter().position(|value| value == mask);
        let gates = self.current.gates.iter().map(|gate| gate.iter().filter_map(number).collect());
        Program::new(self.matrix, gates.collect())
    }
}
