//! Deoxys-II over SKINNY-128-256.

use super::{Schedule, Skinny};
use crate::deoxys_ii::Job;
use crate::tweakable::MAX_LEN;
use aead::array::Array;
use aead::consts::{U15, U16};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Block, Io, Kernel, Mode, Simd, Verdict};

#[derive(Clone)]
pub struct DeoxysIISkinny(Schedule);

impl Mode for DeoxysIISkinny {
    type KeySize = U16;
    type NonceSize = U15;
    type TagSize = U16;
    const MAX_MESSAGE: u64 = MAX_LEN;
    const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self(Schedule::new(key, backend))
    }

    fn backend(&self) -> Backend {
        self.0.backend()
    }

    fn seal(&self, nonce: &Array<u8, U15>, ad: &[u8], io: Io<'_>) -> Array<u8, U16> {
        self.0.backend().run(Seal(&self.0, Job { nonce: &nonce.0, ad, io })).into()
    }

    fn open(&self, nonce: &Array<u8, U15>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U16>) -> Verdict {
        let job = Job { nonce: &nonce.0, ad, io };
        Verdict::compare(&self.0.backend().run(Open(&self.0, job, &tag.0)), tag)
    }
}

struct Seal<'a>(&'a Schedule, Job<'a>);

impl Kernel for Seal<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<S: Simd>(self) -> Block {
        self.1.seal(&Skinny::<S>::new(self.0))
    }
}

struct Open<'a>(&'a Schedule, Job<'a>, &'a Block);

impl Kernel for Open<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<S: Simd>(self) -> Block {
        self.1.open(&Skinny::<S>::new(self.0), self.2)
    }
}
