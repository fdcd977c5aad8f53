//! The public AEADs.

use crate::alone::{self, Progress};
use crate::block::Key;
use crate::opp::Piece;
use crate::{queue, sponges};
use aead::consts::{U16, U32, U128};
use aeadkit_common::mode::{Direction, Grouping, Job, Mode, Next, OnePass, Outline};
use aeadkit_common::{Backend, define_aead, mode};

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

/// Defines a `Mode` from its function for one message, and the one that finds its lanes.
macro_rules! modes {
    ($($name:ident: $crypt:expr, $lanes:path;)*) => {$(
        pub struct $name;

        impl Mode for $name {
            type Key = Key;

            #[inline]
            fn crypt(job: &mut Job<'_, Key>, direction: Direction) {
                $crypt(job.key.backend, job, direction);
            }

            #[inline]
            fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<Key>> {
                $lanes(backend)
            }
        }
    )*};
}

modes! {
    Opp: |backend, job, direction| alone::opp(backend, job, Piece::WHOLE, None, direction), queue::opp_lanes;
    Mro: alone::mro, queue::mro_lanes;
    Mrs: sponges::mrs, sponges::mrs_lanes;
}

impl OnePass for Opp {
    type Progress = Progress;

    fn start(job: &mut Job<'_, Key>) -> Progress {
        let (mut progress, piece) = (Progress::new(), Piece { is_first: true, is_last: false });
        alone::opp(job.key.backend, job, piece, Some(&mut progress), Direction::Encrypt);
        progress
    }
}

impl mode::Progress for Progress {
    type Key = Key;
    type BlockSize = U128;

    fn advance(&mut self, job: &mut Job<'_, Key>, next: Next, direction: Direction) {
        let piece = Piece { is_first: false, is_last: next == Next::End };
        alone::opp(job.key.backend, job, piece, Some(self), direction);
    }
}
