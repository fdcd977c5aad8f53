//! Any number of independent blocks, each stretch in the form that suits its length.

use super::layout::Layout;
use super::planes::{self, SharedKey};
use super::schedule::{GiftKey, Schedule};
use super::single::{OneAtATime, State};
use super::variant::Variant;
use crate::one_at_a_time;
use aeadkit_common::cpu::{HasBackend, Simd, Vector};
use aeadkit_common::mode::Io;
use aeadkit_common::secret::Scratch;
use aeadkit_common::{array, each, inlined, kernel};

/// Up to this many bytes go faster one state after another than as a mostly empty group.
const FEW: usize = 32;

impl<G: Variant> Schedule<G> {
    /// Encrypts, or decrypts, whole blocks.
    #[inline]
    pub fn apply<const INVERSE: bool>(&self, layout: Layout, mut io: Io<'_>) {
        if const { INVERSE } {
            decrypt(self.backend(), self, layout, &mut io);
        } else {
            encrypt(self.backend(), self, layout, &mut io);
        }
    }
}

impl GiftKey {
    /// Encrypts whole `Gift128b` blocks in place. Other crates call this copy of the code.
    #[inline(never)]
    pub fn encrypt_sliced(&self, blocks: &mut [u8]) {
        self.apply::<false>(Layout::Slices, blocks.into());
    }
}

kernel! {
    fn encrypt<S: Simd, G: Variant>(key: &Schedule<G>, layout: Layout, io: &mut Io<'_>) {
        apply::<S, G, false>(key, layout, io.reborrow());
    }

    fn decrypt<S: Simd, G: Variant>(key: &Schedule<G>, layout: Layout, io: &mut Io<'_>) {
        apply::<S, G, true>(key, layout, io.reborrow());
    }
}

#[inline(always)]
fn apply<S: Simd, G: Variant, const INVERSE: bool>(
    key: &Schedule<G>,
    layout: Layout,
    mut io: Io<'_>,
) {
    if const { S::HAS_VECTORS } && io.len() > FEW {
        S::call(inlined!(|| in_groups::<S, G, INVERSE>(key, layout, &mut io)));
    }
    if !io.is_empty() {
        one_at_a_time!(S, key, |cipher| in_turn::<_, INVERSE>(cipher, layout, io));
    }
}

/// Leaves [`FEW`] bytes in `io` at most.
#[inline(always)]
fn in_groups<S: Simd, G: Variant, const INVERSE: bool>(
    key: &Schedule<G>,
    layout: Layout,
    io: &mut Io<'_>,
) {
    let (mut keys, group) = (SharedKey::<S, G>::empty(), 8 * S::Wide::BYTES);
    keys.expand(key);
    // AVX2 spills a second group, and only encryption's longer chain makes up for that.
    if const { S::REGISTERS >= 32 || S::Wide::LANES > 1 && !INVERSE } && io.len() >= 2 * group {
        let pairs = io.take(io.len() - io.len() % (2 * group));
        planes::apply::<S, G, INVERSE, 2>(&keys, layout, pairs);
    }
    if io.len() >= group {
        planes::apply::<S, G, INVERSE, 1>(&keys, layout, io.take(io.len() - io.len() % group));
    }
    if io.len() > FEW {
        let (mut padded, len) = (Scratch([0; 8 * 64]), io.len());
        padded[..len].copy_from_slice(io.input());
        planes::apply::<S, G, INVERSE, 1>(&keys, layout, (&mut padded[..group]).into());
        io.take(len).output().copy_from_slice(&padded[..len]);
    }
}

#[inline(always)]
fn in_turn<C: OneAtATime, const INVERSE: bool>(cipher: &C, layout: Layout, mut io: Io<'_>) {
    while const { !INVERSE && C::OVERLAPS } && io.len() >= 32 {
        let mut pair = io.take(32);
        let states = cipher.encrypt_two(array!(n => C::State::enter(layout, pair.load(n))));
        each!(n in 2 => pair.store(n, states[n].leave(layout)));
    }
    while !io.is_empty() {
        let mut one = io.take(io.len().min(16));
        let state = C::State::enter(layout, one.load(0));
        let state = if const { INVERSE } { cipher.decrypt(state) } else { cipher.encrypt(state) };
        one.store(0, state.leave(layout));
    }
}
