//! What a user would pick instead.

use crate::Entry;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::peer_aead::<aes_gcm::Aes128Gcm>("Aes128Gcm", "aes-gcm"),
        Entry::peer_aead::<aes_gcm_siv::Aes128GcmSiv>("Aes128GcmSiv", "aes-gcm-siv"),
        Entry::peer_aead::<chacha20poly1305::ChaCha20Poly1305>(
            "ChaCha20Poly1305",
            "chacha20poly1305",
        ),
    ]
}
