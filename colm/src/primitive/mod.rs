//! AES-128's key, and COLM's two linear steps on whole vectors. The cipher itself is in `common`.

pub mod key;
pub mod masks;
pub mod mix;
