//! AES-128.

use crate::alone::{self, Chained};
use crate::lanes::{self, Parallel};
use crate::mode::Key;
use aead::TagPosition;
use aead::array::Array;
use aead::consts::U16;
use aeadkit_common::aes::{Aes, Aes128Key, Blocks, KeyedAes, RoundKeys, Rounds, planes};
use aeadkit_common::cpu::{Bits, HasBackend, Vector, pin_reference};
use aeadkit_common::mode::{Direction, Grouping, Job, MAX_WIDTH, Mode, Outline};
use aeadkit_common::secret::{Secret, Zero};
use aeadkit_common::{Backend, array, each, inlined, kernel};
use core::marker::PhantomData;
use core::ptr;

pub enum OverAes {}

impl OverAes {
    pub fn key<const NONCE: usize>(key: &Array<u8, U16>, backend: Backend) -> Key<KeyedAes> {
        expand(backend, &key.0, NONCE, backend)
    }
}

impl Mode for OverAes {
    type Key = Key<KeyedAes>;
    const TAG_POSITION: TagPosition = TagPosition::Prefix;

    fn crypt(job: &mut Job<'_, Self::Key>, direction: Direction) {
        crypt(job.key.backend(), job, direction);
    }

    fn grouping<'k>(backend: Backend, batch: Outline) -> Option<&'k Grouping<Self::Key>> {
        lanes(backend, batch)
    }
}

kernel! {
    fn expand<A: Aes>(key: &[u8; 16], nonce_len: usize, backend: Backend) -> Key<KeyedAes> {
        let mut whole = Key { cipher: KeyedAes::expand_on::<A>(key, backend), starts: Secret::default() };
        let Key { cipher: KeyedAes { key, .. }, starts } = &mut whole;
        if const { A::HARDWARE } {
            alone::precompute(&Instructions(key.for_encryption::<A::One>()), nonce_len, starts);
        } else {
            alone::precompute(&Software::<A>(&key.for_encryption()), nonce_len, starts);
        }
        whole
    }

    fn crypt<A: Aes>(job: &mut Job<'_, Key<KeyedAes>>, direction: Direction) {
        let key = &job.key.cipher.key;
        if const { A::HARDWARE } {
            alone::crypt(&Instructions(key.for_encryption::<A::One>()), job, direction);
        } else {
            alone::crypt(&Software::<A>(&key.for_encryption()), job, direction);
        }
    }

    fn lanes<A: Aes>(batch: Outline) -> Option<&'static Grouping<Key<KeyedAes>>> {
        if const { A::HARDWARE } && batch.count <= 8 {
            Some(&const { Grouping::new(8, 10, hardware_group::<A>).in_lanes(3.4) })
        } else if const { A::HARDWARE } {
            Some(&const { Grouping::new(MAX_WIDTH, if MAX_WIDTH > 8 { 26 } else { 10 }, hardware_group::<A>).in_lanes(4.0) })
        } else if const { A::BITSLICES } {
            Some(&const {
                let (fewest, fewest_long) = match Blocks::<A>::LANES {
                    _ if A::SLOW_SHUFFLE => (5, 5.2),
                    1 => (6, 3.0),
                    _ => (7, 7.6),
                };
                Grouping::new(if A::BITSLICES { 8 * Blocks::<A>::LANES } else { 1 }, fewest, |jobs, direction| A::call(inlined!(move || as_planes::<A>(jobs, direction)))).in_lanes(fewest_long)
            })
        } else if const { Blocks::<A>::LANES > 1 } {
            // Decryption of two messages breaks even, and encryption takes half the time.
            Some(&const { Grouping::new(Blocks::<A>::LANES, 2, |jobs, direction| A::call(inlined!(move || in_software::<A>(jobs, direction)))).in_lanes(1.9) })
        } else {
            None
        }
    }
}

