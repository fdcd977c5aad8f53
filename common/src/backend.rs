//! The choice of instructions, made once for each key.

use crate::aes::AesKernel;
use crate::simd::{Kernel, native::Level};
use aead::{Key, KeySizeUser};
use core::fmt;

/// A set of instructions that this CPU can run: a vector level and an AES level.
///
/// Every back end gives the same bytes. `KeyInit::new` picks [`Backend::best`], so this type is
/// only needed for logging, testing and benchmarking. The names that it prints are for people,
/// and later releases may add to them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Backend(Level);

impl Backend {
    /// The fastest back end that this CPU can run.
    #[inline]
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self(Level::Portable))
    }

    /// Every back end that this CPU can run, best first and portable last.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        Level::ALL.iter().copied().filter(|level| level.is_detected()).map(Self)
    }

    /// The names of the back ends that were compiled in but that this CPU cannot run.
    #[doc(hidden)]
    pub fn unavailable() -> impl Iterator<Item = &'static str> {
        Level::ALL.iter().filter(|level| !level.is_detected()).map(|level| level.name())
    }

    /// Runs `kernel` at this back end's vector level.
    #[doc(hidden)]
    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        self.0.run(kernel)
    }

    /// Runs `kernel` at this back end's AES level.
    #[doc(hidden)]
    #[inline(always)]
    pub fn run_aes<K: AesKernel>(self, kernel: K) -> K::Output {
        self.0.run_aes(kernel)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Backend({self})")
    }
}

/// A keyed type whose [`Backend`] can be chosen and read.
pub trait WithBackend: KeySizeUser {
    /// Like `KeyInit::new`, but on the given back end.
    fn with_backend(key: &Key<Self>, backend: Backend) -> Self;

    /// The back end that this key runs on.
    fn backend(&self) -> Backend;
}
