//! The public cipher.

use super::alone::{self, Unfinished};
use super::lanes::lanes;
use crate::rounds::schedule::GiftKey;
use aead::consts::U16;
use aeadkit_common::internal::batch::Lanes;
use aeadkit_common::internal::mode::{Direction, HasBackend, Job, Mode, OnePass};
use aeadkit_common::{Backend, impl_piecewise, impl_piecewise_decrypt, named_aead};

/// The security proof covers 2^51 blocks.
const MAX_LEN: u64 = 16 << 51;

pub enum Cofb {}

impl Mode for Cofb {
    type Key = GiftKey;
    const MAX_MESSAGE: u64 = MAX_LEN;
    const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

    fn crypt(job: &mut Job<'_, GiftKey>, direction: Direction) {
        alone::crypt(job.key.backend(), job, direction);
    }

    #[inline]
    fn lanes<'k>(backend: Backend) -> Option<&'k Lanes<GiftKey>> {
        lanes(backend)
    }
}

impl OnePass for Cofb {
    type Progress = Unfinished;

    fn start(job: &mut Job<'_, GiftKey>) -> Unfinished {
        Unfinished::start(job)
    }
}

named_aead! {
    /// GIFT-COFB. One pass; **a nonce must never repeat**.
    GiftCofb(Cofb), key: U16, nonce: U16, tag: U16, new: GiftKey::new;
}
impl_piecewise!([] GiftCofb, Cofb);
impl_piecewise_decrypt!([] GiftCofb, Cofb);
