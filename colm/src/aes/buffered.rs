//! Runs of whole blocks, where AES is a subroutine that wants many at once.
//!
//! Each step of the mode is a pass over a stretch of blocks in a buffer.

use crate::assembly;
use crate::colm::{State, inverse_rho, rho};
use aeadkit_common::aes::{Aes, Aes128Key, in_memory};
use aeadkit_common::cpu::Vector;
use aeadkit_common::cpu::target::WIDE_WORDS;
use aeadkit_common::gf128::double;
use aeadkit_common::mode::Io;
use aeadkit_common::secret::{Scratch, Zero};

const STRETCH: usize = if WIDE_WORDS { 1024 } else { 512 };

/// Adds the masks after `mask`, which moves on. Returns the sums of the inputs and of the outputs.
#[inline(always)]
fn add_masks<A: Aes>(mask: &mut A::V128, mut io: Io<'_>) -> [A::V128; 2] {
    if const { A::AES_ASSEMBLY } {
        return assembly::add_masks::<A>(mask, io);
    }
    let mut sums = [A::V128::zeroed(); 2];
    while io.len() >= 16 {
        let mut block = io.take(16);
        *mask = double(*mask);
        let input: A::V128 = block.load(0);
        block.store(0, input ^ *mask);
        sums = [sums[0] ^ input, sums[1] ^ (input ^ *mask)];
    }
    sums
}

#[inline(always)]
fn mix<A: Aes, const INVERSE: bool>(w: &mut A::V128, blocks: &mut [u8]) {
    if const { A::AES_ASSEMBLY } {
        return assembly::mix::<A, INVERSE>(w, blocks);
    }
    for block in blocks.chunks_exact_mut(16) {
        let (input, output) = (A::V128::load(block), &mut A::V128::zeroed());
        (*output, *w) = if INVERSE { inverse_rho(input, *w) } else { rho(input, *w) };
        output.store(block);
    }
}

/// The XOR of the encryptions of whole `blocks` under the masks after `mask`, which moves on.
#[inline(always)]
pub fn hash<A: Aes>(key: &Aes128Key, mask: &mut A::V128, blocks: &[u8]) -> A::V128 {
    let (keys, mut buffer) = (key.for_encryption(), Scratch([0; STRETCH]));
    let mut sum = A::V128::zeroed();
    for stretch in blocks.chunks(STRETCH) {
        let buffer = &mut buffer[..stretch.len()];
        add_masks::<A>(mask, Io::apart(stretch, buffer));
        in_memory::<A, false>(&keys, buffer);
        for block in buffer.as_chunks().0 {
            sum = sum ^ Vector::splat_block(block);
        }
    }
    sum
}

/// Encrypts or decrypts whole blocks, none of them the message's last.
#[inline(always)]
pub fn crypt<A: Aes, const INVERSE: bool>(
    key: &Aes128Key,
    state: &mut State<A::V128>,
    mut io: Io<'_>,
) {
    let (plain, cipher) = (&mut state.delta_M, &mut state.delta_C);
    let (input_mask, output_mask) = if INVERSE { (cipher, plain) } else { (plain, cipher) };
    let (keys, mut buffer) = (key.unpack(), Scratch([0; STRETCH]));
    while !io.is_empty() {
        let buffer = &mut buffer[..io.len().min(STRETCH)];
        let mut stretch = io.take(buffer.len());
        let [inputs, _] = add_masks::<A>(input_mask, Io::apart(stretch.input(), buffer));
        in_memory::<A, INVERSE>(&keys, buffer);
        mix::<A, INVERSE>(&mut state.W, buffer);
        in_memory::<A, INVERSE>(&keys, buffer);
        let [_, outputs] = add_masks::<A>(output_mask, Io::apart(buffer, stretch.output()));
        state.checksum = state.checksum ^ if INVERSE { outputs } else { inputs };
    }
}
