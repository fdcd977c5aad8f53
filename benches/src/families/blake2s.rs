use crate::{Direction, Entry};
use aeadkit_blake2s::digest::FixedOutput;
use aeadkit_blake2s::*;
use std::hint::black_box;

pub fn entries() -> Vec<Entry> {
    vec![
        digest("Blake2s256", Blake2s256::with_backend),
        digest("Blake2sMac256", |backend| Blake2sMac256::with_backend(&[7; 32].into(), backend)),
        #[cfg(feature = "peers")]
        digest("Blake2s256", |_| blake2::Blake2s256::new()).from_crate("blake2"),
        #[cfg(feature = "peers")]
        digest("Blake2sMac256", |_| blake2::Blake2sMac256::new(&[7; 32].into()))
            .from_crate("blake2"),
        #[cfg(feature = "peers")]
        Entry::function("Blake2s256", |case, _| {
            (case.direction == Direction::Encrypt).then_some(|data: &mut [u8]| {
                black_box(blake2s_simd::blake2s(data));
            })
        })
        .from_crate("blake2s_simd"),
    ]
}

fn digest<H: FixedOutput + Clone + 'static>(name: &'static str, new: fn(Backend) -> H) -> Entry {
    Entry::function(name, move |case, backend| {
        let (fresh, key_setup) = (new(backend), case.key_setup);
        (case.direction == Direction::Encrypt).then_some(move |data: &mut [u8]| {
            let hasher = if key_setup { new(backend) } else { fresh.clone() };
            black_box(hasher.chain(data).finalize_fixed());
        })
    })
}
