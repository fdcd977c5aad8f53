//! The steps in which Deoxys-BC takes the consecutive blocks of one string.

use super::passes::Pass;
use super::{crypt_vector, next_step};
use crate::arm;
use crate::primitive::bc::instructions::{cipher, crypt_consecutive};
use crate::primitive::bc::tables::WINDOW;
use crate::primitive::bc::window_keys::WindowKeys;
use crate::primitive::bc::{Schedule, planes};
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::Vector;
use aeadkit_common::inlined;
use aeadkit_common::secret::Zero;

/// The tweaks `base ^ first`, `base ^ (first + 1)` and so on, in the lanes of one vector.
#[inline(always)]
pub fn numbered<V: Vector>(base: V::Lane, first: u64) -> V {
    let offsets = V::from_lanes(inlined!(|lane| Vector::splat_u128(lane as u128)));
    V::splat_u128(first.into()).add::<u64>(offsets).reverse_bytes() ^ V::splat(base)
}

/// Takes a pass over a string whose blocks are numbered from 0, within the calling kernel and in steps
/// of up to eight vectors. Returns its sum, spread over the lanes.
#[inline(always)]
pub fn in_kernel<A: Aes, P: Pass<Blocks<A>>, const INVERSE: bool>(
    key: &Schedule,
    base: A::V128,
    source: P::Source,
) -> Blocks<A> {
    let mut cursor = Cursor::<A, P, INVERSE> { key, base, next: 0, pass: P::new(source) };
    let (bytes, mut tweaks) = (Blocks::<A>::BYTES, cursor.tweaks());
    if cursor.pass.len() > 4 * bytes {
        while cursor.pass.len() >= 8 * bytes {
            cursor.exactly::<8>(cursor.tweaks(), 8 * bytes);
        }
        if cursor.pass.len() > 4 * bytes {
            cursor.exactly::<4>(cursor.tweaks(), 4 * bytes);
        }
        tweaks = cursor.tweaks();
    }
    if cursor.pass.len() > 0 {
        cursor.up_to_four(tweaks);
    }
    cursor.pass.sum()
}

/// The same from block `first` on, in a subroutine that all callers share and that has every kind of step.
/// The sum is folded.
#[inline(always)]
pub fn in_subroutine<A: Aes, P: Pass<Blocks<A>>, const INVERSE: bool>(
    key: &Schedule,
    base: A::V128,
    first: u64,
    source: P::Source,
) -> A::V128 {
    A::call(inlined!(move || {
        let mut cursor = Cursor::<A, P, INVERSE> { key, base, next: first, pass: P::new(source) };
        while cursor.pass.len() > 0 {
            next_step(&mut cursor);
        }
        cursor.pass.sum().fold()
    }))
}

/// The same within the calling kernel, a vector at a time. A few blocks then need not wipe the subroutine's frame.
#[inline(always)]
pub fn by_vectors<A: Aes, P: Pass<Blocks<A>>, const INVERSE: bool>(
    key: &Schedule,
    base: A::V128,
    first: u64,
    source: P::Source,
) -> A::V128 {
    let mut cursor = Cursor::<A, P, INVERSE> { key, base, next: first, pass: P::new(source) };
    while cursor.pass.len() > 0 {
        cursor.exactly::<1>(cursor.tweaks(), cursor.pass.len().min(Blocks::<A>::BYTES));
    }
    cursor.pass.sum().fold()
}

/// A pass that is under way.
pub struct Cursor<'a, A: Aes, P, const INVERSE: bool> {
    key: &'a Schedule,
    base: A::V128,
    /// The number of the next block.
    next: u64,
    pass: P,
}

