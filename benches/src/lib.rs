//! What `cargo bench` and `study` can time: our types from the catalogue, the masks, and other crates'.
//!
//! It is built without LTO or target flags, so it sees the speed that a user gets.

mod masks;
#[cfg(feature = "peers")]
mod peers;
#[cfg(feature = "peers")]
mod rivals;
#[cfg(feature = "standards")]
mod standards;

pub use aeadkit_bench_harness::*;

/// The compiler's version, the target, and any flags that choose which code is built.
pub const COMPILER: &str = env!("AEADKIT_COMPILER");

/// Everything that this build can time.
pub fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    macro_rules! add {
        (deoxys) => {
            #[cfg(feature = "deoxys")]
            entries.extend(aeadkit_bench_deoxys::entries());
        };
        ($family:ident) => {
            entries.extend(entries_of!($family));
        };
    }
    aeadkit_calls::for_each_family!(add);
    #[cfg(feature = "peers")]
    entries.extend(peers::rivals_of(&entries));
    entries.extend(masks::entries());
    #[cfg(feature = "peers")]
    entries.extend(rivals::entries());
    #[cfg(feature = "standards")]
    entries.extend(standards::entries());
    entries
}
