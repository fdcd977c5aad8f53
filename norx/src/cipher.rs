//! An instance of NORX as a mode, whole or in pieces.

use crate::batch;
use crate::message::{Parameters, Progress, Step};
use crate::serial::Whole;
use crate::word::Width;
use aead::array::Array;
use aeadkit_common::internal::{BlockSealer, Io, Mode, Secret, Verdict, open_each, seal_each};
use aeadkit_common::{Backend, SizedMessage};
use core::slice;

/// A key, a nonce or a tag.
type RowBytes<W> = Array<u8, <W as Width>::RowSize>;

/// NORX with words `W`, `L` rounds and `P` lanes.
#[derive(Clone)]
pub struct Cipher<W: Width, const L: usize, const P: usize>(Parameters<W>);

impl<W: Width, const L: usize, const P: usize> Cipher<W, L, P> {
    /// Encrypts or decrypts, and returns the tag.
    #[inline]
    pub fn crypt(
        &self,
        nonce: &RowBytes<W>,
        header: &[u8],
        mut io: Io<'_>,
        trailer: &[u8],
        decrypt: bool,
    ) -> RowBytes<W> {
        let mut tag = RowBytes::<W>::default();
        if P == 1 && trailer.is_empty() && cfg!(target_arch = "x86_64") {
            let (parameters, io) = (&self.0, io.reborrow());
            if W::try_whole(Whole { parameters, nonce, header, io, decrypt, tag: &mut tag }) {
                return tag;
            }
        }
        let steps = (Step::Start { nonce, header }, Step::Finish { io, trailer, decrypt });
        if P == 1 {
            // A short message would notice the wiping of lanes that it never had.
            let Aligned(state) = &mut Aligned(Secret::<W::State>::default());
            W::take_serial(&self.0, Progress { state, lanes: &mut [], blocks: &mut 0 }, steps.0);
            W::take_serial(&self.0, Progress { state, lanes: &mut [], blocks: &mut 0 }, steps.1);
            tag.copy_from_slice(&state.as_ref()[W::BLOCK..]);
        } else {
            let Aligned(sealer) = &mut Aligned(self.sealer());
            sealer.take(steps.0);
            sealer.take(steps.1);
            tag.copy_from_slice(sealer.tag());
        }
        tag
    }

    /// A message that is ready for [`Step::Start`].
    #[inline(always)]
    pub fn sealer(&self) -> Sealer<'_, W, L, P> {
        Sealer {
            parameters: &self.0,
            state: Secret::default(),
            sum: Secret::default(),
            lanes: Secret::default(),
            blocks: 0,
        }
    }
}

impl<W: Width, const L: usize, const P: usize> Mode for Cipher<W, L, P> {
    type KeySize = W::RowSize;
    type NonceSize = W::RowSize;
    type TagSize = W::RowSize;

    /// With a lane for each block, the lane's number must fit in a word.
    const MAX_MESSAGE: u64 = match (P, W::BITS) {
        (0, 32) => ((W::BLOCK as u64) << 32) - 1,
        _ => u64::MAX,
    };

    #[inline]
    fn new(key: &RowBytes<W>, backend: Backend) -> Self {
        const { assert!(1 <= L && L <= 63, "NORX has 1 to 63 rounds") };
        const { assert!(P <= 255, "NORX has a degree of parallelism from 0 to 255") };
        Self(Parameters { key: Secret(key.clone()), rounds: L as u8, lanes: P as u8, backend })
    }

    fn backend(&self) -> Backend {
        self.0.backend
    }

    #[inline]
    fn seal(&self, nonce: &RowBytes<W>, ad: &[u8], io: Io<'_>) -> RowBytes<W> {
        self.crypt(nonce, ad, io, &[], false)
    }

    #[inline]
    fn open(&self, nonce: &RowBytes<W>, ad: &[u8], io: Io<'_>, tag: &RowBytes<W>) -> Verdict {
        Verdict::compare(&self.crypt(nonce, ad, io, &[], true), tag)
    }

