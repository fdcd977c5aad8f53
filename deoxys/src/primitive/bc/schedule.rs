//! The part of each subtweakey that comes from the key.
//!
//! ```text
//! RK[r] = h^r(L2^r(TK2) ^ L3^r(TK3)) ^ RC[r]
//! ```
//!
//! h moves bytes, and L2 and L3 are linear maps of each byte.

use super::tables::{H_POWERS, SLOTS};
use aeadkit_common::aes::{Aes, Rounds, field};
use aeadkit_common::cpu::target::Align16;
use aeadkit_common::cpu::{Bits, Block, HasBackend, Vector, nibbles, pin_reference};
use aeadkit_common::secret::Secret;
use aeadkit_common::{Backend, each};

/// The round keys of either cipher, in one back end's stored form.
#[derive(Clone)]
#[repr(C)]
pub struct Schedule {
    keys: Secret<[Block; SLOTS]>,
    is_long: bool,
    backend: Backend,
    /// This leaves the struct with no padding, which could pick up secrets from the stack and is never wiped.
    _fill: [u8; 15 - size_of::<Backend>()],
    _align: Align16,
}

impl Schedule {
    /// Sets up a key of 16 or 32 bytes. `expand` is given TK2, any TK3, and room for the round keys.
    #[inline(always)]
    pub fn new(
        key: &[u8],
        backend: Backend,
        expand: impl FnOnce(&[u8], &[u8], &mut [Block; SLOTS]),
    ) -> Self {
        // The longer key is TK3 || TK2.
        let (tk3, tk2) = key.split_at(key.len() - 16);
        let mut keys = [[0; 16]; SLOTS];
        expand(tk2, tk3, &mut keys);
        Self {
            keys: Secret(keys),
            is_long: !tk3.is_empty(),
            backend,
            _fill: [0; _],
            _align: Align16,
        }
    }

    /// The same key, for a new step. Without the barrier, LLVM keeps the round keys from one step to the next,
    /// and spills them.
    #[inline(always)]
    pub fn afresh(&self) -> &Self {
        pin_reference(self)
    }

    /// RK[`round`].
    #[inline(always)]
    pub fn key(&self, round: usize) -> &Block {
        &self.keys[round]
    }

    /// All of them.
    #[inline(always)]
    pub fn keys(&self) -> &[Block; SLOTS] {
        &self.keys
    }

    /// RK[`round`] and the next, as many as fit.
    #[inline(always)]
    pub fn keys_from<V: Vector>(&self, round: usize) -> V {
        rows(&self.keys, round)
    }

    /// R, the number of rounds.
    #[inline(always)]
    pub fn rounds(&self) -> usize {
        if self.is_long { 16 } else { 14 }
    }
}

impl HasBackend for Schedule {
    #[inline]
    fn backend(&self) -> Backend {
        self.backend
    }
}

/// Applies L2 and L3 once for each round.
#[inline(always)]
pub fn step_by_step<A: Aes>(tk2: &[u8], tk3: &[u8], keys: &mut [Block; SLOTS]) {
    let (mut tk2, mut tk3) = (A::V128::load(tk2), A::V128::load_nth(tk3, 0));
    let (low_bit, high_bit) = (A::V128::splat_word(1_u8), A::V128::splat_word(0x80_u8));
    for (round, key) in keys[..17].iter_mut().enumerate() {
        let moved = (tk2 ^ tk3).shuffle_bytes(Vector::load(&H_POWERS[round]));
        *key = A::One::pack_key((moved ^ Vector::load(&CONSTANTS[round])).to_block(), round);
        tk2 = tk2.shl::<u8>(1).xor_and(tk2.shr::<u8>(7) ^ tk2.shr::<u8>(5), low_bit);
        tk3 = tk3.shr::<u8>(1).xor_and(tk3.shl::<u8>(7) ^ tk3.shl::<u8>(1), high_bit);
    }
}

/// Takes each power of L2 and L3 from nibble tables, so that no round waits for another.
#[inline(always)]
pub fn all_at_once<V: Vector>(tk2: &[u8], tk3: &[u8], keys: &mut [Block; SLOTS]) {
    const L2_POWERS: &[[Block; SLOTS]; 2] = &lfsr_powers(false);
    const L3_POWERS: &[[Block; SLOTS]; 2] = &lfsr_powers(true);
    let slots = if tk3.is_empty() { 15 } else { 17 };
    let (tk2, tk3_nibbles) =
        (nibbles(V::splat(Vector::load(tk2))), nibbles(V::splat(Vector::load_nth(tk3, 0))));
    each!(round in SLOTS => if round < slots && round.is_multiple_of(V::LANES) {
        let mut bytes = look_up(L2_POWERS, round, tk2);
        if !tk3.is_empty() {
            bytes = bytes ^ look_up(L3_POWERS, round, tk3_nibbles);
        }
        let key = bytes.shuffle_bytes(rows(H_POWERS, round)) ^ rows(&CONSTANTS, round);
        key.store(keys[round..].as_flattened_mut());
    });
}

#[inline(always)]
fn look_up<V: Vector>(tables: &[[Block; SLOTS]; 2], round: usize, (low, high): (V, V)) -> V {
    rows::<V>(&tables[0], round).lookup(low) ^ rows::<V>(&tables[1], round).lookup(high)
}

#[inline(always)]
fn rows<V: Vector>(table: &[Block; SLOTS], first: usize) -> V {
    V::load(table[first..].as_flattened())
}

const CONSTANTS: [Block; SLOTS] = {
    let mut constants = [[0; 16]; SLOTS];
    let (mut round, mut c) = (0, 0x2f_u8);
    while round < SLOTS {
        constants[round] = [1, 2, 4, 8, c, c, c, c, 0, 0, 0, 0, 0, 0, 0, 0];
        c = field::mul(c, 2);
        round += 1;
    }
    constants
};

/// For the low and the high nibble, its image under each power of L2, or of L3.
const fn lfsr_powers(l3: bool) -> [[Block; SLOTS]; 2] {
    let mut tables = [[[0; 16]; SLOTS]; 2];
    let mut entry = 0;
    while entry < 32 {
        let (half, nibble) = (entry / 16, entry % 16);
        let (mut round, mut x) = (0, (nibble << (4 * half)) as u8);
        while round < SLOTS {
            tables[half][round][nibble] = x;
            x = if l3 {
                x >> 1 | ((x << 7 ^ x << 1) & 0x80)
            } else {
                x << 1 | ((x >> 7 ^ x >> 5) & 1)
            };
            round += 1;
        }
        entry += 1;
    }
    tables
}
