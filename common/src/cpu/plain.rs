//! The levels of a target that has only the portable one.

use super::Portable;

super::levels! {}
