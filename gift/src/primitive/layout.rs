//! The two orders in which the bits of a state are written down.

/// How 16 bytes in memory make a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// A big-endian word for each slice: `Gift128b`.
    Slices,
    /// A nibble for each column, the last column first: `Gift128` and `Gift64`.
    Nibbles,
}