impl<A: Aes, P: Pass<Blocks<A>>, const INVERSE: bool> Cursor<'_, A, P, INVERSE> {
    /// Whether the next block's number is a multiple of the blocks in `count` vectors, as a step of that
    /// many needs. Only a message in pieces may be off such a boundary.
    #[inline(always)]
    pub fn is_aligned(&self, count: usize) -> bool {
        self.next.is_multiple_of((count * Blocks::<A>::LANES) as u64)
    }

    /// The number of whole vectors left.
    #[inline(always)]
    pub fn vectors(&self) -> usize {
        self.pass.len() / Blocks::<A>::BYTES
    }

    /// Takes all the whole steps of `N` vectors that are left, with the subtweakeys of each window.
    #[inline(always)]
    pub fn in_windows<const N: usize>(&mut self) {
        let (mut keys, len) = (WindowKeys::<INVERSE>::default(), N * Blocks::<A>::BYTES);
        while self.pass.len() >= len {
            keys.fill::<A>(
                self.key,
                numbered(self.base, self.next / WINDOW as u64 * WINDOW as u64),
            );
            let in_window = 16 * (WINDOW - self.next as usize % WINDOW);
            for _ in 0..self.pass.len().min(in_window) / len {
                let (inputs, keys) = (self.pass.inputs::<N>(len), keys.for_step(self.next));
                self.finish(len, cipher::<A::Many, _, N, INVERSE>(self.key.rounds(), keys, inputs));
            }
        }
    }

    /// Takes eight vectors as bit planes.
    #[inline(always)]
    pub fn eight_as_planes(&mut self) {
        let len = 8 * Blocks::<A>::BYTES;
        let mut blocks = self.pass.inputs::<8>(len);
        planes::crypt_consecutive::<A, INVERSE>(self.key, self.tweaks(), &mut blocks);
        self.finish(len, blocks);
    }

    /// Takes all that is left, which is under eight vectors, as bit planes that are partly empty.
    #[inline(always)]
    pub fn rest_as_planes(&mut self) {
        let (bytes, mut blocks) = (Blocks::<A>::BYTES, [Zero::zeroed(); 8]);
        let count = self.pass.len().div_ceil(bytes);
        for (n, block) in blocks[..count].iter_mut().enumerate() {
            *block = self.pass.input(n);
        }
        planes::crypt_consecutive::<A, INVERSE>(self.key, self.tweaks(), &mut blocks);
        for &block in &blocks[..count] {
            self.finish(self.pass.len().min(bytes), [block]);
        }
    }

    /// Takes eight blocks in 32-bit ARM's assembly.
    #[inline(always)]
    pub fn eight_in_assembly(&mut self) {
        let len = 8 * Blocks::<A>::BYTES;
        let mut blocks = self.pass.inputs::<8>(len);
        arm::crypt::<A, _, 8, INVERSE>(self.key, self.tweaks(), &mut blocks);
        self.finish(len, blocks);
    }

    /// The tweaks of the next vector.
    #[inline(always)]
    pub fn tweaks(&self) -> Blocks<A> {
        numbered(self.base, self.next)
    }

    /// Takes four vectors, or as many as are left. It is given the next `tweaks`, which for a short string
    /// are nearly constants.
    #[inline(always)]
    pub fn up_to_four(&mut self, tweaks: Blocks<A>) {
        let (len, bytes) = (self.pass.len(), Blocks::<A>::BYTES);
        if len <= bytes {
            self.exactly::<1>(tweaks, len);
        } else if len <= 2 * bytes {
            self.exactly::<2>(tweaks, len);
        } else if len <= 3 * bytes {
            self.exactly::<3>(tweaks, len);
        } else {
            self.exactly::<4>(tweaks, len.min(4 * bytes));
        }
    }

    #[inline(always)]
    fn exactly<const N: usize>(&mut self, tweaks: Blocks<A>, len: usize) {
        let inputs = self.pass.inputs::<N>(len);
        self.finish(len, crypt_consecutive::<A::Many, N, INVERSE>(self.key, tweaks, inputs));
    }

    /// Takes the blocks up to the next boundary of a vector.
    #[inline(always)]
    pub fn one(&mut self) {
        let len = self
            .pass
            .len()
            .min(Blocks::<A>::BYTES - 16 * (self.next as usize % Blocks::<A>::LANES));
        let (tweaks, [input]) = (self.tweaks(), self.pass.inputs(len));
        self.finish(len, [crypt_vector::<A::Many, INVERSE>(self.key, tweaks, input)]);
    }

    #[inline(always)]
    fn finish<const N: usize>(&mut self, len: usize, outputs: [Blocks<A>; N]) {
        self.pass.outputs(len, outputs);
        self.next += len as u64 / 16;
    }
}
