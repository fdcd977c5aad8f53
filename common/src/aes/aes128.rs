//! AES-128 on any implementation of the round.

use super::{Aes, Blocks, Rounds, assembly, field, planes};
use crate::cpu::target::{Align16, PREFERS_CALLS};
use crate::cpu::{Bits, Block, Portable, Simd, Vector, pin_reference, shuffle_u32};
use crate::secret::{Secret, Zero, wipe};
use crate::{array, each, inlined};
use core::ptr;

/// The round keys, in the stored form of the back end that expanded them.
///
/// The inverse cipher's keys follow from these by nine independent steps, so they are not kept.
#[derive(Clone, Default)]
pub struct Aes128Key(Secret<[Block; 11]>, Align16);

impl Aes128Key {
    /// Runs the key schedule. Working in place leaves no copy behind.
    #[inline(always)]
    pub fn expand<A: Aes>(&mut self, key: &Block) {
        let mut key = A::V128::load(key);
        self.0[0] = A::One::pack_key(key.to_block(), 0);
        if const { A::HARDWARE } {
            return self.expand_by_last_words::<A>(key);
        }
        for round in 1..=10 {
            let substituted = A::One::leave(substitute::<A>(key, Zero::zeroed()), 0);
            key = key ^ key.shift_bytes_up(4);
            key = key ^ key.shift_bytes_up(8) ^ Vector::splat_word(u32::from(CONSTANTS[round - 1]));
            key = key ^ substituted;
            self.0[round] = A::One::pack_key(key.to_block(), round);
        }
    }

    /// The same keys, with only the S-box on the serial chain. If `a[r]` is the last word of key r:
    ///
    /// ```text
    /// a[r]  = SubWord(RotWord(a[r-1])) ^ Rcon[r] ^ a[r-4]
    /// key r = (a[r] ^ a[r-1] ^ a[r-2] ^ a[r-3],  a[r] ^ a[r-2],  a[r] ^ a[r-1],  a[r])
    /// ```
    #[inline(always)]
    fn expand_by_last_words<A: Aes>(&mut self, key: A::V128) {
        let [w0, w1, w2, w3] = array!(i => shuffle_u32(key, [i as u8; 4]));
        // Without the barrier, LLVM turns the mask into an encoding of `vmovq` that Valgrind 3.19 cannot run.
        let [first, second, third] =
            array!(i => A::V128::splat_u128(0xffff_ffff << (32 * i)).hide());
        // These are the latest four values of `a`, from the newest to the oldest, each in every column.
        let mut a = [w3, w3 ^ w2, w3 ^ w1, w3 ^ w2 ^ w1 ^ w0];
        each!(i in 10 => {
            let added = (a[3] ^ Vector::splat_word(u32::from(CONSTANTS[i]))).hide();
            a = [A::One::leave(substitute::<A>(a[0], A::One::enter(added, 0)), 0), a[0], a[1], a[2]];
            let earlier = (a[3] & first).xor_and(a[2], first | second).xor_and(a[1], first | third);
            self.0[i + 1] = (a[0] ^ earlier.hide()).to_block();
        });
    }

    /// The keys for encrypting with `R`.
    #[inline(always)]
    pub fn for_encryption<R: Rounds>(&self) -> RoundKeys<R> {
        self.unpack()
    }

