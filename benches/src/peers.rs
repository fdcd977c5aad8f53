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

/// That crate compiles only if `RUSTFLAGS` promises it these instructions.
#[cfg(all(target_arch = "x86_64", target_feature = "aes", target_feature = "ssse3"))]
mod oasis {
    pub struct DeoxysII(pub deoxysii::DeoxysII);

    impl crate::Calls for DeoxysII {
        const NONCE_LEN: usize = 15;
        const TAG_LEN: usize = 16;

        fn seal(&self, nonce: &[u8], ad: &[u8], message: &[u8], wire: &mut [u8]) -> Option<()> {
            self.0.seal_into(nonce.try_into().ok()?, message, ad, wire).ok().map(drop)
        }

        fn open(&self, nonce: &[u8], ad: &[u8], wire: &mut [u8], message: &mut [u8]) -> Option<()> {
            self.0.open_into(nonce.try_into().ok()?, wire, ad, message).ok().map(drop)
        }
    }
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
        #[cfg(all(target_arch = "x86_64", target_feature = "aes", target_feature = "ssse3"))]
        Entry::foreign_aead("DeoxysII256", 32, |key| {
            oasis::DeoxysII(deoxysii::DeoxysII::new(key.try_into().expect("a key's size")))
        })
        .from_crate("deoxysii"),
        Entry::peer_block_cipher::<gift_cipher::Gift128>("Gift128", "gift-cipher"),
    ];
    let with_row = |peer: Entry| {
        let row = ours.iter().find(|entry| entry.name == peer.name)?.row?;
        Some(peer.with_row(row))
    };
    all.into_iter().filter_map(with_row).collect()
}
