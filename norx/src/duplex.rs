//! The operations on one stored state.

use crate::form::Form;
use crate::group::{Adjacent, Domain, Group};
use crate::message::Parameters;
use crate::word::Width;
use aeadkit_common::internal::Simd;
use aeadkit_common::internal::scheduler::Data;
use core::marker::PhantomData;
use core::{mem, slice};

/// Works on one state at the level `S`, in the form `F`.
///
/// The methods that take [`Data`] absorb a `&[u8]`, and encrypt or decrypt what has an output.
#[derive(Clone, Copy)]
pub struct Duplex<S, F> {
    rounds: u8,
    decrypt: bool,
    types: PhantomData<(S, F)>,
}

impl<S: Simd, W: Width, F: Form<Word = W>> Duplex<S, F> {
    #[inline(always)]
    pub fn new(rounds: u8, decrypt: bool) -> Self {
        Self { rounds, decrypt, types: PhantomData }
    }

    /// Sets the state that goes into the first permutation.
    #[inline(always)]
    pub fn load(self, state: &mut W::State, parameters: &Parameters<W>, nonce: &[u8]) {
        Group::<F, 1>::first(parameters, nonce).store(slice::from_mut(state));
    }

    /// Adds `value` to a row.
    #[inline(always)]
    pub fn add(self, state: &mut W::State, row: usize, value: F) {
        let bytes = &mut state.as_mut()[row * W::ROW..];
        (F::read(bytes) ^ value).write(bytes);
    }

    /// Adds the domain and permutes.
    #[inline(always)]
    pub fn step(self, state: &mut W::State, domain: Domain) {
        self.keyed_steps(state, &[domain], &[0; 32]);
    }

    /// Takes a step in each domain, and adds `key` to the capacity after each.
    #[inline(always)]
    pub fn keyed_steps(self, state: &mut W::State, domains: &[Domain], key: &[u8]) {
        S::call(
            #[inline(always)]
            move || {
                let mut group = Group::<F, 1>::load(slice::from_ref(state));
                for domain in domains {
                    group.step::<S>(domain.row(), self.rounds);
                    group.add_to_capacity(F::read(key));
                }
                group.store(slice::from_mut(state));
            },
        );
    }

    /// Takes in the whole blocks of `data`, with a step before each.
    #[inline(always)]
    pub fn blocks<D: Data>(self, state: &mut W::State, domain: Domain, data: &mut D) {
        #[cfg(target_arch = "arm")]
        if const { S::NEON_ASSEMBLY } {
            return crate::neon::blocks::<S, W, D>(state, data, domain, self.rounds, self.decrypt);
        }
        if data.input().len() < W::BLOCK {
            return;
        }
        S::call(
            #[inline(always)]
            move || {
                let mut rest = mem::replace(data, D::empty());
                let mut group = Group::<F, 1>::load(slice::from_ref(state));
                while rest.input().len() >= W::BLOCK {
                    group.step::<S>(domain.row(), self.rounds);
                    group.exchange(Adjacent { data: &mut rest, count: 1 }, self.decrypt);
                    rest.skip(W::BLOCK);
                }
                group.store(slice::from_mut(state));
                *data = rest;
            },
        );
    }

    /// Takes in the next block of `data` after its step: a whole one, or else the padded rest.
    #[inline(always)]
    pub fn block<D: Data>(self, state: &mut W::State, data: &mut D) {
        S::call(
            #[inline(always)]
            move || {
                let mut group = Group::<F, 1>::load(slice::from_ref(state));
                group.exchange_any(data, self.decrypt);
                group.store(slice::from_mut(state));
            },
        );
    }

    /// Takes in all of `data`, and the padding.
    #[inline(always)]
    pub fn all<D: Data>(self, state: &mut W::State, domain: Domain, mut data: D) {
        self.blocks(state, domain, &mut data);
        self.step(state, domain);
        self.block(state, &mut data);
    }

    /// Takes in a header or a trailer. An empty one is not even padded.
    #[inline(always)]
    pub fn absorb(self, state: &mut W::State, domain: Domain, data: &[u8]) {
        if !data.is_empty() {
            self.all(state, domain, data);
        }
    }
}
