//! AES-128 on many blocks in memory, where a round is not an instruction.

use super::{Aes, Blocks, RoundKeys, Rounds, assembly, planes};
use crate::cpu::{Vector, load_blocks, store_blocks};
use crate::secret::Scratch;
use crate::{array, each, inlined};

/// Encrypts, or decrypts, whole blocks in place.
#[inline(always)]
pub fn in_memory<A: Aes, const INVERSE: bool>(
    keys: &RoundKeys<A::Many, INVERSE>,
    mut blocks: &mut [u8],
) {
    let bytes = Blocks::<A>::BYTES;
    if const { A::AES_ASSEMBLY } {
        let (eights, rest) = blocks.as_chunks_mut().0.as_chunks_mut();
        eights.iter_mut().for_each(|eight| assembly::aes128::<A, _, 8, INVERSE>(&keys.0, eight));
        let (pairs, rest) = rest.as_chunks_mut();
        pairs.iter_mut().for_each(|pair| assembly::aes128::<A, _, 2, INVERSE>(&keys.0, pair));
        blocks = rest.as_flattened_mut();
    } else if const { A::BITSLICES } && blocks.len() >= planes::FEWEST * bytes {
        let left = blocks.len() % (8 * bytes);
        let most;
        (most, blocks) = blocks
            .split_at_mut(blocks.len() - if left < planes::FEWEST * bytes { left } else { 0 });
        A::call(inlined!(|| as_planes::<A, INVERSE>(keys, most)));
    }
    for blocks in blocks.chunks_mut(bytes) {
        store_blocks(keys.apply_one(load_blocks(blocks, 0)), blocks, 0);
    }
}

#[inline(always)]
fn as_planes<A: Aes, const INVERSE: bool>(keys: &RoundKeys<A::Many, INVERSE>, blocks: &mut [u8]) {
    let (bytes, mut spare) = (Blocks::<A>::BYTES, Scratch([0; 256]));
    planes::Keys::<A>::with(
        inlined!(|round: usize| planes::shared_key(A::Many::leave(keys.0[round], 0), round)),
        inlined!(|keys: &planes::Keys<A>| {
            for chunk in blocks.chunks_mut(8 * bytes) {
                let len = chunk.len();
                let whole = if len == 8 * bytes {
                    &mut *chunk
                } else {
                    spare[..len].copy_from_slice(chunk);
                    &mut spare[..8 * bytes]
                };
                let outputs = keys.apply::<INVERSE>(array!(n => Vector::load(&whole[n * bytes..])));
                each!(n in 8 => outputs[n].store(&mut whole[n * bytes..]));
                if len < 8 * bytes {
                    chunk.copy_from_slice(&spare[..len]);
                }
            }
        }),
    );
}
