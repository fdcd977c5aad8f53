//! The block ciphers under the modes.

mod aes;
mod foreign;
mod gift;

pub use aeadkit_common::internal::KeyedAes as Aes128;
pub use foreign::Foreign;
pub use gift::Gift;

use crate::passes::{Pass, Sum};
use aead::array::{Array, ArraySize};
use aead::consts::U16;
use aeadkit_common::internal::{Block, Secret, Simd, Vector};
use aeadkit_common::{Backend, array, each};

/// What LightMAC needs from a keyed block cipher, with a counter of a fixed size.
pub trait MacCipher {
    type BlockSize: ArraySize;
    const COUNTER_LEN: usize;

    fn encrypt_block(&self, block: &mut Array<u8, Self::BlockSize>);

    /// Adds `E(counter || chunk)` to `sum` for each of the whole `chunks`, counting from `first`.
    fn add_chunks(&self, first: u64, chunks: &[u8], sum: &mut Array<u8, Self::BlockSize>);
}

/// One of our own ciphers, which picks the code that suits its back end.
pub trait Cipher {
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self;
    fn backend(&self) -> Backend;
    fn encrypt_block(&self, block: &mut Block);
    fn run<P: Pass>(&self, pass: P) -> P;
}

/// One of our own ciphers, with a counter of `COUNTER` bytes.
#[derive(Clone)]
pub struct Counted<E, const COUNTER: usize>(pub E);

impl<E: Cipher, const COUNTER: usize> MacCipher for Counted<E, COUNTER> {
    type BlockSize = U16;
    const COUNTER_LEN: usize = COUNTER;

    fn encrypt_block(&self, block: &mut Array<u8, U16>) {
        self.0.encrypt_block(&mut block.0);
    }

    fn add_chunks(&self, first: u64, chunks: &[u8], sum: &mut Array<u8, U16>) {
        sum.0 = self.0.run(Sum::<COUNTER> { first, chunks, sum: sum.0 }).sum;
    }
}

/// Runs a pass through a cipher that is slow enough to work on blocks in memory.
#[inline(always)]
fn through_memory<S: Simd, P: Pass>(mut pass: P, encrypt: impl Fn(&mut [u8])) -> P {
    const STRETCH: usize = if usize::BITS >= 64 { 128 } else { 8 };
    let step = 2 * S::Wide::LANES;
    let mut buffer = Secret::<[Block; STRETCH]>::default();
    for start in (0..pass.blocks()).step_by(STRETCH) {
        let blocks = &mut buffer[..STRETCH.min(pass.blocks() - start)];
        let whole =
            if S::REGISTERS > 0 { blocks.len().min(pass.whole_blocks() - start) } else { 0 };
        let in_steps = whole / step * step;

        let (wide, single) = blocks.split_at_mut(in_steps);
        for (n, blocks) in wide.chunks_exact_mut(step).enumerate() {
            let inputs = pass.inputs::<S::Wide, 2>(start + n * step);
            each!(i in 2 => inputs[i].store(blocks[i * step / 2..].as_flattened_mut()));
        }
        for (n, block) in single.iter_mut().enumerate() {
            pass.inputs::<S::V128, 1>(start + in_steps + n)[0].store(block);
        }

        encrypt(blocks.as_flattened_mut());

        let (wide, single) = blocks.split_at(in_steps);
        for (n, blocks) in wide.chunks_exact(step).enumerate() {
            pass.outputs::<S::Wide, 2>(
                start + n * step,
                array!(i => Vector::load(blocks[i * step / 2..].as_flattened())),
            );
        }
        for (n, block) in single.iter().enumerate() {
            pass.outputs(start + in_steps + n, [S::V128::load(block)]);
        }
    }
    pass
}
