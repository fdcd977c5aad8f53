//! The block ciphers under the mode.

mod aes;
mod foreign;
mod gift;

pub use aeadkit_common::internal::KeyedAes as Aes128;
pub use foreign::Foreign;
pub use gift::Gift;

use crate::batch::Window;
use crate::chain::Task;
use aead::array::{Array, ArraySize};
use aeadkit_common::Backend;

/// A key of a 128-bit block cipher, which picks the code that suits its back end.
pub trait Cipher: Sized {
    type KeySize: ArraySize;

    fn new(key: &Array<u8, Self::KeySize>, backend: Backend) -> Self;
    fn backend(&self) -> Backend;
    fn run<T: Task>(&self, task: T) -> T::Output;

    /// The code for batches, if several blocks at once are faster than one after another.
    fn lanes(&self) -> Option<RunInLanes<Self>> {
        None
    }
}

pub type RunInLanes<E> = fn(&E, Window<'_, '_>);
