//! Assembly for 32-bit ARM. The conditions that choose it are false on every other CPU.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "arm"), allow(unused, clippy::extra_unused_type_parameters))]

mod interleaved;
mod neon_one;
mod neon_pair;

use crate::primitive::{Format, Interleaved, PairPermutation, Permutation, State};
use aeadkit_common::cpu::Simd;
use aeadkit_common::mode::{Data, Direction};
use core::marker::PhantomData;

/// One state in the general registers, as [`Interleaved`] words.
pub struct InterleavedAssembly<S>(PhantomData<S>);

impl<S: Simd> Permutation for InterleavedAssembly<S> {
    type Level = S;
    type Word = Interleaved;

    #[inline(always)]
    fn permute<F: Format>(state: &mut State<Interleaved>) {
        interleaved::last_rounds(state, F::ROUNDS);
    }
}

/// One or two states in the NEON registers.
pub struct NeonAssembly<S>(PhantomData<S>);

impl<S: Simd> Permutation for NeonAssembly<S> {
    type Level = S;
    type Word = u64;

    /// Absorbing a block of zeros only permutes.
    #[inline(always)]
    fn permute<F: Format>(state: &mut State<u64>) {
        neon_one::blocks::<S, F, _, false>(state, &[0; 16][..F::RATE]);
    }

    #[inline(always)]
    fn blocks<F: Format, D: Data>(state: &mut State<u64>, data: D, direction: Direction) {
        if const { D::WRITABLE } && direction == Direction::Decrypt {
            neon_one::blocks::<S, F, D, true>(state, data);
        } else {
            neon_one::blocks::<S, F, D, false>(state, data);
        }
    }
}

impl<S: Simd> PairPermutation for NeonAssembly<S> {
    #[inline(always)]
    fn blocks_of_pair<F: Format, D: Data, const DECRYPT: bool>(
        states: &mut [State<u64>; 2],
        mut strings: [D; 2],
    ) -> [D; 2] {
        neon_pair::blocks_of_pair::<S, F, D, DECRYPT>(states, &mut strings);
        strings
    }
}
