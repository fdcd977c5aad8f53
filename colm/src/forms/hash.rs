//! Whole blocks of associated data, a stretch of vectors at a time.

use super::stages::{add, load};
use crate::primitive::masks;
use aeadkit_common::aes::{Aes, Aes128Key, Blocks};
use aeadkit_common::cpu::Vector;
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, inlined};

/// The XOR of the encryptions of whole `blocks`, `N` vectors at a time. They are masked with the masks
/// that follow `mask`, which becomes the last of those.
#[inline(always)]
pub fn by_stretches<A: Aes, const N: usize>(
    key: &Aes128Key,
    mask: &mut A::V128,
    mut blocks: &[u8],
) -> A::V128 {
    let mut latest = *mask;
    let sum;
    (sum, *mask) = A::call(inlined!(move || {
        let (keys, mut sum) = (key.for_encryption::<A::Many>(), Blocks::<A>::zeroed());
        loop {
            let (inputs, len) = (load::<Blocks<A>, N>(blocks), blocks.len());
            let masks = masks::after::<_, N>(latest);
            latest = masks::last(masks, len);
            sum = add::<_, N>(sum, &keys.apply(array!(n => inputs[n] ^ masks[n])), len);
            if len <= N * Blocks::<A>::BYTES {
                return (sum.fold(), latest);
            }
            blocks = &blocks[N * Blocks::<A>::BYTES..];
        }
    }));
    sum
}
