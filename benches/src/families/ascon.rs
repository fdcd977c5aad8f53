use crate::{Entry, Inputs};
use aeadkit_ascon::digest::{ExtendableOutput, FixedOutput, Output};
use aeadkit_ascon::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::batched::<AsconAead128>("AsconAead128"),
        Entry::batched::<Ascon128>("Ascon128"),
        Entry::batched::<Ascon128a>("Ascon128a"),
        Entry::batched::<Ascon80pq>("Ascon80pq"),
        Entry::batched::<AsconAead128Truncated<consts::U8>>("AsconAead128Truncated"),
        Entry::batched::<AsconAead128Masked>("AsconAead128Masked"),
        Entry::digest("AsconHash256", 0, |_, backend| AsconHash256::with_backend(backend), hash),
        Entry::digest("AsconXof128", 0, |_, backend| AsconXof128::with_backend(backend), squeeze),
        Entry::digest("AsconCxof128", 0, customized, squeeze),
        #[cfg(feature = "peers")]
        Entry::peer_aead::<ascon_aead::AsconAead128>("AsconAead128", "ascon-aead"),
        #[cfg(feature = "peers")]
        Entry::digest("AsconHash256", 0, |_, _| ascon_hash::AsconHash256::default(), hash)
            .from_crate("ascon-hash"),
        #[cfg(feature = "peers")]
        Entry::digest("AsconXof128", 0, |_, _| ascon_hash::AsconXof128::default(), squeeze)
            .from_crate("ascon-hash"),
    ]
}

fn customized(inputs: &Inputs, backend: Backend) -> AsconCxof128 {
    AsconCxof128::customized_with_backend(&inputs.ad, backend).expect("a short string")
}

fn hash<H: FixedOutput>(hasher: H, message: &[u8]) -> Output<H> {
    hasher.chain(message).finalize_fixed()
}

fn squeeze<X: ExtendableOutput>(xof: X, message: &[u8]) -> [u8; 64] {
    let mut output = [0; 64];
    xof.chain(message).finalize_xof_into(&mut output);
    output
}
