//! The mode, over any of the [`ciphers`](crate::ciphers).

use crate::batch::{Job, WINDOW, Window};
use crate::chain::{Header, Open, Precompute, Seal, Starts};
use crate::ciphers::{Cipher, RunInLanes};
use aead::TagPosition;
use aead::array::{Array, ArraySize};
use aead::consts::{U0, U8, U12, U16};
use aeadkit_common::internal::scheduler::{longest_first, windows};
use aeadkit_common::internal::{Block, Io, Mode, Secret, Verdict, conclude, open_each, seal_each};
use aeadkit_common::{Backend, SizedMessage};
use core::marker::PhantomData;

/// The nonce sizes that SUNDAE defines: `U0`, `U8`, `U12` and `U16` bytes.
pub trait NonceSize: ArraySize + Sealed {}
pub trait Sealed {}

macro_rules! nonce_sizes {
    ($($size:ty)*) => {$(
        impl Sealed for $size {}
        impl NonceSize for $size {}
    )*};
}
nonce_sizes!(U0 U8 U12 U16);

/// A key of SUNDAE over the cipher `E`, with nonces of `N` bytes.
#[derive(Clone)]
pub struct Core<E, N> {
    cipher: E,
    starts: Secret<Starts>,
    nonce_size: PhantomData<N>,
}

impl<E: Cipher, N: NonceSize> Core<E, N> {
    /// The cipher's lanes, if they are faster than one message after another.
    fn lanes(&self, count: usize) -> Option<RunInLanes<E>> {
        self.cipher.lanes().filter(|_| count > 2)
    }

    fn run_in_lanes(
        &self,
        run: RunInLanes<E>,
        messages: &mut [SizedMessage<'_, N, U16>],
        open: bool,
    ) {
        for window in windows::<_, WINDOW>(messages) {
            let ranks = longest_first::<WINDOW>(window.iter().map(|message| message.buffer.len()));
            let (mut tags, count) = (Secret::<[Block; WINDOW]>::default(), window.len());
            let mut jobs: [_; WINDOW] = core::array::from_fn(|_| Job::default());
            for (message, rank) in window.iter_mut().zip(ranks.map(usize::from)) {
                let header = Header { nonce: &message.nonce, ad: message.associated_data };
                (jobs[rank], tags[rank]) = (Job { header, buffer: message.buffer }, message.tag.0);
            }
            let (starts, jobs) = (&*self.starts, &mut jobs[..count]);
            run(&self.cipher, Window { starts, jobs, tags: &mut tags[..count], open });
            for (message, &rank) in window.iter_mut().zip(&ranks) {
                let tag = &tags[usize::from(rank)];
                if open {
                    conclude(message, Verdict::compare(tag, &message.tag));
                } else {
                    message.tag.0 = *tag;
                }
            }
        }
    }
}

impl<E: Cipher, N: NonceSize> Mode for Core<E, N> {
    type KeySize = E::KeySize;
    type NonceSize = N;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Prefix;

    #[inline]
    fn new(key: &Array<u8, E::KeySize>, backend: Backend) -> Self {
        let mut core = Self {
            cipher: E::new(key, backend),
            starts: Secret::default(),
            nonce_size: PhantomData,
        };
        core.cipher.run(Precompute(N::USIZE, &mut core.starts));
        core
    }

    fn backend(&self) -> Backend {
        self.cipher.backend()
    }

    #[inline]
    fn seal(&self, nonce: &Array<u8, N>, ad: &[u8], io: Io<'_>) -> Array<u8, U16> {
        self.cipher.run(Seal(&self.starts, Header { nonce, ad }, io)).into()
    }

    #[inline]
    fn open(&self, nonce: &Array<u8, N>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U16>) -> Verdict {
        Verdict::compare(
            &self.cipher.run(Open(&self.starts, Header { nonce, ad }, io, &tag.0)),
            tag,
        )
    }

    fn seal_many(&self, messages: &mut [SizedMessage<'_, N, U16>]) {
        match self.lanes(messages.len()) {
            Some(run) => self.run_in_lanes(run, messages, false),
            None => seal_each(self, messages),
        }
    }

    fn open_many(&self, messages: &mut [SizedMessage<'_, N, U16>]) {
        match self.lanes(messages.len()) {
            Some(run) => self.run_in_lanes(run, messages, true),
            None => open_each(self, messages),
        }
    }
}
