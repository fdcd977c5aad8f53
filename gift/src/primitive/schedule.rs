//! The round keys.

use super::variant::{Block128, MAX_PERIODS, MAX_PHASES, Variant};
use aead::array::Array;
use aead::consts::U16;
use aeadkit_common::cpu::target::Align4;
use aeadkit_common::cpu::{Block, HasBackend, Vector, Words};
use aeadkit_common::secret::{SMALL_HELPERS, Secret, wiping_stack};
use aeadkit_common::{Backend, inlined, repeat};
use core::marker::PhantomData;

/// The bytes of one phase's keys.
const PHASE_BYTES: usize = 8 * MAX_PERIODS;

/// The words V and U of every round, fixsliced, by phase and period.
///
/// They are little-endian bytes, so that columns and planes can read a whole phase at once.
#[derive(Clone)]
#[repr(C)]
pub struct Schedule<G> {
    phases: Secret<[[u8; PHASE_BYTES]; MAX_PHASES]>,
    backend: Backend,
    /// This leaves the struct with no padding, which could pick up secrets from the stack and is never wiped.
    _fill: [u8; size_of::<Backend>().wrapping_neg() % 4],
    variant: PhantomData<G>,
    align: Align4,
}

/// A key of GIFT-128.
pub type GiftKey = Schedule<Block128>;

impl<G> HasBackend for Schedule<G> {
    #[inline]
    fn backend(&self) -> Backend {
        self.backend
    }
}

impl<G: Variant> Schedule<G> {
    /// Runs the key schedule, which is the same for every back end.
    ///
    /// If this were inlined, a temporary copy of the result would stay in the caller's frame.
    #[inline(never)]
    pub fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        wiping_stack(
            3 * SMALL_HELPERS,
            inlined!(|| {
                let mut schedule = Self {
                    phases: Secret::default(),
                    backend,
                    _fill: [0; _],
                    variant: PhantomData,
                    align: Align4,
                };
                schedule.expand(&key.0);
                schedule
            }),
        )
    }

    fn expand(&mut self, key: &Block) {
        let word = |i: usize| u32::from_be_bytes(key.as_chunks().0[i]);
        let mut register = [word(0), word(1), word(2), word(3)];
        for period in 0..G::PERIODS {
            for phase in &mut self.phases[..G::PHASES] {
                let [k0, k1, k2, k3] = register;
                let [v, u] = G::key_words(k3, k1);
                // The S-box has no NOT gate, so the key words for slices 1 and 2 are stored complemented.
                (if G::KEYED == 1 { !v } else { v }).write_le(&mut phase[8 * period..]);
                (!u).write_le(&mut phase[8 * period + 4..]);
                let (high, low) =
                    (((k3 >> 16) as u16).rotate_right(2), (k3 as u16).rotate_right(12));
                register = [u32::from(high) << 16 | u32::from(low), k0, k1, k2];
            }
        }
        repeat!(phase in MAX_PHASES => if phase < G::PHASES {
            for word in self.phases[phase].as_chunks_mut().0 {
                *word = G::reorder(phase, u32::from_le_bytes(*word)).to_le_bytes();
            }
        });
    }

    /// One round's V and U.
    #[inline(always)]
    pub(super) fn words(&self, phase: usize, period: usize) -> [u32; 2] {
        [
            u32::read_le(&self.phases[phase][8 * period..]),
            u32::read_le(&self.phases[phase][8 * period + 4..]),
        ]
    }

    /// Lane i holds V and U of period `2 * (first + i)`, and then those of the next period.
    #[inline(always)]
    pub(super) fn period_pairs<V: Vector>(&self, phase: usize, first: usize) -> V {
        V::load(&self.phases[phase][16 * first..])
    }
}
