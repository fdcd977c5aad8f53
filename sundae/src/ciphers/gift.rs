//! `Gift128b`.

use crate::alone::{self, Chained};
use crate::lanes::{self, Parallel, is_in_use};
use crate::mode::Key;
use aead::TagPosition;
use aead::array::Array;
use aead::consts::U16;
use aeadkit_common::cpu::{Block, HasBackend, Simd, Vector};
use aeadkit_common::mode::{Direction, Grouping, Job, MAX_WIDTH, Mode, Outline};
use aeadkit_common::secret::{SMALL_HELPERS, Scratch, Secret, wiping_stack};
use aeadkit_common::{Backend, each, inlined, kernel};
use aeadkit_gift::internal::{
    EncryptLanes, GiftKey, Layout, OneAtATime, State, most_lanes, prefers_columns, with_lanes,
};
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

    fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<Self::Key>> {
        lanes(backend)
    }
}

kernel! {
    #[compile_if(prefers_columns::<S>())]
    fn precompute<S: Simd>(key: &mut Key<GiftKey>, nonce_len: usize) {
        one_at_a_time!(S, &key.cipher, |cipher| alone::precompute(&Gift(cipher), nonce_len, &mut key.starts))
    }

    #[compile_if(prefers_columns::<S>())]
    fn crypt<S: Simd>(job: &mut Job<'_, Key<GiftKey>>, direction: Direction) {
        one_at_a_time!(S, &job.key.cipher, |cipher| alone::crypt(&Gift(cipher), job, direction))
    }

    fn lanes<S: Simd>() -> Option<&'static Grouping<Key<GiftKey>>> {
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
    const LANES: Grouping<Key<GiftKey>> =
        Grouping::new(most_lanes::<S>(), 4, |jobs: &mut [Job<'_, Key<GiftKey>>], direction| {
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
        })
        .in_lanes(3.5);
}

impl<S: Simd, const N: usize> Parallel<N> for InPlanes<'_, S> {
    type Cpu = S;
    type Blocks = S::Wide;

    #[inline(always)]
    fn set(&self, _: usize) -> impl FnMut([S::Wide; N], usize) -> [S::Wide; N] {
        let mut blocks = Scratch::<[Block; MAX_WIDTH]>::default();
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
