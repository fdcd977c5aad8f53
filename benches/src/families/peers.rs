//! Other crates with the same ciphers as ours.

use crate::{Entry, Inputs};
use aead::KeyInit;
use ascon_hash::digest::{ExtendableOutput, FixedOutput, Output};

fn hash<H: FixedOutput>(hasher: H, message: &[u8]) -> Output<H> {
    hasher.chain(message).finalize_fixed()
}

fn squeeze<X: ExtendableOutput>(xof: X, message: &[u8]) -> [u8; 64] {
    let mut output = [0; 64];
    xof.chain(message).finalize_xof_into(&mut output);
    output
}

fn blake2_mac(inputs: &Inputs) -> blake2::Blake2sMac256 {
    KeyInit::new(inputs.key[..].try_into().expect("a key's size"))
}

/// Those that compete with one of `ours`. Each takes its name and its row.
pub fn rivals_of(ours: &[Entry]) -> Vec<Entry> {
    let all = [
        Entry::peer_aead::<ascon_aead::AsconAead128>("AsconAead128", "ascon-aead"),
        Entry::digest("AsconHash256", 0, |_, _| ascon_hash::AsconHash256::default(), hash)
            .from_crate("ascon-hash"),
        Entry::digest("AsconXof128", 0, |_, _| ascon_hash::AsconXof128::default(), squeeze)
            .from_crate("ascon-hash"),
        Entry::digest("Blake2s256", 0, |_, _| blake2::Blake2s256::default(), hash)
            .from_crate("blake2"),
        Entry::digest("Blake2sMac256", 32, |inputs, _| blake2_mac(inputs), hash)
            .from_crate("blake2"),
        Entry::digest("Blake2s256", 0, |_, _| (), |(), message| blake2s_simd::blake2s(message))
            .from_crate("blake2s_simd"),
        Entry::peer_aead::<deoxys::DeoxysI128>("DeoxysI128", "deoxys"),
        Entry::peer_aead::<deoxys::DeoxysI256>("DeoxysI256", "deoxys"),
        Entry::peer_aead::<deoxys::DeoxysII128>("DeoxysII128", "deoxys"),
        Entry::peer_aead::<deoxys::DeoxysII256>("DeoxysII256", "deoxys"),
        Entry::peer_block_cipher::<gift_cipher::Gift128>("Gift128", "gift-cipher"),
    ];
    let with_row = |peer: Entry| {
        let row = ours.iter().find(|entry| entry.name == peer.name)?.row?;
        Some(peer.with_row(row))
    };
    all.into_iter().filter_map(with_row).collect()
}