    /// The same with a key for each lane. Where that is one key, it is unpacked only once.
    #[inline(always)]
    pub fn for_each_lane<'k, A: Aes>(key: impl Fn(usize) -> &'k Self) -> RoundKeys<A::Many> {
        let mut keys = key(0).for_encryption::<A::Many>();
        if (1..Blocks::<A>::LANES).any(|lane| !ptr::eq(key(lane), key(0))) {
            for round in 0..11 {
                keys.0[round] = A::Many::unpack_keys(inlined!(|lane| &key(lane).0[round]));
            }
        }
        keys
    }

    /// Encrypts each vector under its own key, with instructions.
    #[inline(always)]
    pub fn encrypt_each<R: Rounds, const N: usize>(
        keys: &[&Self; N],
        blocks: [R::Blocks; N],
    ) -> [R::Blocks; N] {
        // Without the barrier, LLVM loads all these round keys before the caller's loop, and spills them.
        let keys: [_; N] = array!(n => &pin_reference(keys[n]).0);
        let mut states: [_; N] = array!(n => R::enter(blocks[n], 0) ^ R::unpack_key(&keys[n][0]));
        each!(i in 9 => each!(n in N => {
            states[n] = round_in_turn::<R, N, false>(states[n], R::unpack_key(&keys[n][i + 1]));
        }));
        array!(n => R::leave(R::last_round(states[n], R::unpack_key(&keys[n][10])), 0))
    }

    /// Gives `body` the planes of a key for each lane of eight vectors.
    #[inline(always)]
    pub fn with_planes<'k, A: Aes>(
        key: impl Fn(usize) -> &'k Self,
        body: impl FnOnce(&planes::Keys<A>),
    ) {
        let lanes = Blocks::<A>::LANES;
        let is_shared = (1..8 * lanes).all(|lane| ptr::eq(key(lane), key(0)));
        planes::Keys::with(
            inlined!(|round: usize| if is_shared {
                planes::shared_key(Vector::splat_block(&key(0).0[round]), round)
            } else {
                let keys = array!(n => Vector::from_lanes(inlined!(|i| Vector::load(&key(n * lanes + i).0[round]))));
                planes::own_keys::<A, _>(keys, round)
            }),
            body,
        );
    }

    /// The keys for the cipher, or for its `INVERSE`.
    #[inline(always)]
    pub fn unpack<R: Rounds, const INVERSE: bool>(&self) -> RoundKeys<R, INVERSE> {
        if const { !R::Cpu::HAS_VECTORS && PREFERS_CALLS } {
            // The table is filled here, because moving a filled one would leave a copy on the stack.
            return Portable::call(|| {
                let mut keys = RoundKeys(Zero::zeroed());
                (0..11).for_each(|r| keys.0[r] = R::unpack_key(&self.0[r]));
                keys
            });
        }
        RoundKeys(array!(round => match R::unpack_key(&self.0[round]) {
            // Software rounds add the key before InvMixColumns, and need no change.
            key if const { INVERSE && R::HARDWARE } && !round.is_multiple_of(10) => R::unmix(key, round),
            key => key,
        }))
    }
}

/// A round that keeps `N` chains interleaved. LLVM would run one after the other, to save a register.
#[inline(always)]
fn round_in_turn<R: Rounds, const N: usize, const INVERSE: bool>(
    state: R::State,
    key: R::State,
) -> R::State {
    // On ARM the next round's instruction adds the key, so that XOR must come after the barrier.
    let (inside, outside) =
        if const { R::KEY_FIRST } { (Zero::zeroed(), key) } else { (key, Zero::zeroed()) };
    let state = if const { INVERSE } {
        R::inverse_round(state, inside, 0)
    } else {
        R::round(state, inside, 0)
    };
    outside ^ if const { N == 1 } { state } else { R::enter(R::leave(state, 0).pin(), 0) }
}

const CONSTANTS: [u8; 10] = field::powers_of_two();

/// `SubWord(RotWord(the last word))` in every column, plus `added`.
#[inline(always)]
fn substitute<A: Aes>(key: A::V128, added: <A::One as Rounds>::State) -> <A::One as Rounds>::State {
    // With four equal columns ShiftRows does nothing, and the last round is SubWord.
    let columns = key.shuffle_bytes(Vector::splat_word(u32::from_le_bytes([13, 14, 15, 12])));
    A::One::last_round(A::One::enter(columns, 0), added)
}

/// The eleven round keys of the cipher or its `INVERSE`, ready for use.
pub struct RoundKeys<R: Rounds, const INVERSE: bool = false>(pub [R::State; 11]);

/// Software rounds read their keys from a table in memory. Instructions take them from registers.
impl<R: Rounds, const INVERSE: bool> Drop for RoundKeys<R, INVERSE> {
    #[inline(always)]
    fn drop(&mut self) {
        if const { !R::HARDWARE } {
            wipe(&mut self.0);
        }
    }
}

impl<R: Rounds> RoundKeys<R> {
    /// Encrypts two vectors in software. A round of byte shuffles is one chain, and a call has too many
    /// instructions for the CPU to overlap it with the next, so there they take each round together.
    #[inline(always)]
    pub fn encrypt_two(&self, blocks: [R::Blocks; 2]) -> [R::Blocks; 2] {
        if const { !R::Cpu::HAS_VECTORS } {
            return array!(n => self.apply_one(blocks[n]));
        }
        R::Cpu::call(inlined!(|| {
            let mut states: [_; 2] = array!(n => R::enter(blocks[n], 0) ^ self.0[0]);
            for round in 1..10 {
                states = array!(n => R::round(states[n], self.0[round], round));
            }
            array!(n => R::leave(R::last_round(states[n], self.0[10]), 10))
        }))
    }
}

