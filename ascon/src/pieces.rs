//! Associated data that arrives in pieces.

use crate::forms::{Cipher, Progress, Step};
use crate::primitive::{Key, OldRate8, OldRate16, Standard};
use crate::types::{
    Ascon80pq, Ascon128, Ascon128a, AsconAead128, AsconAead128Masked, AsconAead128Truncated,
    TagSize,
};
use aead::array::typenum::Unsigned;
use aead::{AeadCore, Nonce};
use aeadkit_common::cpu::Block;
use aeadkit_common::mode::{Buffered, copy_piece};
use aeadkit_common::secret::{Secret, building};
use aeadkit_common::{Piecewise, PiecewiseDecrypt};
use core::fmt;

macro_rules! impl_begin {
    ($([$($generics:tt)*] $type:ty: $format:ty;)*) => {$(
        impl<$($generics)*> $type {
            /// Starts to encrypt a message whose associated data arrives in pieces.
            pub fn begin(&self, nonce: &Nonce<Self>) -> AssociatedData<'_> {
                let (key, tag_len) = (Self::mode_key(self), <Self as AeadCore>::TagSize::USIZE);
                building(|| AssociatedData::new(key, <$format>::begin(key, nonce), tag_len))
            }
        }
    )*};
}
impl_begin! {
    [] AsconAead128: Standard;
    [] Ascon128: OldRate8;
    [] Ascon128a: OldRate16;
    [] Ascon80pq: OldRate8;
    [T: TagSize] AsconAead128Truncated<T>: Standard;
    [T: TagSize] AsconAead128Masked<T>: Standard;
}

/// A message whose associated data is still arriving.
///
/// It comes from a cipher's `begin`, as in [`AsconAead128::begin`].
/// It is not `Clone`: a copy would reuse the nonce.
pub struct AssociatedData<'key> {
    key: &'key Key,
    progress: Progress,
    tag_len: usize,
    /// The latest 1 to 16 bytes wait here, so that the last step sees whether there were any.
    held: Secret<Block>,
    held_len: usize,
}

impl<'key> AssociatedData<'key> {
    fn new(key: &'key Key, progress: Progress, tag_len: usize) -> Self {
        Self { key, progress, tag_len, held: Secret::default(), held_len: 0 }
    }

    /// Takes in the next piece of associated data.
    #[inline]
    pub fn update(&mut self, mut piece: &[u8]) {
        if piece.len() > 16 - self.held_len {
            piece = self.take_all_but_last(piece);
        }
        copy_piece(piece, &mut self.held[self.held_len..][..piece.len()]);
        self.held_len += piece.len();
    }

    /// Takes in the held bytes and `piece`, which must not fit beside them, except for the last 1 to 16
    /// bytes. Returns those.
    fn take_all_but_last<'a>(&mut self, mut piece: &'a [u8]) -> &'a [u8] {
        if self.held_len > 0 {
            let filling;
            (filling, piece) = piece.split_at(16 - self.held_len);
            copy_piece(filling, &mut self.held[core::mem::take(&mut self.held_len)..]);
            self.progress.take_associated_data(self.key, &*self.held, Step::AssociatedBlocks);
        }
        let (blocks, last) = piece.split_at((piece.len() - 1) / 16 * 16);
        if !blocks.is_empty() {
            self.progress.take_associated_data(self.key, blocks, Step::AssociatedBlocks);
        }
        last
    }

    /// Ends the associated data, and returns the [`Encryptor`](crate::Encryptor) of the message,
    /// which has the same type for every Ascon cipher.
    pub fn finish(mut self) -> <AsconAead128 as Piecewise>::Encryptor<'key> {
        self.progress.take_associated_data(
            self.key,
            &self.held[..self.held_len],
            Step::AssociatedRest,
        );
        // Dropping the original wipes it, where moving it would not.
        building(|| Buffered::resume(self.key, self.progress.clone(), u64::MAX, self.tag_len))
    }
}

impl fmt::Debug for AssociatedData<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AssociatedData").finish_non_exhaustive()
    }
}