fn hardware_group<A: Aes>(jobs: &mut [Job<'_, Key<KeyedAes>>], direction: Direction) {
    A::call(inlined!(move || with_instructions::<A>(jobs, direction)));
}

#[inline(always)]
fn with_instructions<A: Aes>(jobs: &mut [Job<'_, Key<KeyedAes>>], direction: Direction) {
    let (first, fills_vectors) = (jobs[0].key, Blocks::<A>::LANES == 1 || jobs.len() > 8);
    if fills_vectors && jobs.iter().all(|job| ptr::eq(job.key, first)) {
        let cipher = &SharedKey::<A>(&first.cipher.key, PhantomData);
        if const { Blocks::<A>::LANES == 1 } {
            lanes::crypt::<_, _, 8, 8>(cipher, jobs, direction);
        } else if const { Blocks::<A>::LANES == 2 } {
            lanes::crypt::<_, _, 8, 16>(cipher, jobs, direction);
        } else {
            lanes::crypt::<_, _, 8, 32>(cipher, jobs, direction);
        }
    } else {
        let keys = keys_of(jobs);
        lanes::crypt::<_, _, 8, 8>(&OwnKeys::<A>(&keys, PhantomData), jobs, direction);
    }
}

#[inline(always)]
fn in_software<A: Aes>(jobs: &mut [Job<'_, Key<KeyedAes>>], direction: Direction) {
    let key = |lane: usize| &jobs[lane.min(jobs.len() - 1)].key.cipher.key;
    let cipher = &Software::<A>(&Aes128Key::for_each_lane::<A>(key));
    if const { Blocks::<A>::LANES == 2 } {
        lanes::crypt::<_, _, 1, 2>(cipher, jobs, direction);
    } else {
        lanes::crypt::<_, _, 1, 4>(cipher, jobs, direction);
    }
}

#[inline(always)]
fn as_planes<A: Aes>(jobs: &mut [Job<'_, Key<KeyedAes>>], direction: Direction) {
    let keys = keys_of(jobs);
    Aes128Key::with_planes::<A>(
        inlined!(|lane: usize| keys[lane]),
        inlined!(|cipher: &planes::Keys<A>| if const { Blocks::<A>::LANES == 1 } {
            lanes::crypt::<_, _, 8, 8>(cipher, jobs, direction);
        } else {
            lanes::crypt::<_, _, 8, 16>(cipher, jobs, direction);
        }),
    );
}

/// The key of each message, and then the first again.
#[inline(always)]
fn keys_of<'j>(jobs: &[Job<'j, Key<KeyedAes>>]) -> [&'j Aes128Key; MAX_WIDTH] {
    let mut keys = [&jobs[0].key.cipher.key; MAX_WIDTH];
    for (key, job) in keys.iter_mut().zip(jobs) {
        // Pinned, or the loop would be compiled to gathers, which the constant-time check refuses.
        *key = &pin_reference(job.key).cipher.key;
    }
    keys
}

/// A whole group is one set of planes.
impl<A: Aes> Parallel<8> for planes::Keys<A> {
    type Cpu = A;
    type Blocks = Blocks<A>;

    #[inline(always)]
    fn set(&self, _: usize) -> impl FnMut([Blocks<A>; 8], usize) -> [Blocks<A>; 8] {
        inlined!(move |blocks, _| A::call(inlined!(move || self.apply::<false>(blocks))))
    }
}

/// One key for every lane of the widest vectors.
struct SharedKey<'a, A>(&'a Aes128Key, PhantomData<A>);

impl<A: Aes, const N: usize> Parallel<N> for SharedKey<'_, A> {
    type Cpu = A;
    type Blocks = Blocks<A>;

    #[inline(always)]
    fn mask(&self) -> Blocks<A> {
        // ARM's instruction adds that key for nothing.
        let first = self.0.for_encryption::<A::Many>().0[0];
        if const { A::Many::KEY_FIRST } { Zero::zeroed() } else { A::Many::leave(first, 0) }
    }

    #[inline(always)]
    fn set(&self, _: usize) -> impl FnMut([Blocks<A>; N], usize) -> [Blocks<A>; N] {
        let kept = self.0.for_encryption::<A::Many>();
        inlined!(move |blocks, _| {
            if const { A::Many::KEY_FIRST } {
                return kept.apply_then_xor(blocks);
            }
            // x86 reads a key from memory at no cost. Read ahead, it would be copied to the stack.
            let mut keys = pin_reference(self.0).for_encryption::<A::Many>();
            (keys.0[0], keys.0[10]) = (Zero::zeroed(), keys.0[10] ^ keys.0[0]);
            keys.apply(blocks)
        })
    }
}

