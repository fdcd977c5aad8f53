//! The checks of a block cipher or a permutation.

use crate::Direction::{self, Decrypt, Encrypt};
use crate::answers::{Answers, Row};
use crate::{Footprint, Meter, Workspace, sized};
use aead::array::Array;
use cipher::tweak::{TweakBlockCipherDecrypt, TweakBlockCipherEncrypt};
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};

/// Transforms whole blocks, all under the key and the tweak at the start of the row.
type Apply = fn(Direction, Row, &mut [u8]);

/// One cipher.
pub struct Subject {
    object: usize,
    /// The column of the plaintext. The ciphertext is in the next.
    plaintext: usize,
    /// The call whose flash is reported.
    pub measured: Apply,
}

/// A block cipher.
pub const fn plain<C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt>() -> Subject {
    of::<C>(1, |direction, row, bytes| {
        let (cipher, blocks) = (&C::new(sized(row[0])), Array::slice_as_chunks_mut(bytes).0);
        match direction {
            Encrypt => cipher.encrypt_blocks(blocks),
            Decrypt => cipher.decrypt_blocks(blocks),
        }
    })
}

/// A tweakable block cipher.
pub const fn tweakable<C: KeyInit + TweakBlockCipherEncrypt + TweakBlockCipherDecrypt>() -> Subject
{
    of::<C>(2, |direction, row, bytes| {
        let (cipher, tweak) = (&C::new(sized(row[0])), sized(row[1]));
        for block in Array::slice_as_chunks_mut(bytes).0 {
            match direction {
                Encrypt => cipher.encrypt_block(tweak, block),
                Decrypt => cipher.decrypt_block(tweak, block),
            }
        }
    })
}

/// Any type, the column of its plaintext, and how to call it.
pub const fn of<C>(plaintext: usize, measured: Apply) -> Subject {
    Subject { object: size_of::<C>(), plaintext, measured }
}

impl Subject {
    /// Panics if anything is wrong.
    pub fn check(&self, answers: &Answers) -> Footprint {
        let (mut meter, mut workspace) = (Meter::default(), Workspace::new());
        for (i, row) in answers.exact.iter().enumerate() {
            let (plaintext, ciphertext) = (row[self.plaintext], row[self.plaintext + 1]);
            let (size, count) = (plaintext.len(), 1 + i % 5);
            let bytes = &mut workspace.0[i % 4..][..count * size];
            bytes.chunks_mut(size).for_each(|block| block.copy_from_slice(plaintext));
            for (direction, expected) in [(Encrypt, ciphertext), (Decrypt, plaintext)] {
                meter.run(|| (self.measured)(direction, row, bytes));
                assert!(bytes.chunks(size).all(|block| block == expected), "wrong for line {i}");
            }
        }
        let instructions_per_kib = workspace
            .instructions_per_kib(|bytes| (self.measured)(Encrypt, answers.exact[0], bytes));
        Footprint { object: self.object, meter, instructions_per_kib }
    }
}
