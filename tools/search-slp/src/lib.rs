//! Searches for the shortest XOR program of a binary matrix.
