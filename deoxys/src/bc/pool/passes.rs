//! For each way through a message's blocks, where they are and what their first tweak is.

use crate::bc::schedule::Schedule;
use crate::bc::uses::{Checksummed, Hash, Keystream, Use};
use crate::tweaks::Call;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::mode::{Job, Part};

/// One way through the blocks of every message.
pub trait Pass<A: Aes> {
    type Use<'a>: Use<Blocks<A>>;

    /// The tweak of a message's block 0, and its blocks.
    fn of<'a>(&self, job: Job<'a, Schedule>, sum: A::V128) -> (A::V128, Source<'a, A, Self>);
}

pub type Source<'a, A, P> = <<P as Pass<A>>::Use<'a> as Use<Blocks<A>>>::Source;

/// Sums the encryptions of a string's whole blocks, from one first tweak.
pub struct Hashing<B>(pub B, pub Part);
/// XORs a keystream into the text.
pub struct Masking<F>(pub F);
/// Encrypts or decrypts the text's whole blocks.
pub struct Crypting<F, const INVERSE: bool>(pub F);

impl<A: Aes> Pass<A> for Hashing<A::V128> {
    type Use<'a> = Hash<'a, Blocks<A>>;

    #[inline(always)]
    fn of<'a>(&self, job: Job<'a, Schedule>, _: A::V128) -> (A::V128, Source<'a, A, Self>) {
        (self.0, job.string(self.1).as_chunks::<16>().0.as_flattened())
    }
}

impl<A: Aes, F: Fn(Job<'_, Schedule>, A::V128) -> Call<A::V128>> Pass<A> for Masking<F> {
    type Use<'a> = Keystream<'a, Blocks<A>>;

    #[inline(always)]
    fn of<'a>(&self, mut job: Job<'a, Schedule>, sum: A::V128) -> (A::V128, Source<'a, A, Self>) {
        let Call { tweak, block } = self.0(job.reborrow(), sum);
        (tweak, (block, job.io))
    }
}

impl<A: Aes, F: Fn(Job<'_, Schedule>) -> A::V128, const INVERSE: bool> Pass<A>
    for Crypting<F, INVERSE>
{
    type Use<'a> = Checksummed<'a, Blocks<A>, INVERSE>;

    #[inline(always)]
    fn of<'a>(&self, mut job: Job<'a, Schedule>, _: A::V128) -> (A::V128, Source<'a, A, Self>) {
        (self.0(job.reborrow()), job.io.blocks(16))
    }
}
