//! What depends on the word size, and the two things that are kept in memory: a key and a state.

use aead::array::{Array, ArraySize};
use aead::consts::{U16, U32};
use aeadkit_common::Backend;
use aeadkit_common::cpu::{HasBackend, Simd, Vector, Word};
use aeadkit_common::secret::{Secret, Zero};

/// A word of w bits.
pub trait Width: Word {
    /// The bytes in a row of four words, and so in a key, a nonce and a tag.
    type RowSize: ArraySize;
    /// Sixteen little-endian words.
    type StateBytes: Copy + Zero + AsRef<[u8]> + AsMut<[u8]> + Send + Sync;
    /// The widest vector that one row fills.
    type RowVector<S: Simd>: Vector;

    /// [`RowSize`](Self::RowSize) as a number.
    const ROW: usize = 4 * Self::BYTES;
    /// The bytes in a block, which fills the rate: the first three rows. The last is the capacity.
    const BLOCK: usize = 3 * Self::ROW;
    /// r0 to r3, the rotation in each line of G.
    const ROTATIONS: [u32; 4];
    /// u8 to u15, as two rows.
    const CONSTANTS: [[Self; 4]; 2];
}

impl Width for u32 {
    type RowSize = U16;
    type StateBytes = [u8; 64];
    type RowVector<S: Simd> = S::V128;

    const ROTATIONS: [u32; 4] = [8, 11, 16, 31];
    const CONSTANTS: [[Self; 4]; 2] = [
        [0xa3d8d930, 0x3fa8b72c, 0xed84eb49, 0xedca4787],
        [0x335463eb, 0xf994220b, 0xbe0bf5c9, 0xd7c49104],
    ];
}

impl Width for u64 {
    type RowSize = U32;
    type StateBytes = [u8; 128];
    type RowVector<S: Simd> = S::UpTo256;

    const ROTATIONS: [u32; 4] = [8, 19, 40, 63];
    const CONSTANTS: [[Self; 4]; 2] = [
        [0xb15e641748de5e6b, 0xaa95e955e10f8410, 0x28d1034441a9dd40, 0x7f31bbf964e93bf5],
        [0xb5e9e22493dffb96, 0xb980c852479fafbd, 0xda24516bf55eafd4, 0x86026ae8536f1501],
    ];
}

/// A key and its instance. It costs no time to read l and p from here, so all instances of one word size
/// share their code.
#[derive(Clone)]
pub struct Key<W: Width> {
    pub bytes: Secret<Array<u8, W::RowSize>>,
    /// l, the number of rounds.
    pub rounds: u8,
    /// p, the degree of parallelism.
    pub degree: u8,
    pub backend: Backend,
}

impl<W: Width> HasBackend for Key<W> {
    #[inline]
    fn backend(&self) -> Backend {
        self.backend
    }
}

/// A state. The empty array aligns it, because small CPUs read any other word byte by byte.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct State<W: Width>(W::StateBytes, [W; 0]);

impl<W: Width> State<W> {
    /// The bytes from the start of a row to the end of the state.
    #[inline(always)]
    pub fn row(&self, index: usize) -> &[u8] {
        &self.0.as_ref()[index * W::ROW..]
    }

    /// The same, for writing.
    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [u8] {
        &mut self.0.as_mut()[index * W::ROW..]
    }
}

impl<W: Width> Zero for State<W> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self(Zero::zeroed(), [])
    }
}
