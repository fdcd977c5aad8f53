//! What depends on the word size.

use crate::batch::{self, Job};
use crate::form::InBestForms;
use crate::message::{Parameters, Progress, Step, TakeStep};
use crate::serial::Whole;
use aead::array::ArraySize;
use aead::consts::{U16, U32};
use aeadkit_common::internal::{self, Simd, Vector, Zero};

/// The word of a NORX instance: `u32` or `u64`.
pub trait Word: Width {}

impl Word for u32 {}
impl Word for u64 {}

/// The private side of [`Word`].
pub trait Width: internal::Word {
    /// The bytes in a row of four words, and so in a key, a nonce and a tag.
    type RowSize: ArraySize;
    /// Sixteen little-endian words.
    type State: Copy + Zero + AsRef<[u8]> + AsMut<[u8]> + Send + Sync;
    /// The widest vector that one row fills.
    type RowVector<S: Simd>: Vector;

    /// [`RowSize`](Self::RowSize) as a number.
    const ROW: usize = 4 * Self::BYTES;
    /// The bytes in the rate, which is the first three rows.
    const BLOCK: usize = 3 * Self::ROW;
    /// The rotation in each line of G.
    const ROTATIONS: [u32; 4];
    /// The last two rows of the first state: u8 to u15.
    const CONSTANTS: [[Self; 4]; 2];

    // These are not generic, so the kernels are compiled here and not in the user's crate.

    /// Takes one message of degree 1 a step further.
    fn take_serial(parameters: &Parameters<Self>, progress: Progress<'_, Self>, step: Step<'_>);
    /// The same at any other degree.
    fn take(parameters: &Parameters<Self>, progress: Progress<'_, Self>, step: Step<'_>);
    /// Takes a serial instance's message from its nonce to its tag, or says that it will not.
    fn try_whole(message: Whole<'_, Self>) -> bool;
    /// Takes a window of a batch from its nonces to its tags.
    fn crypt_window(
        parameters: &Parameters<Self>,
        states: &mut [Self::State],
        jobs: &mut [Job<'_>],
        decrypt: bool,
    );
}

macro_rules! entry_points {
    () => {
        fn take_serial(
            parameters: &Parameters<Self>,
            progress: Progress<'_, Self>,
            step: Step<'_>,
        ) {
            parameters.backend.run(InBestForms(TakeStep::<_, true> { parameters, progress, step }));
        }

        fn take(parameters: &Parameters<Self>, progress: Progress<'_, Self>, step: Step<'_>) {
            let work = TakeStep::<_, false> { parameters, progress, step };
            parameters.backend.run(InBestForms(work));
        }

        fn try_whole(message: Whole<'_, Self>) -> bool {
            message.parameters.backend.run(InBestForms(message))
        }

        fn crypt_window(
            parameters: &Parameters<Self>,
            states: &mut [Self::State],
            jobs: &mut [Job<'_>],
            decrypt: bool,
        ) {
            parameters.backend.run(InBestForms(batch::Window {
                parameters,
                states,
                jobs,
                decrypt,
            }));
        }
    };
}

impl Width for u32 {
    type RowSize = U16;
    type State = [u8; 64];
    type RowVector<S: Simd> = S::V128;

    const ROTATIONS: [u32; 4] = [8, 11, 16, 31];
    const CONSTANTS: [[Self; 4]; 2] = [
        [0xa3d8d930, 0x3fa8b72c, 0xed84eb49, 0xedca4787],
        [0x335463eb, 0xf994220b, 0xbe0bf5c9, 0xd7c49104],
    ];

    entry_points!();
}

impl Width for u64 {
    type RowSize = U32;
    type State = [u8; 128];
    type RowVector<S: Simd> = S::UpTo256;

    const ROTATIONS: [u32; 4] = [8, 19, 40, 63];
    const CONSTANTS: [[Self; 4]; 2] = [
        [0xb15e641748de5e6b, 0xaa95e955e10f8410, 0x28d1034441a9dd40, 0x7f31bbf964e93bf5],
        [0xb5e9e22493dffb96, 0xb980c852479fafbd, 0xda24516bf55eafd4, 0x86026ae8536f1501],
    ];

    entry_points!();
}
