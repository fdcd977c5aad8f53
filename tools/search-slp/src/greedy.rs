//! Paar's greedy method: keep adding the pair of values that the most rows share.
//!
//! It never cancels an input, so the other methods beat it, but it takes only milliseconds on the
//! largest matrix. So every search has a fair program from its start.
//!
//! Values of depths `d[i]` can be summed within depth D exactly if the sum of `2^d[i]`, their *load*,
//! is at most `2^D`. A row takes a pair only if its load then still fits.

use crate::{Matrix, Program};
use fastrand::Rng;
use std::collections::BinaryHeap;

/// A set of rows, a bit for each.
type Rows = [u64; Matrix::MAX_ROWS / 64];

struct Sums {
    /// For each value, the rows whose sums have it as a term.
    users: Vec<Rows>,
    /// For each value, 2^depth. No sum of 64 terms is deeper than 63.
    loads: Vec<u128>,
    /// For each row, how much more load it can take.
    room: Vec<u128>,
    gates: Vec<Vec<usize>>,
}

impl Sums {
    /// What a row's load grows by if it takes the XOR of two terms in their place.
    fn cost(&self, [a, b]: [usize; 2]) -> u128 {
        self.loads[a].abs_diff(self.loads[b])
    }

    /// The rows that can take the XOR of a pair. They only ever get fewer.
    fn takers(&self, [a, b]: [usize; 2]) -> impl Iterator<Item = usize> {
        let both = self.users[a].iter().zip(&self.users[b]).map(|(a, b)| a & b);
        let rows = both.enumerate().flat_map(|(limb, mut bits)| {
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros())?;
                bits &= bits - 1;
                Some(64 * limb + bit as usize)
            })
        });
        rows.filter(move |&row| self.room[row] >= self.cost([a, b]))
    }

    fn add(&mut self, [a, b]: [usize; 2]) {
        let mut users = Rows::default();
        for row in self.takers([a, b]).collect::<Vec<_>>() {
            self.room[row] -= self.cost([a, b]);
            users[row / 64] |= 1 << (row % 64);
            [a, b].iter().for_each(|&term| self.users[term][row / 64] ^= 1 << (row % 64));
        }
        self.users.push(users);
        self.loads.push(2 * self.loads[a].max(self.loads[b]));
        self.gates.push(vec![a, b]);
    }
}

/// Every row must be able to keep to `max_depth`.
pub fn solve(matrix: &Matrix, max_depth: u32, rng: &mut Rng) -> Program {
    let targets = matrix.targets();
    let column = |j: usize| {
        let mut rows = Rows::default();
        targets.iter().enumerate().for_each(|(i, row)| rows[i / 64] |= (row >> j & 1) << (i % 64));
        rows
    };
    let mut sums = Sums {
        users: (0..matrix.columns).map(column).collect(),
        loads: vec![1; matrix.columns],
        room: targets
            .iter()
            .map(|row| (1 << max_depth.min(64)) - u128::from(row.count_ones()))
            .collect(),
        gates: Vec::new(),
    };

    // A count in the queue may be too high by now, so it is checked when its turn comes.
    let (mut queue, mut queued) = (BinaryHeap::new(), 0);
    loop {
        for pair in (queued..sums.users.len()).flat_map(|b| (0..b).map(move |a| [a, b])) {
            let count = sums.takers(pair).count();
            queue.extend((count > 1).then(|| (count, rng.u32(..), pair)));
        }
        queued = sums.users.len();
        let Some((count, tie, pair)) = queue.pop() else { break };
        match sums.takers(pair).count() {
            now if now == count => sums.add(pair),
            now => queue.extend((now > 1).then_some((now, tie, pair))),
        }
    }

    // Nothing is shared any more. Summing the shallowest terms first keeps to the depth.
    for row in 0..targets.len() {
        let is_term = |&value: &usize| sums.users[value][row / 64] >> (row % 64) & 1 == 1;
        let mut terms: Vec<_> = (0..sums.users.len()).filter(is_term).collect();
        while terms.len() > 1 {
            terms.sort_by_key(|&term| sums.loads[term]);
            sums.gates.push(terms[..2].to_vec());
            sums.loads.push(2 * sums.loads[terms[1]]);
            terms.splice(..2, [sums.loads.len() - 1]);
        }
    }
    Program::new(matrix, sums.gates)
}
