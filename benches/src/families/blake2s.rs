use crate::{Entry, Inputs};
use aeadkit_blake2s::digest::{FixedOutput, Output};
use aeadkit_blake2s::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::digest("Blake2s256", 0, |_, backend| Blake2s256::with_backend(backend), hash),
        Entry::digest(
            "Blake2sMac256",
            32,
            |inputs, backend| Blake2sMac256::with_backend(key(inputs), backend),
            hash,
        ),
        #[cfg(feature = "peers")]
        Entry::digest("Blake2s256", 0, |_, _| blake2::Blake2s256::new(), hash).from_crate("blake2"),
        #[cfg(feature = "peers")]
        Entry::digest(
            "Blake2sMac256",
            32,
            |inputs, _| blake2::Blake2sMac256::new(key(inputs)),
            hash,
        )
        .from_crate("blake2"),
        #[cfg(feature = "peers")]
        Entry::digest("Blake2s256", 0, |_, _| (), |(), message| blake2s_simd::blake2s(message))
            .from_crate("blake2s_simd"),
    ]
}

fn key(inputs: &Inputs) -> &Key<Blake2sMac256> {
    inputs.key[..].try_into().expect("a key's size")
}

fn hash<H: FixedOutput>(hasher: H, message: &[u8]) -> Output<H> {
    hasher.chain(message).finalize_fixed()
}
