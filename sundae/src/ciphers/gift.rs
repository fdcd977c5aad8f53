//! `Gift128b`.

use crate::alone::{self, Chained};
use crate::lanes::{self, Parallel, is_in_use};
use crate::mode::Key;
use aead::{TagPosition, array::Array, consts::U16};
use aeadkit_common::internal::batch::{Cost, Groups, Lanes, MAX_LANES};
use aeadkit_common::internal::mode::{Direction, HasBackend, Job, Mode};
use aeadkit_common::internal::secret::{SMALL_HELPERS, Scratch, wiping_stack};
use aeadkit_common::internal::simd::{Simd, Vector};
use aeadkit_common::internal::{Block, secret::Secret};
use aeadkit_common::{Backend, each, inlined, kernel};
use aeadkit_gift::internal::{EncryptLanes, GiftKey, Layout, OneAtATime, State};
use aeadkit_gift::internal::{most_lanes, prefers_columns, with_lanes};
use aeadkit_gift::one_at_a_time;
use core::marker::PhantomData;

pub enum OverGift {}

impl OverGift {
    pub fn key<const NONCE: usize>(key: &Array<u8, U16>, backend: Backend) -> Key<GiftKey> {
        wiping_stack(
            SMALL_HELPERS,
            inlined!(|| {
                let mut key = Key { cipher: GiftKey::new(key, backend), starts: Secret::default() };
                precompute(backend, &mut key, NONCE);
                key
            }),
        )
    }
}

impl Mode for OverGift {
    type Key = Key<GiftKey>;
    const TAG_POSITION: TagPosition = TagPosition::Prefix;

    fn crypt(job: &mut Job<'_, Self::Key>, direction: Direction) {
        crypt(job.key.backend(), job, direction);
    }

    fn lanes<'k>(backend: Backend) -> Option<&'k Lanes<Self::Key>> {
        lanes(backend)
    }
}

kernel! {
    fn precompute<S: Simd>(key: &mut Key<GiftKey>, nonce_len: usize) where (prefers_columns::<S>()) {
        one_at_a_time!(S, &key.cipher, |cipher| alone::precompute(&Gift(cipher), nonce_len, &mut key.starts))
    }

    fn crypt<S: Simd>(job: &mut Job<'_, Key<GiftKey>>, direction: Direction)
    where (prefers_columns::<S>()) {
        one_at_a_time!(S, &job.key.cipher, |cipher| alone::crypt(&Gift(cipher), job, direction))
    }

    fn lanes<S: Simd>() -> Option<&'static Lanes<Key<GiftKey>>> {
        if const { S::HAS_VECTORS } { Some(&InPlanes::<S>::LANES) } else { None }
    }
}

struct Gift<'a, C>(&'a C);

impl<C: OneAtATime> Chained for Gift<'_, C> {
    type Block = <C::State as State>::Block;
    type State = C::State;

    #[inline(always)]
    fn enter(&self, block: Self::Block) -> C::State {
        State::enter(Layout::Slices, block)
    }

    #[inline(always)]
    fn leave(&self, state: C::State) -> Self::Block {
        state.leave(Layout::Slices)
    }

    #[inline(always)]
    fn step(&self, state: C::State, next: Self::Block) -> C::State {
        self.0.encrypt(state) ^ self.enter(next)
    }

    #[inline(always)]
    fn step_both(&self, states: [C::State; 2], ciphertext: Self::Block) -> [C::State; 2] {
        let [keystream, mac] = self.0.encrypt_two(states);
        [keystream, mac ^ keystream ^ self.enter(ciphertext)]
    }
}

/// A whole group is one set.
struct InPlanes<'a, S>(EncryptLanes<'a>, PhantomData<S>);

impl<S: Simd> InPlanes<'_, S> {
    const LANES: Lanes<Key<GiftKey>> = Lanes {
        // That of decryption, whose two chains overlap. In lanes it is as slow as encryption.
        alone: if S::TERNARY { Cost::new(650.0, 32.0) } else { Cost::new(950.0, 39.0) },
        groups: Groups::new(
            const {
                match most_lanes::<S>() / S::Wide::LANES {
                    8 => &[(8 * S::Wide::LANES, Cost::new(2800.0, 112.0))],
                    _ => &[
                        // This includes the planes of a key for each message, which grow with the vectors.
                        (
                            8 * S::Wide::LANES,
                            Cost::new(1500.0 + 1000.0 * S::Wide::LANES as f32, 135.0),
                        ),
                        (16 * S::Wide::LANES, Cost::new(4000.0, 185.0)),
                    ],
                }
            },
        ),
        crypt: |jobs, direction| {
            with_lanes(
                jobs,
                |key| &key.cipher,
                |jobs, encrypt| {
                    let cipher = &InPlanes::<S>(encrypt, PhantomData);
                    S::call(inlined!(move || if const { most_lanes::<S>() == 8 } {
                        lanes::crypt::<_, _, 8, 8>(cipher, jobs, direction)
                    } else if const { S::Wide::LANES == 1 } {
                        lanes::crypt::<_, _, 16, 16>(cipher, jobs, direction)
                    } else if const { S::Wide::LANES == 2 } {
                        lanes::crypt::<_, _, 16, 32>(cipher, jobs, direction)
                    } else {
                        lanes::crypt::<_, _, 8, 32>(cipher, jobs, direction)
                    }))
                },
            )
        },
    };
}

impl<S: Simd, const N: usize> Parallel<N> for InPlanes<'_, S> {
    type Cpu = S;
    type Blocks = S::Wide;

    #[inline(always)]
    fn set(&self, _: usize) -> impl FnMut([S::Wide; N], usize) -> [S::Wide; N] {
        let mut blocks = Scratch::<[Block; MAX_LANES]>::default();
        inlined!(move |mut vectors: [S::Wide; N], count| {
            each!(n in N => if is_in_use::<S::Wide>(n, count) {
                vectors[n].store(blocks[n * S::Wide::LANES..].as_flattened_mut());
            });
            self.0(&mut blocks, count);
            each!(n in N => if is_in_use::<S::Wide>(n, count) {
                vectors[n] = Vector::load(blocks[n * S::Wide::LANES..].as_flattened());
            });
            vectors
        })
    }
}
