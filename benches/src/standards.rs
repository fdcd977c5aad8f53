//! What a user would pick instead.

use crate::Entry;
use aead::consts::{U12, U16};
use aes::Aes128;
use aes_gcm::Aes128Gcm;
use aes_gcm_siv::Aes128GcmSiv;
use chacha20poly1305::ChaCha20Poly1305;

type Aes128Ccm = ccm::Ccm<Aes128, U16, U12>;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::peer_aead::<Aes128Gcm>("Aes128Gcm", "aes-gcm").with_aes_rounds(10, 0),
        Entry::peer_aead::<Aes128Ccm>("Aes128Ccm", "ccm").with_aes_rounds(20, 10),
        Entry::peer_aead::<Aes128GcmSiv>("Aes128GcmSiv", "aes-gcm-siv").with_aes_rounds(10, 0),
        Entry::peer_aead::<ChaCha20Poly1305>("ChaCha20Poly1305", "chacha20poly1305"),
        Entry::peer_block_cipher::<Aes128>("Aes128", "aes").with_aes_rounds(10, 0),
    ]
}
