//! A straight-line program of XORs.

use crate::Matrix;
use fastrand::Rng;
use std::fmt;

/// Values are numbered: the inputs first, then one for each gate.
#[derive(Clone, Debug)]
pub struct Program {
    inputs: usize,
    /// The operands of each gate.
    gates: Vec<Vec<usize>>,
    /// The value of each row, or nothing for a row of zeros.
    outputs: Vec<Option<usize>>,
}

impl Program {
    /// The program of those `gates` that the rows of `matrix` need.
    pub(crate) fn new(matrix: &Matrix, gates: Vec<Vec<usize>>) -> Self {
        let mut program = Self { inputs: matrix.columns, gates, outputs: Vec::new() };
        let masks = program.masks();
        program.outputs =
            matrix.rows.iter().map(|row| masks.iter().position(|mask| mask == row)).collect();
        program.without_dead_gates()
    }

    /// Moves each gate that is read only once into its reader, if that leaves three operands.
    pub(crate) fn fused(mut self) -> Self {
        let uses = self.uses();
        for i in 0..self.gates.len() {
            let [a, b] = self.gates[i][..] else { continue };
            for (inner, other) in [(a, b), (b, a)] {
                if let Some(gate) = inner.checked_sub(self.inputs).filter(|_| uses[inner] == 1)
                    && let [c, d] = self.gates[gate][..]
                {
                    self.gates[i] = vec![c, d, other];
                }
            }
        }
        self.without_dead_gates()
    }

    /// The number of gates.
    pub fn gate_count(&self) -> usize {
        self.gates.len()
    }

    /// Whether the program computes `matrix`, found by replaying it.
    pub fn computes(&self, matrix: &Matrix) -> bool {
        let masks = self.masks();
        let outputs = self.outputs.iter().map(|output| output.map_or(0, |value| masks[value]));
        self.inputs == matrix.columns && outputs.eq(matrix.rows.iter().copied())
    }

    /// The most gates on any path.
    pub fn depth(&self) -> usize {
        self.depths().into_iter().fold(0, usize::max)
    }

    fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.inputs];
        for gate in &self.gates {
            depths.push(gate.iter().map(|&operand| depths[operand] + 1).fold(0, usize::max));
        }
        depths
    }

    /// The most values that are needed at any one time: the registers that the program takes.
    pub fn most_live(&self) -> usize {
        let mut uses = self.uses();
        let mut live = uses[..self.inputs].iter().filter(|&&count| count > 0).count();
        self.gates.iter().fold(live, |most, gate| {
            gate.iter().for_each(|&operand| uses[operand] -= 1);
            live = live + 1 - gate.iter().filter(|&&operand| uses[operand] == 0).count();
            most.max(live)
        })
    }

    /// The same gates in an order with few values live: the best of some greedy orders.
    pub fn scheduled(&self, rng: &mut Rng) -> Self {
        let tries = 2_000_000 / (self.gates.len().pow(2) + 1000);
        let orders = (0..tries).map(|_| self.reordered(self.greedy_order(rng)));
        orders.chain([self.clone()]).min_by_key(Self::most_live).expect("there is at least one")
    }

    /// Always takes a gate that frees the most operands.
    fn greedy_order(&self, rng: &mut Rng) -> Vec<usize> {
        let (mut uses, mut order) = (self.uses(), Vec::new());
        let mut done: Vec<_> = (0..uses.len()).map(|value| value < self.inputs).collect();
        while let Some(gate) = (0..self.gates.len())
            .filter(|&i| !done[self.inputs + i] && self.gates[i].iter().all(|&value| done[value]))
            .max_by_key(|&i| (self.gates[i].iter().filter(|&&v| uses[v] == 1).count(), rng.u32(..)))
        {
            self.gates[gate].iter().for_each(|&operand| uses[operand] -= 1);
            done[self.inputs + gate] = true;
            order.push(gate);
        }
        order
    }

    /// Reverses every wire, which gives a program for `transpose`.
    pub(crate) fn reversed(&self, transpose: &Matrix) -> Self {
        let (mut terms, mut gates) = (vec![Vec::new(); self.inputs + self.gates.len()], Vec::new());
        for (row, output) in self.outputs.iter().enumerate() {
            output.iter().for_each(|&value| terms[value].push(row));
        }
        while let Some(readers) = terms.pop() {
            let sum = readers.into_iter().reduce(|a, b| {
                gates.push(vec![a, b]);
                transpose.columns + gates.len() - 1
            });
            if let Some(gate) = terms.len().checked_sub(self.inputs) {
                self.gates[gate].iter().for_each(|&operand| terms[operand].extend(sum));
            }
        }
        Self::new(transpose, gates)
    }

    /// The mask of each value.
    fn masks(&self) -> Vec<u64> {
        let mut masks: Vec<u64> = (0..self.inputs).map(|j| 1 << j).collect();
        for gate in &self.gates {
            masks.push(gate.iter().fold(0, |sum, &operand| sum ^ masks[operand]));
        }
        masks
    }

    /// The masks of each gate's operands, with zero for none, from the shallowest gate on.
    pub(crate) fn gates_by_depth(&self) -> impl Iterator<Item = [u64; 3]> {
        let mut gates: Vec<_> =
            self.depths().into_iter().skip(self.inputs).zip(&self.gates).collect();
        gates.sort_by_key(|&(depth, _)| depth);
        let masks = self.masks();
        gates
            .into_iter()
            .map(move |(_, gate)| [0, 1, 2].map(|i| gate.get(i).map_or(0, |&v| masks[v])))
    }

    /// How often each value is read by a gate or as an output.
    fn uses(&self) -> Vec<usize> {
        let mut uses = vec![0; self.inputs + self.gates.len()];
        let reads = self.gates.iter().flatten().chain(self.outputs.iter().flatten());
        reads.for_each(|&value| uses[value] += 1);
        uses
    }

    fn without_dead_gates(&self) -> Self {
        let (mut uses, mut kept) = (self.uses(), Vec::new());
        for (i, gate) in self.gates.iter().enumerate().rev() {
            match uses[self.inputs + i] {
                0 => gate.iter().for_each(|&operand| uses[operand] -= 1),
                _ => kept.push(i),
            }
        }
        self.reordered(kept.into_iter().rev())
    }

    fn reordered(&self, order: impl IntoIterator<Item = usize>) -> Self {
        let mut numbers: Vec<_> = (0..self.inputs + self.gates.len()).collect();
        let mut gates = Vec::new();
        for old in order {
            numbers[self.inputs + old] = self.inputs + gates.len();
            gates.push(self.gates[old].iter().map(|&operand| numbers[operand]).collect());
        }
        let outputs = self.outputs.iter().map(|output| output.map(|old| numbers[old])).collect();
        Self { inputs: self.inputs, gates, outputs }
    }

    /// Each assignment, as a name and an expression. `input` names the inputs.
    fn assignments(&self, input: fn(usize) -> String, zero: &str) -> Vec<(String, String)> {
        let (mut names, mut lines): (Vec<_>, _) = ((0..self.inputs).map(input).collect(), vec![]);
        let mut temporaries = (0..).map(|i| format!("t{i}"));
        for gate in &self.gates {
            let row = self.outputs.iter().position(|&output| output == Some(names.len()));
            let name = row.map(|row| format!("y{row}")).or_else(|| temporaries.next());
            let operands: Vec<_> = gate.iter().map(|&operand| names[operand].as_str()).collect();
            lines.extend(name.clone().map(|name| (name, operands.join(" ^ "))));
            names.extend(name);
        }
        for (row, output) in self.outputs.iter().enumerate() {
            let (name, value) = (format!("y{row}"), output.map_or(zero, |value| &names[value]));
            if name != value {
                lines.push((name, value.to_string()));
            }
        }
        lines
    }

    /// The program as a Rust function, for any type with an XOR.
    pub fn to_rust(&self) -> String {
        let (inputs, outputs) = (self.inputs, self.outputs.len());
        let default = if self.outputs.contains(&None) { " + Default" } else { "" };
        let mut text = format!(
            "pub fn multiply<T>(x: [T; {inputs}]) -> [T; {outputs}]\n\
             where\n    T: Copy + core::ops::BitXor<Output = T>{default},\n{{\n"
        );
        for (name, value) in self.assignments(|j| format!("x[{j}]"), "T::default()") {
            text += &format!("    let {name} = {value};\n");
        }
        let names: Vec<_> = (0..outputs).map(|row| format!("y{row}")).collect();
        text + &format!("    [{}]\n}}\n", names.join(", "))
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.assignments(|j| format!("x{j}"), "0");
        lines.iter().try_for_each(|(name, value)| writeln!(f, "{name} = {value}"))
    }
}
