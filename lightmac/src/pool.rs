//! Counter mode and LightMAC on short messages, one or several, a phase at a time.
//!
//! ```text
//! XOR in every keystream
//! copy the pieces of each message's MAC input together
//! add up the chunks of every message
//! encrypt every sum
//! ```
//!
//! No block of a phase waits for another, whereas one short message waits three times for the
//! cipher, and once for its copy to be readable.

use crate::ctr::{FRAMING, Key, Messages, authenticated, ctr_then_mac};
use crate::keyed::{Counted, OnLevel};
use crate::lightmac::{Sums, lightmac};
use crate::memory::STRETCH;
use crate::passes::{Keystream, Sum};
use aeadkit_common::cpu::target::Align64;
use aeadkit_common::cpu::{Block, Simd, Vector};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Grouping, Job, MAX_WIDTH, Part, pad};
use aeadkit_common::secret::Secret;

type Keys<L> = Key<Counted<<L as OnLevel>::Cipher, 8>>;

pub struct Pooled<'a, 'j, L: OnLevel> {
    jobs: &'a mut [Job<'j, Keys<L>>],
    sums: &'a mut [Block],
    /// Where MAC inputs are gathered, as many at a time as fit.
    room: &'a mut [u8],
}

impl<L: OnLevel> Pooled<'_, '_, L> {
    pub const POOL: Grouping<Keys<L>> = Grouping::new(MAX_WIDTH, 2, |jobs, direction| {
        // The buffers are wiped, which a few short messages would notice if they were large.
        if jobs.len() <= 4 && jobs.iter().all(|job| input_len(job) <= 320) {
            Self::crypt::<4, 320>(jobs, direction);
        } else {
            Self::crypt::<MAX_WIDTH, { 12 * STRETCH }>(jobs, direction);
        }
    })
    .up_to((8 * STRETCH).saturating_sub(FRAMING));

    #[inline(always)]
    fn crypt<const MOST: usize, const ROOM: usize>(
        jobs: &mut [Job<'_, Keys<L>>],
        direction: Direction,
    ) {
        let (sums, room, _) = &mut (Secret([[0; 16]; MOST]), Secret([0; ROOM]), Align64);
        ctr_then_mac(&mut Pooled::<L> { jobs, sums: &mut **sums, room: &mut **room }, direction);
    }
}

impl<'j, L: OnLevel> Messages<'j, Counted<L::Cipher, 8>> for Pooled<'_, 'j, L> {
    #[inline(always)]
    fn each<'a>(&'a mut self) -> impl Iterator<Item = (&'a Block, &'a mut Job<'j, Keys<L>>)>
    where
        'j: 'a,
    {
        self.sums.iter().zip(&mut *self.jobs)
    }

    #[inline(always)]
    fn xor_keystream(&mut self) {
        let jobs = self.jobs.iter_mut();
        L::Cpu::call(inlined!(move || {
            L::run_each(jobs.map(|job| (&job.key.K0.0, Keystream::of(job.reborrow()))));
        }));
    }

    #[inline(always)]
    fn authenticate(&mut self, ciphertext: Part) {
        let (jobs, sums, room) = (&mut *self.jobs, &mut *self.sums, &mut *self.room);
        L::Cpu::call(inlined!(move || {
            let mut first = 0;
            while first < jobs.len() {
                let (mut filled, mut count) = (0, 0);
                for job in &mut jobs[first..] {
                    if filled + input_len(job) > room.len() && count > 0 {
                        break;
                    }
                    authenticated(
                        job.reborrow(),
                        ciphertext,
                        inlined!(|piece: &[u8]| {
                            if !piece.is_empty() {
                                room[filled..][..piece.len()].copy_from_slice(piece);
                                filled += piece.len();
                            }
                        }),
                    );
                    count += 1;
                }
                let (jobs, sums) = (&jobs[first..][..count], &mut sums[first..][..count]);
                lightmac(&mut Gathered::<L> { jobs, sums, room });
                first += count;
            }
        }));
    }
}

#[inline(always)]
fn input_len<K>(job: &Job<'_, K>) -> usize {
    FRAMING + job.ad.len() + job.io.len()
}

/// Messages whose MAC inputs are each in one piece.
struct Gathered<'a, 'j, L: OnLevel> {
    jobs: &'a [Job<'j, Keys<L>>],
    sums: &'a mut [Block],
    /// The inputs, one after another.
    room: &'a [u8],
}

impl<'a, L: OnLevel> Gathered<'a, '_, L> {
    #[inline(always)]
    fn sums_and_inputs(&mut self) -> impl Iterator<Item = (&mut Block, &'a [u8])> {
        let mut rest = self.room;
        self.sums.iter_mut().zip(self.jobs).map(inlined!(move |(sum, job)| {
            let input;
            (input, rest) = rest.split_at(input_len(job));
            (sum, input)
        }))
    }
}

impl<L: OnLevel> Sums for Gathered<'_, '_, L> {
    const CHUNK: usize = 8;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut [u8], &[u8])> {
        self.sums_and_inputs().map(|(sum, input)| (&mut sum[..], input))
    }

    #[inline(always)]
    fn add_chunks(&mut self) {
        let keys = self.jobs.iter().map(|job| &job.key.mac[0].0);
        let passes = self.sums_and_inputs().map(|(sum, chunks)| Sum::<8>::new(1, chunks, sum));
        L::run_each(keys.zip(passes));
    }

    #[inline(always)]
    fn encipher(&mut self) {
        L::encrypt_each(|i| &self.jobs[i].key.mac[1].0, self.sums);
    }

    /// Stores of single bytes would stall the load that follows.
    #[inline(always)]
    fn add_padded(sum: &mut [u8], last: &[u8]) {
        (<L::Cpu as Simd>::V128::load(sum) ^ pad(last)).store(sum);
    }
}
