//! An instance NORXw-l-p as a `Mode`, whole or in pieces.

use crate::alone::{Request, parallel, serial};
use crate::lanes::lanes;
use crate::mode::Piece;
use crate::word::{Key, State, Width};
use aead::array::Array;
use aead::consts::U96;
use aeadkit_common::cpu::target::Aligned;
use aeadkit_common::mode::{Direction, Grouping, Job, Mode, Next, OnePass, Outline};
use aeadkit_common::secret::Secret;
use aeadkit_common::{Backend, mode};
use core::marker::PhantomData;

/// The kernels of one word size. A generic function would be compiled in the user's crate.
pub trait Kernels: Width {
    fn serial(request: &mut Request<'_, '_, Self>);
    fn parallel(
        request: &mut Request<'_, '_, Self>,
        lanes: &mut [State<Self>],
        sum: &mut State<Self>,
    );
    fn lanes(backend: Backend) -> Option<&'static Grouping<Key<Self>>>;
}

macro_rules! kernels {
    ($($word:ty)*) => {$(
        impl Kernels for $word {
            fn serial(request: &mut Request<'_, '_, Self>) {
                serial(request.job.key.backend, request);
            }

            fn parallel(request: &mut Request<'_, '_, Self>, lanes: &mut [State<Self>], sum: &mut State<Self>) {
                parallel(request.job.key.backend, request, lanes, sum);
            }

            fn lanes(backend: Backend) -> Option<&'static Grouping<Key<Self>>> {
                lanes(backend)
            }
        }
    )*};
}
kernels!(u32 u64);

/// NORX with words `W`, `L` rounds and the degree of parallelism `P`.
pub struct Instance<W, const L: usize, const P: usize>(PhantomData<W>);

impl<W: Kernels, const L: usize, const P: usize> Instance<W, L, P> {
    #[inline]
    pub fn key(bytes: &Array<u8, W::RowSize>, backend: Backend) -> Key<W> {
        const { assert!(1 <= L && L <= 63, "NORX has 1 to 63 rounds") };
        const { assert!(P <= 255, "NORX has a degree of parallelism from 0 to 255") };
        Key { bytes: Secret(bytes.clone()), rounds: L as u8, degree: P as u8, backend }
    }

    /// Encrypts or decrypts a whole message, and sets the tag.
    #[inline]
    pub fn whole(job: &mut Job<'_, Key<W>>, trailer: &[u8], direction: Direction) {
        if P == 1 {
            // A short message would notice the wiping of lanes that it never had.
            let state = &mut Secret::default();
            W::serial(&mut Request { state, job, piece: Piece::WHOLE, trailer, direction });
        } else {
            Aligned(Progress::<W, P>::new()).0.take(job, Piece::WHOLE, trailer, direction);
        }
    }
}

impl<W: Kernels, const L: usize, const P: usize> Mode for Instance<W, L, P> {
    type Key = Key<W>;

    /// With a lane for each block, the lane's number must fit in a word.
    const MAX_MESSAGE: u64 = match (P, W::BITS) {
        (0, 32) => ((W::BLOCK as u64) << 32) - 1,
        _ => u64::MAX,
    };

    #[inline]
    fn crypt(job: &mut Job<'_, Key<W>>, direction: Direction) {
        Self::whole(job, &[], direction);
    }

    #[inline]
    fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<Key<W>>> {
        if P == 1 { W::lanes(backend) } else { None }
    }
}

impl<W: Kernels, const L: usize, const P: usize> OnePass for Instance<W, L, P> {
    type Progress = Progress<W, P>;

    fn start(job: &mut Job<'_, Key<W>>) -> Progress<W, P> {
        let mut progress = Progress::new();
        progress.take(job, Piece { is_last: false, ..Piece::WHOLE }, &[], Direction::Encrypt);
        progress
    }
}

/// One message in progress. Its states come first, where they can start a cache line.
#[repr(C)]
pub struct Progress<W: Width, const P: usize> {
    state: Secret<State<W>>,
    sum: Secret<State<W>>,
    lanes: Secret<[State<W>; P]>,
    blocks: u64,
}

impl<W: Kernels, const P: usize> Progress<W, P> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            state: Secret::default(),
            sum: Secret::default(),
            lanes: Secret::default(),
            blocks: 0,
        }
    }

    #[inline]
    fn take(
        &mut self,
        job: &mut Job<'_, Key<W>>,
        piece: Piece,
        trailer: &[u8],
        direction: Direction,
    ) {
        self.blocks += (job.io.len() / W::BLOCK) as u64;
        let request = &mut Request { state: &mut self.state, job, piece, trailer, direction };
        if P == 1 {
            W::serial(request)
        } else {
            W::parallel(request, &mut *self.lanes, &mut self.sum)
        }
    }
}

impl<W: Kernels, const P: usize> mode::Progress for Progress<W, P> {
    type Key = Key<W>;
    /// Whole blocks for either word size.
    type BlockSize = U96;

    fn advance(&mut self, job: &mut Job<'_, Key<W>>, next: Next, direction: Direction) {
        let piece =
            Piece { is_first: false, blocks_before: self.blocks, is_last: next == Next::End };
        self.take(job, piece, &[], direction);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use aeadkit_common::mode::{Io, Progress as _, check_lengths};

    #[test]
    fn lane_numbers_cannot_wrap() {
        let Ok(longest) = usize::try_from(206_158_430_207_u64) else { return };
        assert!(check_lengths::<Instance<u32, 4, 0>>(0, longest).is_ok());
        assert!(check_lengths::<Instance<u32, 4, 0>>(0, longest + 1).is_err());
        assert!(check_lengths::<Instance<u32, 4, 2>>(0, longest + 1).is_ok());
    }

    /// The keystream of 20 blocks from number `first` on, with a lane for each, in three pieces.
    fn keystream(backend: Backend, first: u64) -> [u8; 20 * 96] {
        let (key, tag) = (&Instance::<u64, 4, 0>::key(&[1; 32].into(), backend), &mut [0; _]);
        let job = &mut Job { key, nonce: &[2; 32], ad: &[], io: Io::apart(&[], &mut []), tag };
        let (mut progress, mut bytes) = (Instance::<u64, 4, 0>::start(job), [0; _]);
        progress.blocks = first;
        for (piece, next) in bytes.chunks_mut(7 * 96).zip([Next::Blocks, Next::Blocks, Next::End]) {
            let job = &mut Job { io: piece.into(), ..job.reborrow() };
            progress.advance(job, next, Direction::Encrypt);
        }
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
