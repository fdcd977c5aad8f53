//! The public AEADs.

use crate::alone::{self, Progress};
use crate::block::Key;
use crate::opp::Piece;
use crate::{queue, sponges};
use aead::consts::{U16, U32, U128};
use aeadkit_common::internal::batch::Lanes;
use aeadkit_common::internal::mode::{self, Direction, Job, Mode, Next, OnePass};
use aeadkit_common::{Backend, impl_piecewise, named_aead};

named_aead! {
    /// OPP (as repaired in 2018) with 4 rounds. One pass; **a nonce must never repeat**.
    Opp4(Opp), key: U32, nonce: U16, tag: U32, new: Key::new::<4>;

    /// OPP (as repaired in 2018) with 6 rounds. One pass; **a nonce must never repeat**.
    Opp6(Opp), key: U32, nonce: U16, tag: U32, new: Key::new::<6>;

    /// MRO with 4 rounds. Two parallel passes; a repeated nonce reveals only whether the whole
    /// input was repeated.
    Mro4(Mro), key: U32, nonce: U16, tag: U32, new: Key::new::<4>;

    /// MRO with 6 rounds. Two parallel passes; a repeated nonce reveals only whether the whole
    /// input was repeated.
    Mro6(Mro), key: U32, nonce: U16, tag: U32, new: Key::new::<6>;

    /// MRS with 4 rounds. Two serial passes; a repeated nonce reveals only whether the whole input
    /// was repeated.
    Mrs4(Mrs), key: U32, nonce: U16, tag: U32, new: Key::new::<4>;

    /// MRS with 6 rounds. Two serial passes; a repeated nonce reveals only whether the whole input
    /// was repeated.
    Mrs6(Mrs), key: U32, nonce: U16, tag: U32, new: Key::new::<6>;
}
impl_piecewise!([] Opp4, Opp);
impl_piecewise!([] Opp6, Opp);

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
            fn lanes<'k>(backend: Backend) -> Option<&'k Lanes<Key>> {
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
