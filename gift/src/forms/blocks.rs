//! The bare block ciphers on independent blocks: many at once as planes, or a few in turn.

use crate::primitive::columns::Columns;
use crate::primitive::layout::Layout;
use crate::primitive::planes::{self, SharedKey};
use crate::primitive::schedule::Schedule;
use crate::primitive::single::{OneAtATime, State};
use crate::primitive::variant::Variant;
use crate::primitive::words;
use aeadkit_common::cpu::{Simd, Vector};
use aeadkit_common::mode::Io;
use aeadkit_common::secret::Scratch;
use aeadkit_common::{array, each, inlined};

/// Takes eight or sixteen vectors at a time. A remainder of up to two states stays in `io`, and a
/// longer one is padded to eight vectors.
#[inline(always)]
pub fn in_planes<S: Simd, G: Variant, const INVERSE: bool>(
    key: &Schedule<G>,
    layout: Layout,
    io: &mut Io<'_>,
) {
    S::call(inlined!(move || {
        let (mut keys, set) = (SharedKey::<S, G>::empty(), 8 * S::Wide::BYTES);
        keys.expand(key);
        // Two sets of planes spill AVX2's registers. Only encryption, whose rounds have the higher
        // latency, still gains from the second.
        if const { S::REGISTERS >= 32 || S::Wide::LANES > 1 && !INVERSE } && io.len() >= 2 * set {
            let pairs = io.take(io.len() - io.len() % (2 * set));
            planes::apply::<S, G, INVERSE, 2>(&keys, layout, pairs);
        }
        if io.len() >= set {
            planes::apply::<S, G, INVERSE, 1>(&keys, layout, io.take(io.len() - io.len() % set));
        }
        if io.len() > 32 {
            let (mut padded, len) = (Scratch([0; 8 * 64]), io.len());
            padded[..len].copy_from_slice(io.input());
            planes::apply::<S, G, INVERSE, 1>(&keys, layout, (&mut padded[..set]).into());
            io.take(len).output().copy_from_slice(&padded[..len]);
        }
    }));
}

/// [`encrypt_in_turn`] as columns. Their table has a frame of its own, which planes then need not wipe.
#[inline(always)]
pub fn encrypt_in_columns<S: Simd, G: Variant>(key: &Schedule<G>, layout: Layout, io: &mut Io<'_>) {
    S::call(inlined!(move || {
        Columns::<S, G>::with(
            key,
            inlined!(|cipher| encrypt_in_turn(cipher, layout, io.reborrow())),
        );
    }));
}

/// Encrypts one state after another, or two where their rounds overlap.
#[inline(always)]
pub fn encrypt_in_turn<C: OneAtATime>(cipher: &C, layout: Layout, mut io: Io<'_>) {
    while const { C::OVERLAPS } && io.len() >= 32 {
        let mut pair = io.take(32);
        let states = cipher.encrypt_two(array!(n => C::State::enter(layout, pair.load(n))));
        each!(n in 2 => pair.store(n, states[n].leave(layout)));
    }
    each_state(layout, io, inlined!(|state| cipher.encrypt(state)));
}

/// Decrypts one state after another, as words.
#[inline(always)]
pub fn decrypt_in_turn<G: Variant>(key: &Schedule<G>, layout: Layout, io: Io<'_>) {
    each_state(layout, io, inlined!(|state| words::decrypt(key, state)));
}

/// The last state may have only one block of GIFT-64.
#[inline(always)]
fn each_state<T: State>(layout: Layout, mut io: Io<'_>, cipher: impl Fn(T) -> T) {
    while !io.is_empty() {
        let mut one = io.take(io.len().min(16));
        one.store(0, cipher(T::enter(layout, one.load(0))).leave(layout));
    }
}
