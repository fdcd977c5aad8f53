//! The checks of a block cipher, a permutation or a sequence of masks.

use crate::{Footprint, Workspace, board};
use aead::array::Array;
use aeadkit_calls::answers::Case;
use aeadkit_calls::traits::Direction::{self, Decrypt, Encrypt};
use aeadkit_calls::traits::{Primitive, sized};
use aeadkit_common::{Backend, masks::Mask};

/// One cipher.
pub struct Subject {
    object: usize,
    /// The sizes of its key, its tweak and its block.
    sizes: [usize; 3],
    /// The call whose flash is reported. It transforms whole blocks, under the case's key and tweak.
    pub measured: fn(Direction, &Case, &mut [u8]),
}

impl Subject {
    pub const fn of<P: Primitive>() -> Self {
        Self {
            object: size_of::<P>(),
            sizes: [P::KEY_LEN, P::TWEAK_LEN, P::BLOCK_LEN],
            measured: |direction, case, blocks| {
                let cipher = &P::start(case.key, Backend::best());
                // A run may count its tweak up, and the answers are for one tweak.
                if const { P::TWEAK_LEN == 0 } {
                    cipher.all_blocks(direction, case.nonce, blocks);
                } else {
                    cipher.each_block(direction, case.nonce, blocks);
                }
            },
        }
    }

    /// Panics if anything is wrong.
    pub fn check(&self, records: &[u8]) -> Footprint {
        let mut footprint = Footprint { object: self.object, ..<_>::default() };
        let (mut workspace, [key_len, tweak_len, size]) = (Workspace::new(), self.sizes);
        board::for_each_case(records, &mut |number, line| {
            let case = &line.cut(key_len, tweak_len, size);
            let bytes = &mut workspace.0[number % 4..][..(1 + number % 5) * size];
            bytes.chunks_mut(size).for_each(|block| block.copy_from_slice(case.message));
            for (direction, expected) in [(Encrypt, case.expected), (Decrypt, case.message)] {
                footprint.meter.run(|| (self.measured)(direction, case, bytes));
                assert!(
                    bytes.chunks(size).all(|block| block == expected),
                    "wrong for line {number}"
                );
            }
            if number == 0 {
                footprint.instructions_per_kib =
                    workspace.instructions_per_kib(|bytes| (self.measured)(Encrypt, case, bytes));
            }
        });
        footprint
    }
}

/// Panics if the mask that lies 1000 steps on is wrong.
pub fn check_mask<M: Mask>(new: fn(&Array<u8, M::Size>) -> M, records: &[u8]) {
    board::for_each_case(records, &mut |number, case| {
        let mut mask = new(sized(case.message));
        (0..1000).for_each(|_| mask.step());
        assert!(mask.to_bytes()[..] == *case.expected, "wrong for line {number}");
    });
}
