//! APE: a sponge whose low half takes the data, and whose high half starts as the key and ends as
//! the tag.
//!
//! The ciphertext is the low half after each permutation. So decryption starts from the tag and
//! runs backwards, and must arrive at the state that the nonce and the associated data lead to.

use crate::block::Block;
use crate::blocks::Blocks;
use crate::padded::PaddedMode;
use crate::permutation::{Serial, State};
use crate::size::Size;
use aeadkit_common::Backend;
use aeadkit_common::internal::{Secret, Verdict, Zero};

/// APE over the permutation `P`.
#[derive(Clone)]
pub struct Ape<P: Size> {
    /// Zeros, then the key.
    key: Secret<Block<P>>,
    backend: Backend,
}

/// Zeros, then `half`.
fn in_high_half<P: Size>(half: &[u8]) -> Block<P> {
    let mut block = Block::zeroed();
    block[P::BYTES / 2..].copy_from_slice(half);
    block
}

impl<P: Size> Ape<P> {
    /// Sets up a key.
    pub fn new(key: &[u8], backend: Backend) -> Self {
        Self { key: Secret(in_high_half(key)), backend }
    }

    /// The back end given to `new`.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The state before the message.
    fn start(&self, nonce: &[u8], ad: &[u8]) -> Block<P> {
        let (whole, rest) = ad.split_at(ad.len() / Self::BLOCK * Self::BLOCK);
        let last = Block::<P>::padded(rest);
        let mut state = Absorb(&self.key, [nonce, whole, last.low()]).run_on(self.backend);
        state[P::BYTES - 1] ^= 1;
        state
    }
}

impl<P: Size> PaddedMode for Ape<P> {
    type Size = P;
    const BLOCK: usize = P::BYTES / 2;

    fn seal(&self, nonce: &[u8], ad: &[u8], blocks: Blocks<'_>, tag: &mut [u8]) {
        let end = Forwards(&self.start(nonce, ad), blocks).run_on(self.backend);
        tag.copy_from_slice((end ^ *self.key).high());
    }

    fn open(&self, nonce: &[u8], ad: &[u8], blocks: Blocks<'_>, tag: &[u8]) -> Verdict {
        let (start, end) = (self.start(nonce, ad), in_high_half(tag) ^ *self.key);
        let reached = Backwards { start: &start, end: &end, blocks }.run_on(self.backend);
        Verdict::compare(reached.high(), start.high())
    }
}

/// Takes in three runs of whole blocks.
struct Absorb<'a, P: Size>(&'a Block<P>, [&'a [u8]; 3]);

impl<P: Size> Serial<P> for Absorb<'_, P> {
    type Output = Block<P>;

    #[inline(always)]
    fn run<T: State<P>>(self) -> Block<P> {
        let mut state = T::load(self.0);
        for run in self.1 {
            for block in run.chunks_exact(P::BYTES / 2) {
                state.add(&T::load(block));
                state.permute();
            }
        }
        state.to_block()
    }
}

/// Encrypts from a state, and returns the last one.
struct Forwards<'a, 'data, P: Size>(&'a Block<P>, Blocks<'data>);

impl<P: Size> Serial<P> for Forwards<'_, '_, P> {
    type Output = Block<P>;

    #[inline(always)]
    fn run<T: State<P>>(self) -> Block<P> {
        let (mut state, mut blocks) = (T::load(self.0), self.1);
        while blocks.len() > 0 {
            state.add(&T::load(blocks.input(0, P::BYTES / 2)));
            state.permute();
            blocks.put(state.to_block().low());
        }
        state.to_block()
    }
}

/// Decrypts from the high half of `end`, and returns the state whose high half should be `start`'s.
struct Backwards<'a, 'data, P: Size> {
    start: &'a Block<P>,
    end: &'a Block<P>,
    blocks: Blocks<'data>,
}

impl<P: Size> Serial<P> for Backwards<'_, '_, P> {
    type Output = Block<P>;

    #[inline(always)]
    fn run<T: State<P>>(self) -> Block<P> {
        let (Self { start, end, mut blocks }, size) = (self, P::BYTES / 2);
        let (mut state, mut ciphertext) = (T::load(end), T::load(&blocks.last[..size]));
        for index in (0..blocks.len() / size).rev() {
            state.set_low(&ciphertext);
            state.invert();
            ciphertext =
                T::load(if index == 0 { start.low() } else { blocks.input(index - 1, size) });
            let mut message = state;
            message.add(&ciphertext);
            blocks.output(index, size).copy_from_slice(message.to_block().low());
        }
        state.to_block()
    }
}