    fn seal_many(&self, messages: &mut [SizedMessage<'_, W::RowSize, W::RowSize>]) {
        match P {
            1 if batch::pays::<W>(self.0.backend, messages.len()) => {
                batch::crypt(&self.0, messages, false)
            }
            _ => seal_each(self, messages),
        }
    }

    fn open_many(&self, messages: &mut [SizedMessage<'_, W::RowSize, W::RowSize>]) {
        match P {
            1 if batch::pays::<W>(self.0.backend, messages.len()) => {
                batch::crypt(&self.0, messages, true)
            }
            _ => open_each(self, messages),
        }
    }
}

/// Keeps rows from straddling cache lines.
#[cfg_attr(not(target_arch = "avr"), repr(align(32)))]
pub struct Aligned<T>(pub T);

/// One message in progress.
#[repr(C)]
pub struct Sealer<'key, W: Width, const L: usize, const P: usize> {
    state: Secret<W::State>,
    sum: Secret<W::State>,
    lanes: Secret<[W::State; P]>,
    blocks: u64,
    parameters: &'key Parameters<W>,
}

impl<W: Width, const L: usize, const P: usize> Sealer<'_, W, L, P> {
    #[inline]
    pub(crate) fn take(&mut self, step: Step<'_>) {
        let lanes = if P == 0 { slice::from_mut(&mut *self.sum) } else { &mut self.lanes[..] };
        let progress = Progress { state: &mut *self.state, lanes, blocks: &mut self.blocks };
        let take = if P == 1 { W::take_serial } else { W::take };
        take(self.parameters, progress, step);
    }

    #[inline]
    fn tag(&self) -> &[u8] {
        &self.state.as_ref()[W::BLOCK..]
    }
}

/// Whole blocks for either word size.
pub const PIECE: usize = 96;

impl<W: Width, const L: usize, const P: usize> BlockSealer<PIECE> for Sealer<'_, W, L, P> {
    const MAX_MESSAGE: u64 = Cipher::<W, L, P>::MAX_MESSAGE;

    fn tail_output_len(&self, len: usize) -> usize {
        len + W::ROW
    }

    fn seal_blocks(&mut self, input: &[u8], output: &mut [u8]) {
        self.take(Step::Blocks(Io::apart(input, output)));
    }

    fn seal_tail(&mut self, tail: &[u8], output: &mut [u8]) {
        let (body, tag) = output.split_at_mut(tail.len());
        self.take(Step::Finish { io: Io::apart(tail, body), trailer: &[], decrypt: false });
        tag.copy_from_slice(self.tag());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use aeadkit_common::internal::check_lengths;

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn lane_numbers_cannot_wrap() {
        assert!(check_lengths::<Cipher<u32, 4, 0>>(0, 206_158_430_207).is_ok());
        assert!(check_lengths::<Cipher<u32, 4, 0>>(0, 206_158_430_208).is_err());
        assert!(check_lengths::<Cipher<u32, 4, 2>>(0, 206_158_430_208).is_ok());
    }

    /// The keystream of 20 blocks from block number `first` on.
    fn keystream(backend: Backend, first: u64) -> [u8; 20 * 96] {
        let cipher = Cipher::<u64, 4, 0>::new(&[1; 32].into(), backend);
        let (mut sealer, mut bytes) = (cipher.sealer(), [0; 20 * 96]);
        sealer.take(Step::Start { nonce: &[2; 32], header: &[] });
        sealer.take(Step::Blocks(Io::from(&mut [0; 96][..])));
        sealer.blocks = first;
        sealer.take(Step::Blocks(Io::from(&mut bytes[..])));
        bytes
    }

    #[test]
    fn lane_numbers_carry() {
        for backend in Backend::available() {
            for carry in [1 << 8, 1 << 16, 1 << 32] {
                let after = &keystream(backend, carry + 1)[..960];
                assert_eq!(&keystream(backend, carry - 5)[6 * 96..][..960], after);
                assert_ne!(&keystream(backend, 1)[..960], after);
            }
        }
    }
}
