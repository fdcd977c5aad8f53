//! Counter mode and LightMAC on several short messages, a phase at a time.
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

use super::cipher::{AeadKey, Counted, OnLevel};
use super::passes::{Keystream, Sum};
use crate::mode::ctr::{FRAMING, Messages, authenticated, ctr_then_mac};
use crate::mode::lightmac::{Sums, lightmac};
use aeadkit_common::cpu::target::Align64;
use aeadkit_common::cpu::{Block, Simd, Vector};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job, Part, pad};
use aeadkit_common::secret::Secret;

type Keys<L> = AeadKey<<L as OnLevel>::Cipher>;

/// Does what `Mode::crypt` does for up to `MOST` jobs. Each one's [`input_len`] must be at most `ROOM`.
#[inline(always)]
pub fn crypt<L: OnLevel, const MOST: usize, const ROOM: usize>(
    jobs: &mut [Job<'_, Keys<L>>],
    direction: Direction,
) {
    let (sums, room, _) = &mut (Secret([[0; 16]; MOST]), Secret([0; ROOM]), Align64);
    ctr_then_mac(&mut Pooled::<L> { jobs, sums: &mut **sums, room: &mut **room }, direction);
}

struct Pooled<'a, 'j, L: OnLevel> {
    jobs: &'a mut [Job<'j, Keys<L>>],
    sums: &'a mut [Block],
    /// Where MAC inputs are copied together, as many at a time as fit.
    room: &'a mut [u8],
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
                lightmac(&mut Contiguous::<L> { jobs, sums, room });
                first += count;
            }
        }));
    }
}

/// How many bytes of this job LightMAC takes.
#[inline(always)]
pub fn input_len<K>(job: &Job<'_, K>) -> usize {
    FRAMING + job.ad.len() + job.io.len()
}

/// Messages whose MAC inputs are each in one piece.
struct Contiguous<'a, 'j, L: OnLevel> {
    jobs: &'a [Job<'j, Keys<L>>],
    sums: &'a mut [Block],
    /// The inputs, one after another.
    room: &'a [u8],
}

impl<'a, L: OnLevel> Contiguous<'a, '_, L> {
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

impl<L: OnLevel> Sums for Contiguous<'_, '_, L> {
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

    /// Stores of single bytes would defeat store forwarding to the load that follows.
    #[inline(always)]
    fn add_padded(sum: &mut [u8], last: &[u8]) {
        (<L::Cpu as Simd>::V128::load(sum) ^ pad(last)).store(sum);
    }
}
