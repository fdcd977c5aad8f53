//! What the two forms for one state at a time have in common.

use super::layout::Layout;
use aeadkit_common::cpu::target::FREE_ROTATE;
use aeadkit_common::cpu::{Simd, Vector};
use core::ops::BitXor;

/// One state as the rounds want it. The change from a block is linear, so a chaining value can stay
/// in this form while the data is converted off the critical path.
pub trait State: Copy + BitXor<Output = Self> {
    /// Sixteen bytes as they are in memory.
    type Block: Vector<Lane = Self::Block>;

    /// Changes a block to a state.
    fn enter(layout: Layout, block: Self::Block) -> Self;
    /// Changes a state to a block.
    fn leave(self, layout: Layout) -> Self::Block;
}

/// A key that is ready for one state at a time, where latency is all that counts.
pub trait OneAtATime {
    /// What it works on.
    type State: State;

    /// Whether [`encrypt_two`](Self::encrypt_two) is any faster than two calls.
    const OVERLAPS: bool = true;

    /// Encrypts one state.
    fn encrypt(&self, state: Self::State) -> Self::State;
    /// Encrypts two states, in little more time than one on most CPUs.
    fn encrypt_two(&self, states: [Self::State; 2]) -> [Self::State; 2];
    /// Decrypts one state.
    fn decrypt(&self, state: Self::State) -> Self::State;
}

/// Whether a round is shorter on columns than on words, where shifted operands would shorten it.
pub const fn prefers_columns<S: Simd>() -> bool {
    S::HAS_VECTORS && !FREE_ROTATE
}

/// Evaluates `body` with `key` as the [`OneAtATime`] that has the lowest latency on `level`.
#[doc(hidden)]
#[macro_export]
macro_rules! one_at_a_time {
    ($level:ty, $key:expr, |$cipher:ident| $body:expr) => {
        if const { $crate::internal::prefers_columns::<$level>() } {
            let mut columns = $crate::internal::Columns::<$level, _>::empty();
            columns.expand($key);
            let $cipher = &columns;
            $body
        } else {
            let $cipher = &$crate::internal::Scalar($key);
            $body
        }
    };
}
