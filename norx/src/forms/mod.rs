//! Which form runs where: the tables come first, and then the `Mode` that calls them.
//!
//! A message has one main state. With p other than 1 its payload also has lanes, and with p = 1 the
//! messages of a batch can be lanes of one another.

mod batch;
mod many_states;
mod one_message;
mod one_state;

use crate::mode::Piece;
use crate::primitive::{Key, State, Width};
use aead::array::Array;
use aead::consts::U96;
use aeadkit_common::cpu::cores::slow_rotated_operands;
use aeadkit_common::cpu::target::{Aligned, FREE_ROTATE, MANY_REGISTERS, WIDE_WORDS};
use aeadkit_common::cpu::{Simd, Vector};
use aeadkit_common::mode::{Direction, Grouping, Job, Mode, Next, OnePass, Outline};
use aeadkit_common::secret::Secret;
use aeadkit_common::{Backend, choose, kernel, mode};
use batch::Messages;
use core::marker::PhantomData;
use many_states::{OneByOne, SideBySide};
use one_message::{LaneStates, Request};
use one_state::{Form, InAssembly, InIntegers, InVectors};

/// Whether a row of four words fits in one vector. Rows of two vectors are no faster than integers.
const fn row_fits<S: Simd, W: Width>() -> bool {
    S::HAS_VECTORS && W::ROW <= S::Wide::BYTES
}

/// Work that needs to know the form of a single state.
trait Task {
    fn run<F: Form>(self);
}

/// Chooses the form of a single state. The gains are for one long message.
#[inline(always)]
fn on_one_state<S: Simd, W: Width>(task: impl Task) {
    choose! {
        OneInAssembly if S::NEON_ASSEMBLY => task.run::<InAssembly<S>>(),
            tested: "arm neon-asm", gain: "2.4 (NORX32) and 5.0 (NORX64) in instructions on ARMv7";
        // G is one chain of dependent operations, so integers win where a vector operation takes two cycles.
        OneInVectors if row_fits::<S, W>() && !S::SLOW_CHAINS => task.run::<InVectors<S>>(),
            tested: "x86_64 avx2", gain: "1.4 on Zen 3, but 0.7 on a Zen 5 that is held to AVX2";
        // These cores take two cycles over an instruction that rotates its operand.
        OneOnCortexA72 if MANY_REGISTERS, slow_rotated_operands() => task.run::<InIntegers<false>>(),
            tested: "aarch64-a72 neon", gain: "1.75 on Cortex-A72, modelled";
        OneWithLateRotations if FREE_ROTATE && (WIDE_WORDS || W::BITS == 32) => task.run::<InIntegers<true>>(),
            tested: "aarch64 portable", gain: "1.8 on Cortex-A55 and 1.2 on Neoverse N1, modelled";
        OneInIntegers => task.run::<InIntegers<false>>(),
            tested: "x86_64 portable";
    }
}

/// A message with p = 1.
struct Serial<'r, 'a, 'j, S, W: Width>(&'r mut Request<'a, 'j, W>, PhantomData<S>);

impl<S: Simd, W: Width> Task for Serial<'_, '_, '_, S, W> {
    #[inline(always)]
    fn run<F: Form>(self) {
        one_message::serial::<S, F, W>(self.0);
    }
}

/// A message with lanes.
struct Parallel<'r, 'a, 'j, S, W: Width>(
    &'r mut Request<'a, 'j, W>,
    LaneStates<'r, W>,
    PhantomData<S>,
);

impl<S: Simd, W: Width> Task for Parallel<'_, '_, '_, S, W> {
    /// Chooses the form of the lanes. The gain is for one long message of NORX64-4-4.
    #[inline(always)]
    fn run<F: Form>(self) {
        let Self(request, states, _) = self;
        choose! {
            LanesSideBySide if row_fits::<S, W>() => one_message::parallel::<S, F, W, SideBySide>(request, states),
                tested: "x86_64 ssse3", gain: "1.8 with AVX2 and 2.9 with AVX-512 on Zen 5, against integers";
            LanesOneByOne => one_message::parallel::<S, F, W, OneByOne<F>>(request, states),
                tested: "x86_64 portable";
        }
    }
}

