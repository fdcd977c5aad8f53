use crate::{Direction, Entry};
use aeadkit_ascon::digest::{ExtendableOutput, FixedOutput};
use aeadkit_ascon::*;
use std::hint::black_box;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::batched::<AsconAead128>("AsconAead128"),
        Entry::batched::<Ascon128>("Ascon128"),
        Entry::batched::<Ascon128a>("Ascon128a"),
        Entry::batched::<Ascon80pq>("Ascon80pq"),
        Entry::batched::<AsconAead128Truncated<consts::U8>>("AsconAead128Truncated"),
        Entry::batched::<AsconAead128Masked>("AsconAead128Masked"),
        hash("AsconHash256", AsconHash256::with_backend),
        xof("AsconXof128", AsconXof128::with_backend),
        xof("AsconCxof128", AsconCxof128::with_backend),
        #[cfg(feature = "peers")]
        Entry::peer_aead::<ascon_aead::AsconAead128>("AsconAead128", "ascon-aead"),
        #[cfg(feature = "peers")]
        hash("AsconHash256", |_| ascon_hash::AsconHash256::default()).from_crate("ascon-hash"),
        #[cfg(feature = "peers")]
        xof("AsconXof128", |_| ascon_hash::AsconXof128::default()).from_crate("ascon-hash"),
    ]
}

fn hash<H: FixedOutput + 'static>(name: &'static str, new: fn(Backend) -> H) -> Entry {
    Entry::function(name, move |case, backend| {
        (case.direction == Direction::Encrypt).then_some(move |data: &mut [u8]| {
            black_box(new(backend).chain(data).finalize_fixed());
        })
    })
}

/// Absorbs the buffer and squeezes 32 bytes.
fn xof<X: ExtendableOutput + Clone + 'static>(name: &'static str, new: fn(Backend) -> X) -> Entry {
    Entry::function(name, move |case, backend| {
        let fresh = new(backend);
        (case.direction == Direction::Encrypt).then_some(move |data: &mut [u8]| {
            fresh.clone().chain(data).finalize_xof_into(black_box(&mut [0; 32]));
        })
    })
}
