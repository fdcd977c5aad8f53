//! The choice of instructions, made once for each key.

use super::{Level, cores};
use aead::{Key, KeySizeUser};
use core::fmt;

/// A set of instructions that this CPU can run: a vector level and an AES level.
///
/// Every back end gives the same bytes. `KeyInit::new` picks [`Backend::best`], so this type is
/// only needed for logging, testing and benchmarking. The names that it prints are for people,
/// and later releases may add to them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Backend(pub(super) Level);

impl Backend {
    /// The fastest back end that this CPU can run.
    #[inline]
    pub fn best() -> Self {
        cores::identify();
        Self(Level::best())
    }

    /// Every back end that this CPU can run, best first and portable last.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        cores::identify();
        Level::detected().map(Self)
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

/// A key, which knows the back end that it was set up for.
pub trait HasBackend {
    /// That back end.
    fn backend(&self) -> Backend;
}

/// The names of the back ends that were compiled in but that this CPU cannot run.
pub fn undetected_backends() -> impl Iterator<Item = &'static str> {
    Level::undetected()
}
