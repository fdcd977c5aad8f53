//! A message buffer for programs that have no allocator.

use crate::marks::reveal;
use aead::{Buffer, Error, Result};
use core::ops::DerefMut;

/// A message at the start of borrowed memory. Encryption in place can grow it into the rest.
pub struct Wire<M> {
    /// The message, followed by the spare capacity.
    pub memory: M,
    /// The length of the message.
    pub len: usize,
}

impl<M: DerefMut<Target = [u8]>> AsRef<[u8]> for Wire<M> {
    fn as_ref(&self) -> &[u8] {
        &self.memory[..self.len]
    }
}

impl<M: DerefMut<Target = [u8]>> AsMut<[u8]> for Wire<M> {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.memory[..self.len]
    }
}

impl<M: DerefMut<Target = [u8]>> Buffer for Wire<M> {
    fn extend_from_slice(&mut self, other: &[u8]) -> Result<()> {
        self.memory[self.len..].get_mut(..other.len()).ok_or(Error)?.copy_from_slice(other);
        self.len += other.len();
        Ok(())
    }

    /// Prøst computes an accepted message's length from its decrypted padding. That length is public,
    /// so the constant-time check must not report a branch on it.
    fn truncate(&mut self, len: usize) {
        self.len = self.len.min(reveal(len));
    }
}
