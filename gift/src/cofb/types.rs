//! The public cipher.

use super::alone::{self, Unfinished};
use super::lanes::lanes;
use crate::rounds::schedule::GiftKey;
use aead::consts::U16;
use aeadkit_common::cpu::HasBackend;
use aeadkit_common::mode::{Direction, Grouping, Job, Mode, OnePass, Outline};
use aeadkit_common::{Backend, define_aead};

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
    fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<GiftKey>> {
        lanes(backend)
    }
}

impl OnePass for Cofb {
    type Progress = Unfinished;

    fn start(job: &mut Job<'_, GiftKey>) -> Unfinished {
        Unfinished::start(job)
    }
}

define_aead! {
    traits: [AeadBatch, Piecewise, PiecewiseDecrypt];

    /// GIFT-COFB. One pass; **a nonce must never repeat**.
    pub struct GiftCofb { mode: Cofb, nonce: U16, tag: U16, key: U16, new: GiftKey::new }
}
