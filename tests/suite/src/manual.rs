//! The examples of the manual, as doctests.

#[doc = include_str!("../../../docs/usage.md")]
mod usage {}

#[doc = include_str!("../../../docs/embedded.md")]
mod embedded {}

#[doc = include_str!("../../../ascon/CHANGELOG.md")]
mod upgrading_ascon {}
