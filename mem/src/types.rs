//! The public AEADs.

use crate::forms::{Mro, Mrs, Opp};
use crate::primitive::block::Key;
use aead::consts::{U16, U32};
use aeadkit_common::define_aead;

define_aead! {
    traits: [AeadBatch, Piecewise];

    /// OPP (as repaired in 2018) with 4 rounds. One pass; **a nonce must never repeat**.
    pub struct Opp4 { mode: Opp, nonce: U16, tag: U32, key: U32, new: Key::new::<4> }

    /// OPP (as repaired in 2018) with 6 rounds. One pass; **a nonce must never repeat**.
    pub struct Opp6 { mode: Opp, nonce: U16, tag: U32, key: U32, new: Key::new::<6> }
}

define_aead! {
    traits: [AeadBatch];

    /// MRO with 4 rounds. Two parallel passes; a repeated nonce reveals only whether the whole
    /// input was repeated.
    pub struct Mro4 { mode: Mro, nonce: U16, tag: U32, key: U32, new: Key::new::<4> }

    /// MRO with 6 rounds. Two parallel passes; a repeated nonce reveals only whether the whole
    /// input was repeated.
    pub struct Mro6 { mode: Mro, nonce: U16, tag: U32, key: U32, new: Key::new::<6> }

    /// MRS with 4 rounds. Two serial passes; a repeated nonce reveals only whether the whole input
    /// was repeated.
    pub struct Mrs4 { mode: Mrs, nonce: U16, tag: U32, key: U32, new: Key::new::<4> }

    /// MRS with 6 rounds. Two serial passes; a repeated nonce reveals only whether the whole input
    /// was repeated.
    pub struct Mrs6 { mode: Mrs, nonce: U16, tag: U32, key: U32, new: Key::new::<6> }
}
