//! Any number of independent blocks, each stretch in the form that suits its length.

use super::variant::Variant;
use super::{Block128, Layout, Planes, Schedule, Serial, SerialJob};
use aeadkit_common::internal::{Io, Kernel, Secret, Simd, Vector};
use aeadkit_common::{array, each};

/// Up to this many bytes go faster one state after another than as a mostly empty group.
const FEW: usize = 32;

impl<G: Variant> Schedule<G> {
    /// Encrypts, or decrypts, whole blocks.
    #[inline]
    pub fn apply<const INVERSE: bool>(&self, layout: Layout, io: Io<'_>) {
        if io.len() <= FEW {
            self.backend().run(Few::<G, INVERSE> { key: self, layout, io });
        } else {
            self.backend().run(Many::<G, INVERSE> { key: self, layout, io });
        }
    }
}

impl Schedule<Block128> {
    /// Encrypts whole `Gift128b` blocks in place. Other crates call this copy of the code.
    #[inline(never)]
    pub fn encrypt_sliced(&self, blocks: &mut [u8]) {
        self.apply::<false>(Layout::Slices, blocks.into());
    }
}

struct Few<'a, G, const INVERSE: bool> {
    key: &'a Schedule<G>,
    layout: Layout,
    io: Io<'a>,
}

impl<G: Variant, const INVERSE: bool> Kernel for Few<'_, G, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        if !self.io.is_empty() {
            self.key.run_serial::<S, _>(self);
        }
    }
}

impl<G: Variant, const INVERSE: bool> SerialJob for Few<'_, G, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn run<C: Serial>(self, cipher: &C) {
        let Self { layout, mut io, .. } = self;
        while const { !INVERSE && C::OVERLAPS } && io.len() >= 32 {
            let mut pair = io.take(32);
            let states = cipher.encrypt_two(array!(n => C::enter(layout, pair.load(n))));
            each!(n in 2 => pair.store(n, C::leave(layout, states[n])));
        }
        while !io.is_empty() {
            let mut one = io.take(io.len().min(16));
            let state = C::enter(layout, one.load(0));
            let state =
                if const { INVERSE } { cipher.decrypt(state) } else { cipher.encrypt(state) };
            one.store(0, C::leave(layout, state));
        }
    }
}

struct Many<'a, G, const INVERSE: bool> {
    key: &'a Schedule<G>,
    layout: Layout,
    io: Io<'a>,
}

impl<G: Variant, const INVERSE: bool> Kernel for Many<'_, G, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Self { key, layout, mut io } = self;
        if const { S::REGISTERS > 0 } {
            let (mut planes, group) = (Planes::<S, G>::empty(), 8 * S::Wide::BYTES);
            planes.expand(key);
            // AVX2 spills a second group, and only encryption's longer chain makes up for that.
            if const { S::REGISTERS >= 32 || S::Wide::LANES > 1 && !INVERSE }
                && io.len() >= 2 * group
            {
                planes.apply::<INVERSE, 2>(layout, io.take(io.len() - io.len() % (2 * group)));
            }
            if io.len() >= group {
                planes.apply::<INVERSE, 1>(layout, io.take(io.len() - io.len() % group));
            }
            if io.len() > FEW {
                let (mut padded, len) = (Secret([0; 8 * 64]), io.len());
                padded[..len].copy_from_slice(io.input());
                planes.apply::<INVERSE, 1>(layout, (&mut padded[..group]).into());
                return io.output().copy_from_slice(&padded[..len]);
            }
        }
        if !io.is_empty() {
            key.backend().run(Few::<G, INVERSE> { key, layout, io });
        }
    }
}
