//! A matrix of bits.

/// Bit j of a row is column j.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    pub(crate) rows: Vec<u64>,
    pub(crate) columns: usize,
}

impl Matrix {
    /// The most columns.
    pub const MAX_COLUMNS: usize = 64;
    /// The most rows.
    pub const MAX_ROWS: usize = 256;

    /// The numbers of rows and of columns.
    pub fn size(&self) -> [usize; 2] {
        [self.rows.len(), self.columns]
    }

    /// The different rows that need a gate.
    pub fn targets(&self) -> Vec<u64> {
        let mut targets: Vec<_> =
            self.rows.iter().copied().filter(|row| row.count_ones() > 1).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = u64> + use<> {
        (0..self.columns).map(|j| 1 << j)
    }

    /// The transpose, if it has few enough columns.
    pub(crate) fn transposed(&self) -> Option<Self> {
        let column = |j| self.rows.iter().rev().fold(0, |column, row| column << 1 | row >> j & 1);
        (self.rows.len() <= Self::MAX_COLUMNS).then(|| Self {
            rows: (0..self.columns).map(column).collect(),
            columns: self.rows.len(),
        })
    }
}