/// A key for each message. To gather them into wider vectors would take as long as the rounds.
struct OwnKeys<'a, A>(&'a [&'a Aes128Key; MAX_WIDTH], PhantomData<A>);

impl<A: Aes> Parallel<8> for OwnKeys<'_, A> {
    type Cpu = A;
    type Blocks = A::V128;

    #[inline(always)]
    fn set(&self, first: usize) -> impl FnMut([A::V128; 8], usize) -> [A::V128; 8] {
        let keys = &self.0.as_chunks().0[first / 8];
        inlined!(move |blocks, _| Aes128Key::encrypt_each::<A::One, 8>(keys, blocks))
    }
}

/// Round keys for a chain that is nothing but AES instructions, ten for each block.
struct Instructions<R: Rounds>(RoundKeys<R>);

impl<R: Rounds<Blocks: Vector<Lane = R::Blocks>>> Chained for Instructions<R> {
    type Block = R::Blocks;
    /// Two values whose XOR is the block plus the first round key. ARM's instruction does that
    /// XOR itself; on x86 the second value is zero.
    type State = (R::State, R::State);

    #[inline(always)]
    fn enter(&self, block: R::Blocks) -> Self::State {
        let (block, key) = (R::enter(block, 0), self.0.0[0]);
        if R::KEY_FIRST { (block, key) } else { (block ^ key, Zero::zeroed()) }
    }

    #[inline(always)]
    fn leave(&self, (state, pending): Self::State) -> R::Blocks {
        R::leave(state ^ (pending ^ self.0.0[0]), 0)
    }

    #[inline(always)]
    fn step(&self, (state, pending): Self::State, next: R::Blocks) -> Self::State {
        // Hidden, it stays in its register, and no copy lengthens the chain.
        let state = if R::KEY_FIRST { R::enter(R::leave(state, 0).hide(), 0) } else { state };
        let (keys, mut state) = (&self.0.0, state ^ pending);
        each!(r in 9 => state = R::round(state, keys[r + 1], r + 1));
        let between_calls = keys[10] ^ keys[0] ^ R::enter(next, 0);
        if R::KEY_FIRST {
            (R::last_round(state, Zero::zeroed()), between_calls)
        } else {
            (R::last_round(state, between_calls), Zero::zeroed())
        }
    }
}

/// Round keys for AES in software. They serve every lane, so that one call can take two blocks.
struct Software<'a, A: Aes>(&'a RoundKeys<A::Many>);

impl<A: Aes> Chained for Software<'_, A> {
    type Block = A::V128;
    type State = A::V128;

    #[inline(always)]
    fn enter(&self, block: A::V128) -> A::V128 {
        block
    }

    #[inline(always)]
    fn leave(&self, state: A::V128) -> A::V128 {
        state
    }

    #[inline(always)]
    fn step(&self, state: A::V128, next: A::V128) -> A::V128 {
        self.0.apply_one(Vector::splat(state)).lane(0) ^ next
    }

    #[inline(always)]
    fn step_both(&self, states: [A::V128; 2], ciphertext: A::V128) -> [A::V128; 2] {
        let [keystream, mac] = if const { Blocks::<A>::LANES > 1 } {
            let both = self.0.apply_one(Vector::from_lanes(inlined!(|lane| states[lane % 2])));
            [both.lane(0), both.lane(1)]
        } else {
            let both = self.0.encrypt_two(array!(n => Vector::splat(states[n])));
            [both[0].lane(0), both[1].lane(0)]
        };
        [keystream, mac ^ keystream ^ ciphertext]
    }
}

/// A whole group is one vector.
impl<A: Aes> Parallel<1> for Software<'_, A> {
    type Cpu = A;
    type Blocks = Blocks<A>;

    #[inline(always)]
    fn set(&self, _: usize) -> impl FnMut([Blocks<A>; 1], usize) -> [Blocks<A>; 1] {
        inlined!(|blocks, _| self.0.apply(blocks))
    }
}
