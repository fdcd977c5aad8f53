//! A message that is encrypted in pieces.

use super::{Chain, Cofb, MAX_LEN, run};
use crate::rounds::{Layout, Serial, SerialJob};
use aeadkit_common::internal::{Block, BlockSealer, Io, Secret, Vector};

/// A [`Chain`] between two calls.
#[derive(Default)]
struct Progress {
    y: Secret<Block>,
    mask: Secret<u64>,
    /// The last block of associated data waits until it is known whether the message is empty.
    waiting: Option<Block>,
}

impl Progress {
    #[inline(always)]
    fn save<C: Serial>(&mut self, chain: &Chain<'_, C>) {
        (*self.y, *self.mask) = (chain.output().to_block(), chain.mask);
    }
}

struct Start<'a>(&'a mut Progress, &'a Block, &'a [u8]);

impl SerialJob for Start<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Serial>(self, cipher: &C) {
        let Self(progress, nonce, ad) = self;
        let (chain, last) = Chain::start(cipher, nonce, ad);
        progress.save(&chain);
        progress.waiting = Some(last.to_block());
    }
}

struct Continue<'a> {
    progress: &'a mut Progress,
    io: Io<'a>,
    is_last: bool,
}

impl SerialJob for Continue<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Serial>(self, cipher: &C) {
        let Self { progress, io, is_last } = self;
        let y = C::enter(Layout::Slices, C::Block::load(&*progress.y));
        let mut chain = Chain { cipher, y, mask: *progress.mask };
        if let Some(last) = progress.waiting.take() {
            chain.end_associated_data(C::Block::load(&last), !io.is_empty());
        }
        if !is_last {
            chain.body(io, false);
        } else if !io.is_empty() {
            chain.last(io, false);
        }
        progress.save(&chain);
    }
}

/// The state of one message.
pub struct Sealer<'a> {
    key: &'a Cofb,
    progress: Progress,
}

impl<'a> Sealer<'a> {
    pub(crate) fn new(key: &'a Cofb, nonce: &Block, ad: &[u8]) -> Self {
        let mut sealer = Self { key, progress: Progress::default() };
        run(&key.0, Start(&mut sealer.progress, nonce, ad));
        sealer
    }

    fn advance(&mut self, input: &[u8], output: &mut [u8], is_last: bool) {
        let io = Io::apart(input, output);
        run(&self.key.0, Continue { progress: &mut self.progress, io, is_last });
    }
}

impl BlockSealer<16> for Sealer<'_> {
    const TAIL_MAY_BE_FULL: bool = true;
    const MAX_MESSAGE: u64 = MAX_LEN;

    fn tail_output_len(&self, len: usize) -> usize {
        len + 16
    }

    fn seal_blocks(&mut self, input: &[u8], output: &mut [u8]) {
        self.advance(input, output, false);
    }

    fn seal_tail(&mut self, tail: &[u8], output: &mut [u8]) {
        let (body, tag) = output.split_at_mut(tail.len());
        self.advance(tail, body, true);
        tag.copy_from_slice(&*self.progress.y);
    }
}
