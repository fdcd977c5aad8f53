//! The entries, one file a family.

use crate::Entry;

#[cfg(feature = "ascon")]
mod ascon;
#[cfg(feature = "blake2s")]
mod blake2s;
#[cfg(feature = "colm")]
mod colm;
#[cfg(feature = "deoxys")]
mod deoxys;
#[cfg(feature = "gift")]
mod gift;
#[cfg(feature = "lightmac")]
mod lightmac;
mod masks;
#[cfg(feature = "mem")]
mod mem;
#[cfg(feature = "norx")]
mod norx;
#[cfg(feature = "proest")]
mod proest;
#[cfg(feature = "standards")]
mod standards;
#[cfg(feature = "sundae")]
mod sundae;

/// Everything that this build can time.
pub fn entries() -> Vec<Entry> {
    let families = [
        #[cfg(feature = "ascon")]
        ascon::entries(),
        #[cfg(feature = "blake2s")]
        blake2s::entries(),
        #[cfg(feature = "colm")]
        colm::entries(),
        #[cfg(feature = "deoxys")]
        deoxys::entries(),
        #[cfg(feature = "gift")]
        gift::entries(),
        #[cfg(feature = "lightmac")]
        lightmac::entries(),
        #[cfg(feature = "mem")]
        mem::entries(),
        #[cfg(feature = "norx")]
        norx::entries(),
        #[cfg(feature = "proest")]
        proest::entries(),
        #[cfg(feature = "sundae")]
        sundae::entries(),
        masks::entries(),
        #[cfg(feature = "standards")]
        standards::entries(),
    ];
    families.into_iter().flatten().collect()
}
