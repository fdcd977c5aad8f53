//! The entries: ours from the catalogue, the masks, and other crates'.

use crate::Entry;

mod masks;
mod ours;
#[cfg(feature = "peers")]
mod peers;
#[cfg(feature = "peers")]
mod rivals;
#[cfg(feature = "standards")]
mod standards;

/// Everything that this build can time.
pub fn entries() -> Vec<Entry> {
    let mut entries = ours::entries();
    #[cfg(feature = "peers")]
    entries.extend(peers::rivals_of(&entries));
    entries.extend(masks::entries());
    #[cfg(feature = "peers")]
    entries.extend(rivals::entries());
    #[cfg(feature = "standards")]
    entries.extend(standards::entries());
    entries
}
