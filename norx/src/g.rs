//! The function G, in three arrangements that give the same result.
//!
//! Each of its four lines updates two words from three, which are in turn (a, b, d) and (c, d, b):
//!
//! ```text
//! x = x ^ y ^ ((x & y) << 1);   z = (z ^ x) >>> r
//! ```

use crate::word::Width;
use aeadkit_common::internal::Words;
use aeadkit_common::internal::square::Mix;

/// Where x, y and z are among a, b, c and d.
#[inline(always)]
fn roles(line: usize) -> [usize; 3] {
    [[0, 1, 3], [2, 3, 1]][line % 2]
}

/// G in the fewest operations, for when there is other work to overlap with.
pub struct Lean;

impl<T: Words<Word: Width>> Mix<T> for Lean {
    #[inline(always)]
    fn line(&self, mut v: [T; 4], line: usize, _: usize) -> [T; 4] {
        let [x, y, z] = roles(line);
        v[x] = v[x].xor3(v[y], (v[x] & v[y]).shl(1));
        v[z] = (v[z] ^ v[x]).rotr(T::Word::ROTATIONS[line]);
        v
    }
}

/// G with the shortest chain from y, which arrives last, to z. It takes one more operation a line.
pub struct Hurried<const TERNARY: bool>;

impl<T: Words<Word: Width>, const TERNARY: bool> Mix<T> for Hurried<TERNARY> {
    #[inline(always)]
    fn line(&self, mut v: [T; 4], line: usize, _: usize) -> [T; 4] {
        let [x, y, z] = roles(line);
        let z_xor_new_x = if TERNARY {
            v[z].xor3(v[x], v[y]).xor_and(v[x].shl(1), v[y].shl(1))
        } else {
            ((v[z] ^ v[x]).hide() ^ v[y]).hide() ^ (v[x] & v[y]).shl(1)
        };
        v[x] = z_xor_new_x ^ v[z];
        v[z] = z_xor_new_x.rotr(T::Word::ROTATIONS[line]);
        v
    }
}

/// G for ARM's general registers, where an instruction rotates or shifts its operand for free.
///
/// Words b and d are stored before their last rotation, and whatever reads them applies it. A line
/// is then four instructions.
pub struct Deferred;

impl Deferred {
    /// The rotation that each row is owed between calls of G.
    pub const fn owed<W: Width>(row: usize) -> u32 {
        [0, W::ROTATIONS[3], 0, W::ROTATIONS[2]][row]
    }
}

impl<W: Width> Mix<W> for Deferred {
    #[inline(always)]
    fn line(&self, mut v: [W; 4], line: usize, _: usize) -> [W; 4] {
        let (owed_y, owed_z) = (W::ROTATIONS[(line + 3) % 4], W::ROTATIONS[(line + 2) % 4]);
        let [x, y, z] = roles(line);
        // LLVM folds a rotation only into its sole reader, so each reader gets its own.
        let carries = v[x] & v[y].rotr(owed_y);
        v[y] = v[y].hide();
        let sum = v[x] ^ v[y].rotr(owed_y);
        v[y] = v[y].hide();
        v[x] = sum.hide() ^ carries.shl(1);
        v[z] = v[x] ^ v[z].rotr(owed_z);
        v
    }
}
