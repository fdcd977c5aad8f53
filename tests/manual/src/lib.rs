//! The examples of the manual, as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/usage.md")]
mod usage {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedded.md")]
mod embedded {}

#[cfg(doctest)]
#[doc = include_str!("../../../ascon/CHANGELOG.md")]
mod upgrading_ascon {}