impl<R: Rounds, const INVERSE: bool> RoundKeys<R, INVERSE> {
    /// Encrypts, or decrypts, one vector.
    #[inline(always)]
    pub fn apply_one(&self, blocks: R::Blocks) -> R::Blocks {
        if const { R::HARDWARE } {
            self.apply([blocks])[0]
        } else if const { R::Cpu::AES_ASSEMBLY } {
            let mut block = [blocks.to_block()];
            assembly::aes128::<R::Cpu, _, 1, INVERSE>(&self.0, &mut block);
            Vector::splat_block(&block[0])
        } else if const { INVERSE } {
            self.decrypt_in_software(blocks)
        } else {
            self.encrypt_in_software(blocks)
        }
    }

    /// The same for `N` vectors side by side.
    #[inline(always)]
    pub fn apply<const N: usize>(&self, blocks: [R::Blocks; N]) -> [R::Blocks; N] {
        self.apply_beside(blocks, inlined!(|_| {}))
    }

    /// The same, but on ARM the last round key may merge with the XORs that follow.
    #[inline(always)]
    pub fn apply_then_xor<const N: usize>(&self, blocks: [R::Blocks; N]) -> [R::Blocks; N] {
        if const { R::KEY_FIRST } {
            self.interleave(blocks, inlined!(|_| {}))
        } else {
            self.apply(blocks)
        }
    }

    /// The same, with `chore(0)` to `chore(N - 1)` done between the rounds. The CPU's other vector
    /// units are idle there, and it cannot look far enough ahead to find them work by itself.
    #[inline(always)]
    pub fn apply_beside<const N: usize>(
        &self,
        blocks: [R::Blocks; N],
        chore: impl FnMut(usize),
    ) -> [R::Blocks; N] {
        let outputs = self.interleave(blocks, chore);
        if const { R::HARDWARE } { array!(n => outputs[n].pin()) } else { outputs }
    }

    #[inline(always)]
    fn interleave<const N: usize>(
        &self,
        blocks: [R::Blocks; N],
        mut chore: impl FnMut(usize),
    ) -> [R::Blocks; N] {
        const { assert!(N <= 9) };
        if const { !R::HARDWARE } {
            each!(n in N => chore(n));
            return array!(n => self.apply_one(blocks[n]));
        }
        let (first, last) = if INVERSE { (10, 0) } else { (0, 10) };
        let mut states: [_; N] = array!(n => R::enter(blocks[n], 0) ^ self.0[first]);
        each!(i in 9 => {
            let key = self.0[if INVERSE { 9 - i } else { i + 1 }];
            each!(n in N => states[n] = round_in_turn::<R, N, INVERSE>(states[n], key));
            if i < N {
                chore(i);
            }
        });
        array!(n => R::leave(if const { INVERSE } {
            R::inverse_last_round(states[n], self.0[last])
        } else {
            R::last_round(states[n], self.0[last])
        }, 0))
    }

    #[inline(always)]
    fn encrypt_in_software(&self, blocks: R::Blocks) -> R::Blocks {
        R::Cpu::call(inlined!(|| self.encrypt_inline(blocks)))
    }

    /// Encrypts one vector in software, with a copy of the rounds in the caller.
    #[inline(always)]
    pub fn encrypt_inline(&self, blocks: R::Blocks) -> R::Blocks {
        let mut state = R::enter(blocks, 0) ^ self.0[0];
        for round in 1..10 {
            state = if const { !R::Cpu::HAS_VECTORS } {
                // If the key's eight words were loaded any earlier, they would only be spilled.
                R::round(state, Zero::zeroed(), round) ^ self.0[round]
            } else {
                R::round(state, self.0[round], round)
            };
        }
        R::leave(R::last_round(state, self.0[10]), 10)
    }

    #[inline(always)]
    fn decrypt_in_software(&self, blocks: R::Blocks) -> R::Blocks {
        R::Cpu::call(inlined!(|| {
            let (mut state, mut round) = (R::enter(blocks, 10) ^ self.0[10], 9);
            loop {
                state = R::inverse_last_round(state, Zero::zeroed()) ^ self.0[round];
                if round == 0 {
                    return R::leave(state, 0);
                }
                state = R::unmix(state, round);
                round -= 1;
            }
        }))
    }
}
