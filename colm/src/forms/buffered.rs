//! Whole blocks, where the cipher is a subroutine that is fastest on many blocks at once.
//!
//! Each step of the mode is a pass over a stretch of blocks in a buffer.

use crate::arm;
use crate::mode::{State, inverse_rho, rho};
use aeadkit_common::cpu::target::WIDE_WORDS;
use aeadkit_common::cpu::{Simd, Vector};
use aeadkit_common::gf128::double;
use aeadkit_common::mode::Io;
use aeadkit_common::secret::{Scratch, Zero};

/// The bytes in the buffer.
const STRETCH: usize = if WIDE_WORDS { 1024 } else { 512 };

/// Adds the masks that follow `mask`, which becomes the last of them. Returns the sums of the inputs and
/// of the outputs.
#[inline(always)]
fn add_masks<S: Simd>(mask: &mut S::V128, mut io: Io<'_>) -> [S::V128; 2] {
    if const { S::AES_ASSEMBLY } {
        return arm::add_masks::<S>(mask, io);
    }
    let mut sums = [S::V128::zeroed(); 2];
    while io.len() >= 16 {
        let mut block = io.take(16);
        *mask = double(*mask);
        let input: S::V128 = block.load(0);
        block.store(0, input ^ *mask);
        sums = [sums[0] ^ input, sums[1] ^ (input ^ *mask)];
    }
    sums
}

#[inline(always)]
fn mix<S: Simd, const INVERSE: bool>(w: &mut S::V128, blocks: &mut [u8]) {
    if const { S::AES_ASSEMBLY } {
        return arm::mix::<S, INVERSE>(w, blocks);
    }
    for block in blocks.chunks_exact_mut(16) {
        let (input, output) = (S::V128::load(block), &mut S::V128::zeroed());
        (*output, *w) = if INVERSE { inverse_rho(input, *w) } else { rho(input, *w) };
        output.store(block);
    }
}

/// The XOR of the encryptions of whole `blocks` under the masks that follow `mask`, which becomes the
/// last of them.
#[inline(always)]
pub fn hash<S: Simd>(encrypt: impl Fn(&mut [u8]), mask: &mut S::V128, blocks: &[u8]) -> S::V128 {
    let mut buffer = Scratch([0; STRETCH]);
    let mut sum = S::V128::zeroed();
    for stretch in blocks.chunks(STRETCH) {
        let buffer = &mut buffer[..stretch.len()];
        add_masks::<S>(mask, Io::apart(stretch, buffer));
        encrypt(buffer);
        for block in buffer.as_chunks().0 {
            sum = sum ^ Vector::splat_block(block);
        }
    }
    sum
}

/// Encrypts or decrypts whole blocks, none of them the message's last. `layer` is the cipher, or its
/// `INVERSE`.
#[inline(always)]
pub fn crypt<S: Simd, const INVERSE: bool>(
    layer: impl Fn(&mut [u8]),
    state: &mut State<S::V128>,
    mut io: Io<'_>,
) {
    let (plain, cipher) = (&mut state.delta_M, &mut state.delta_C);
    let (input_mask, output_mask) = if INVERSE { (cipher, plain) } else { (plain, cipher) };
    let mut buffer = Scratch([0; STRETCH]);
    while !io.is_empty() {
        let buffer = &mut buffer[..io.len().min(STRETCH)];
        let mut stretch = io.take(buffer.len());
        let [inputs, _] = add_masks::<S>(input_mask, Io::apart(stretch.input(), buffer));
        layer(buffer);
        mix::<S, INVERSE>(&mut state.W, buffer);
        layer(buffer);
        let [_, outputs] = add_masks::<S>(output_mask, Io::apart(buffer, stretch.output()));
        state.checksum = state.checksum ^ if INVERSE { outputs } else { inputs };
    }
}