// A message has two kernels, so that a program with p = 1 alone links no code for lanes.
kernel! {
    #[compile_if(S::NEON_ASSEMBLY || row_fits::<S, W>() && !FREE_ROTATE)]
    fn serial<S: Simd, W: Width>(request: &mut Request<'_, '_, W>) {
        on_one_state::<S, W>(Serial(request, PhantomData::<S>))
    }

    #[compile_if(S::NEON_ASSEMBLY || row_fits::<S, W>())]
    fn parallel<S: Simd, W: Width>(request: &mut Request<'_, '_, W>, states: LaneStates<'_, W>) {
        on_one_state::<S, W>(Parallel(request, states, PhantomData::<S>))
    }

    #[compile_if(row_fits::<S, W>())]
    /// Chooses the form of a batch with p = 1. The gain is for 32 messages of NORX64, of 1536 bytes each.
    fn grouping<S: Simd, W: Width>() -> Option<&'static Grouping<Key<W>>> {
        choose! {
            BatchSideBySide if row_fits::<S, W>() => Some(&const { side_by_side::<S, W>() }),
                tested: "x86_64 avx2", gain: "2.8 with AVX2 and 4.5 with AVX-512 on Zen 5";
            BatchOneByOne => None,
                tested: "x86_64 portable";
        }
    }
}

/// On x86 two messages already gain from sharing vectors. ARM's integers are faster, so there it takes three.
const fn side_by_side<S: Simd, W: Width>() -> Grouping<Key<W>> {
    let fewest = if FREE_ROTATE { 3 } else { 2 };
    Grouping::new(Messages::<S, W>::WIDTH, fewest, Messages::<S, W>::crypt).in_lanes(1.4)
}

/// The kernels of one word size. They are not generic, so that this crate compiles them and not each user's.
pub trait Kernels: Width {
    fn serial(request: &mut Request<'_, '_, Self>);
    fn parallel(request: &mut Request<'_, '_, Self>, states: LaneStates<'_, Self>);
    fn grouping(backend: Backend) -> Option<&'static Grouping<Key<Self>>>;
}

macro_rules! kernels {
    ($($word:ty)*) => {$(
        impl Kernels for $word {
            fn serial(request: &mut Request<'_, '_, Self>) {
                serial(request.job.key.backend, request);
            }

            fn parallel(request: &mut Request<'_, '_, Self>, states: LaneStates<'_, Self>) {
                parallel(request.job.key.backend, request, states);
            }

            fn grouping(backend: Backend) -> Option<&'static Grouping<Key<Self>>> {
                grouping(backend)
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
            // A `Progress` has two more states, and wiping them would slow a short message down.
            let state = &mut Secret::default();
            W::serial(&mut Request { state, job, piece: Piece::WHOLE, trailer, direction });
        } else {
            Aligned(Progress::<W, P>::new()).0.take(job, Piece::WHOLE, trailer, &mut [], direction);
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
        if P == 1 { W::grouping(backend) } else { None }
    }
}

impl<W: Kernels, const L: usize, const P: usize> OnePass for Instance<W, L, P> {
    type Progress = InPieces<W, P>;

    fn start(job: &mut Job<'_, Key<W>>) -> InPieces<W, P> {
        let mut message = InPieces { progress: Progress::new(), stepped: Secret::default() };
        let piece = Piece { is_last: false, ..Piece::WHOLE };
        message.progress.take(job, piece, &[], &mut [], Direction::Encrypt);
        message
    }
}

/// One message in progress. Its states come first, where they can start a cache line.
#[repr(C)]
struct Progress<W: Width, const P: usize> {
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
        stepped: &mut [State<W>],
        direction: Direction,
    ) {
        self.blocks += (job.io.len() / W::BLOCK) as u64;
        let request = &mut Request { state: &mut self.state, job, piece, trailer, direction };
        if P == 1 {
            W::serial(request)
        } else {
            W::parallel(
                request,
                LaneStates { lanes: &mut *self.lanes, sum: &mut self.sum, stepped },
            )
        }
    }
}

/// One message that arrives in pieces.
pub struct InPieces<W: Width, const P: usize> {
    progress: Progress<W, P>,
    /// Room for the lanes' next steps. A small CPU has no memory to spare for it.
    stepped: Secret<[[State<W>; P]; WIDE_WORDS as usize]>,
}

impl<W: Kernels, const P: usize> mode::Progress for InPieces<W, P> {
    type Key = Key<W>;
    /// Whole blocks for either word size.
    type BlockSize = U96;

    fn advance(&mut self, job: &mut Job<'_, Key<W>>, next: Next, direction: Direction) {
        let piece = Piece {
            is_first: false,
            blocks_before: self.progress.blocks,
            is_last: next == Next::End,
        };
        self.progress.take(job, piece, &[], self.stepped.as_flattened_mut(), direction);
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
        progress.progress.blocks = first;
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
