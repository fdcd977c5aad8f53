//! Associated data and messages that arrive in pieces.

use crate::key::KeyWords;
use crate::permutation::State;
use crate::sponge::{Format, Sponge, in_words};
use crate::word::{InBestWords, Serial, StateWord};
use crate::{AsconAead128, Piecewise};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Block, BlockSealer, Buffered, Io, Secret, Simd};
use core::{fmt, marker::PhantomData};

/// A message whose associated data is still arriving.
///
/// It comes from a cipher's `begin`, as in [`AsconAead128::begin`].
/// It is not `Clone`: a copy would reuse the nonce.
pub struct AssociatedData<'key> {
    sealer: Sealer<'key>,
    /// How many bytes of the current block have been absorbed.
    position: usize,
    is_empty: bool,
}

impl<'key> AssociatedData<'key> {
    pub(crate) fn new<F: Format>(
        backend: Backend,
        key: &'key KeyWords,
        nonce: &Block,
        tag_len: usize,
    ) -> Self {
        let mut sealer = Sealer {
            key,
            backend,
            tag_len,
            state: Secret::default(),
            take_step: |sealer, step| {
                let Sealer { key, backend, state, .. } = sealer;
                backend.run(InBestWords(TakeStep::<F> { key, state, step, format: PhantomData }));
            },
        };
        sealer.take(Step::Start(nonce));
        Self { sealer, position: 0, is_empty: true }
    }

    /// Takes in the next piece of associated data.
    pub fn update(&mut self, piece: &[u8]) {
        self.is_empty &= piece.is_empty();
        self.sealer.take(Step::Absorb { piece, position: &mut self.position });
    }

    /// Ends the associated data, and returns the [`Encryptor`](crate::Encryptor) of the message,
    /// which has the same type for every Ascon cipher.
    pub fn finish(mut self) -> <AsconAead128 as Piecewise>::Encryptor<'key> {
        self.sealer.take(Step::Separate { padding_at: (!self.is_empty).then_some(self.position) });
        Buffered::new(self.sealer)
    }
}

impl fmt::Debug for AssociatedData<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AssociatedData").finish_non_exhaustive()
    }
}

/// One message in progress, of any of the ciphers.
pub struct Sealer<'key> {
    key: &'key KeyWords,
    backend: Backend,
    tag_len: usize,
    state: Secret<State<u64>>,
    /// A pointer keeps the format out of the public types.
    take_step: fn(&mut Sealer<'_>, Step<'_>),
}

impl Sealer<'_> {
    fn take(&mut self, step: Step<'_>) {
        (self.take_step)(self, step);
    }
}

impl BlockSealer<16> for Sealer<'_> {
    fn tail_output_len(&self, len: usize) -> usize {
        len + self.tag_len
    }

    fn seal_blocks(&mut self, input: &[u8], output: &mut [u8]) {
        self.take(Step::Encrypt(Io::apart(input, output)));
    }

    fn seal_tail(&mut self, tail: &[u8], output: &mut [u8]) {
        let (body, tag) = output.split_at_mut(tail.len());
        self.take(Step::Finish { tail: Io::apart(tail, body), tag });
    }
}

enum Step<'a> {
    Start(&'a Block),
    Absorb { piece: &'a [u8], position: &'a mut usize },
    Separate { padding_at: Option<usize> },
    Encrypt(Io<'a>),
    Finish { tail: Io<'a>, tag: &'a mut [u8] },
}

struct TakeStep<'a, 's, F> {
    key: &'a KeyWords,
    state: &'a mut State<u64>,
    step: Step<'s>,
    format: PhantomData<F>,
}

impl<F: Format> Serial for TakeStep<'_, '_, F> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, T: StateWord>(self) {
        in_words::<T, _>(
            self.state,
            #[inline(always)]
            |state| match self.step {
                Step::Start(nonce) => *state = Sponge::<S, T, F>::start(self.key, nonce),
                Step::Absorb { piece, position } => {
                    Sponge::<S, T, F>::absorb_piece(state, position, piece);
                }
                Step::Separate { padding_at } => {
                    if let Some(position) = padding_at {
                        Sponge::<S, T, F>::add_bytes(state, position, &[F::PADDING]);
                        Sponge::<S, T, F>::next_block(state);
                    }
                    Sponge::<S, T, F>::separate(state);
                }
                Step::Encrypt(mut io) => Sponge::<S, T, F>::crypt_blocks(state, &mut io, false),
                Step::Finish { tail, tag } => {
                    let full_tag = Sponge::<S, T, F>::finish(state, self.key, tail, false);
                    tag.copy_from_slice(&full_tag[..tag.len()]);
                }
            },
        );
    }
}
