//! The columns and diagonals of a 4x4 state, shared by NORX and BLAKE2.
