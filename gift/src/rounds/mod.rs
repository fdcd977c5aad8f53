//! The GIFT ciphers, fixsliced (Adomnicai, Najm and Peyrin, 2020), in three forms.
//!
//! A state is four slices of 32 bits, and a *column* is the four bits at one position. That is one
//! block of GIFT-128, or two of GIFT-64 side by side. A round sends each column through the S-box,
//! moves the bits of each slice, and adds a key.
//!
//! | Form        | One byte holds                      | Best for                               |
//! |-------------|-------------------------------------|----------------------------------------|
//! | [`words`]   | eight columns of one slice          | general registers                      |
//! | [`columns`] | one column                          | a chain of blocks, with fast shuffles  |
//! | [`planes`]  | one bit of each of eight states     | many independent blocks                |

mod columns;
mod ecb;
mod layout;
mod moves;
mod planes;
mod sbox;
mod schedule;
mod variant;
mod words;

pub use layout::Layout;
pub use planes::Planes;
pub use schedule::Schedule;
pub use variant::{Block64, Block128};

use aeadkit_common::internal::{Simd, Vector};
use columns::Columns;
use core::ops::BitXor;
use variant::Variant;
use words::Scalar;

/// A key that is ready for one state at a time, where latency is all that counts.
pub trait Serial {
    /// Sixteen bytes as they are in memory.
    type Block: Vector<Lane = Self::Block>;
    /// The same as the rounds want them. The change of form is linear, so a chaining value can
    /// stay in this form while the data is converted off the critical path.
    type State: Copy + BitXor<Output = Self::State>;

    /// Whether [`encrypt_two`](Self::encrypt_two) is any faster than two calls.
    const OVERLAPS: bool = true;

    /// Changes a block to a state.
    fn enter(layout: Layout, block: Self::Block) -> Self::State;
    /// Changes a state to a block.
    fn leave(layout: Layout, state: Self::State) -> Self::Block;
    /// Encrypts one state.
    fn encrypt(&self, state: Self::State) -> Self::State;
    /// Encrypts two states, in little more time than one on most CPUs.
    fn encrypt_two(&self, states: [Self::State; 2]) -> [Self::State; 2];
    /// Decrypts one state.
    fn decrypt(&self, state: Self::State) -> Self::State;
    /// COFB's function G: slices 2 and 3, then slices 0 and 1 rotated left as one number.
    fn feedback(state: Self::State) -> Self::State;
}

/// Work that is compiled for each [`Serial`] form.
pub trait SerialJob {
    /// What the work returns.
    type Output;

    /// Does the work. Mark it, and all that it calls, `#[inline(always)]`.
    fn run<C: Serial>(self, cipher: &C) -> Self::Output;
}

impl<G: Variant> Schedule<G> {
    /// Runs `job` in the form that has the lowest latency on `S`.
    #[inline(always)]
    pub fn run_serial<S: Simd, J: SerialJob>(&self, job: J) -> J::Output {
        // ARM's shifted operands shorten the scalar round, and its small cores shuffle slowly.
        if const { S::REGISTERS > 0 && cfg!(target_arch = "x86_64") } {
            let mut columns = Columns::<S, G>::empty();
            columns.expand(self);
            job.run(&columns)
        } else {
            job.run(&Scalar::<S, G>::new(self))
        }
    }
}
