//! Gray-code masking.

use super::Mask;
use crate::secret::Secret;
use aead::array::Array;

/// One step in 256 needs a multiple beyond these, and computes it.
const STORED: usize = 8;

/// Gray-code masking as in OCB, over the multiples `L_j` that `M` reaches in j steps.
///
/// Mask i is `offset ^ G(i)`, where `G(0)` is zero and `G(i) = G(i - 1) ^ L_j`, with j the number of
/// trailing zeros of i. The position i is public: it decides the time that a step takes.
///
/// ```
/// use aeadkit_common::masks::{Double128, Gray, Mask};
///
/// let mut mask = Gray::new(Double128::new(&[1; 16].into()), &[0x80; 16].into());
/// mask.step();
/// mask.step();
/// assert_eq!(mask.to_bytes(), [0x80 ^ 1 ^ 2; 16]);
/// ```
#[derive(Clone)]
pub struct Gray<M: Mask> {
    mask: Secret<Array<u8, M::Size>>,
    position: u64,
    /// Whether steps have carried the position past `u64::MAX`, which sets a 65th bit.
    has_wrapped: bool,
    multiples: [Secret<Array<u8, M::Size>>; STORED],
    next_multiple: M,
}

impl<M: Mask> Gray<M> {
    /// Starts at position 0, whose mask is `offset`. `base` is `L_0`.
    pub fn new(mut base: M, offset: &Array<u8, M::Size>) -> Self {
        let multiples = core::array::from_fn(|_| {
            let multiple = Secret(base.to_bytes());
            base.step();
            multiple
        });
        Self {
            mask: Secret(offset.clone()),
            position: 0,
            has_wrapped: false,
            multiples,
            next_multiple: base,
        }
    }

    /// Moves to any position, forwards or back.
    pub fn seek(&mut self, position: u64) {
        let changed = u128::from(self.has_wrapped) << 64 | u128::from(self.position ^ position);
        let code = changed ^ changed >> 1;
        for j in (0..STORED).filter(|j| code >> j & 1 == 1) {
            xor(&mut self.mask, &self.multiples[j]);
        }
        xor(&mut self.mask, &unstored(self.next_multiple.clone(), (code >> STORED) as u64));
        (self.position, self.has_wrapped) = (position, false);
    }
}

/// The sum of `L_(STORED + j)` for each bit j of `bits`, from a copy of the first of them. With no
/// reference to the sequence, its mask can stay in registers through a loop of steps.
#[cold]
fn unstored<M: Mask>(mut multiple: M, mut bits: u64) -> Secret<Array<u8, M::Size>> {
    let mut sum = Secret(Array::default());
    while bits != 0 {
        if bits & 1 == 1 {
            multiple.xor_into(&mut sum);
        }
        multiple.step();
        bits >>= 1;
    }
    sum
}

#[inline(always)]
fn xor(target: &mut [u8], source: &[u8]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target ^= source);
}

impl<M: Mask> Mask for Gray<M> {
    type Size = M::Size;

    #[inline]
    fn step(&mut self) {
        // The position after `u64::MAX` has 64 trailing zeros, like the 0 that stands for it.
        self.position = self.position.wrapping_add(1);
        let j = self.position.trailing_zeros() as usize;
        match self.multiples.get(j) {
            Some(multiple) => xor(&mut self.mask, multiple),
            None => {
                self.has_wrapped ^= self.position == 0;
                xor(&mut self.mask, &unstored(self.next_multiple.clone(), 1 << (j - STORED)));
            }
        }
    }

    #[inline]
    fn xor_into(&self, block: &mut Array<u8, M::Size>) {
        xor(block, &self.mask);
    }
}

impl<M: Mask> core::fmt::Debug for Gray<M> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Gray").field("position", &self.position).finish_non_exhaustive()
    }
}

#[cfg(feature = "zeroize")]
impl<M: Mask + zeroize::ZeroizeOnDrop> zeroize::ZeroizeOnDrop for Gray<M> {}
