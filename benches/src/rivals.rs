//! The fastest code that a user could pick instead, some of which needs a C compiler.

use crate::{Calls, Entry};
use aegis::aegis128l::Aegis128L;

struct Ring(ring::aead::LessSafeKey);
struct AwsLc(aws_lc_rs::aead::LessSafeKey);

/// The two crates have the same interface, with types of their own. Both encrypt only in place.
macro_rules! calls {
    ($type:ident, $krate:ident, |$key:ident, $nonce:ident, $ad:ident, $body:ident, $tag:ident, $message:ident| $open:expr) => {
        impl $type {
            fn new(algorithm: &'static $krate::aead::Algorithm, key: &[u8]) -> Self {
                use $krate::aead::{LessSafeKey, UnboundKey};
                Self(LessSafeKey::new(UnboundKey::new(algorithm, key).expect("a key's size")))
            }
        }

        impl Calls for $type {
            const NONCE_LEN: usize = 12;
            const TAG_LEN: usize = 16;

            fn seal(&self, nonce: &[u8], ad: &[u8], message: &[u8], wire: &mut [u8]) -> Option<()> {
                use $krate::aead::{Aad, Nonce};
                let (body, room) = wire.split_at_mut(message.len());
                let nonce = Nonce::try_assume_unique_for_key(nonce).ok()?;
                let tag = self.0.seal_in_place_separate_tag(nonce, Aad::from(ad), body).ok()?;
                room.copy_from_slice(tag.as_ref());
                Some(())
            }

            fn open(
                &self,
                nonce: &[u8],
                ad: &[u8],
                wire: &mut [u8],
                $message: &mut [u8],
            ) -> Option<()> {
                use $krate::aead::{Aad, Nonce};
                let ($key, $ad, ($body, $tag)) =
                    (&self.0, Aad::from(ad), wire.split_at($message.len()));
                let $nonce = Nonce::try_assume_unique_for_key(nonce).ok()?;
                $open
            }
        }
    };
}

calls!(Ring, ring, |key, nonce, ad, body, tag, message| {
    message.copy_from_slice(body);
    key.open_in_place_separate_tag(nonce, ad, tag.try_into().ok()?, message, 0..).ok().map(drop)
});
calls!(AwsLc, aws_lc_rs, |key, nonce, ad, body, tag, message| {
    key.open_separate_gather(nonce, ad, body, tag, message).ok()
});

/// The crate takes the key with each nonce, and without allocating it works only in place.
struct Aegis([u8; 16]);

impl Aegis {
    fn start(&self, nonce: &[u8]) -> Option<Aegis128L<16>> {
        Some(Aegis128L::new(&self.0, nonce.try_into().ok()?))
    }
}

impl Calls for Aegis {
    const NONCE_LEN: usize = 16;
    const TAG_LEN: usize = 16;

    fn seal(&self, nonce: &[u8], ad: &[u8], message: &[u8], wire: &mut [u8]) -> Option<()> {
        let (body, tag) = wire.split_at_mut(message.len());
        tag.copy_from_slice(&self.start(nonce)?.encrypt_in_place(body, ad));
        Some(())
    }

    fn open(&self, nonce: &[u8], ad: &[u8], wire: &mut [u8], message: &mut [u8]) -> Option<()> {
        let (body, tag) = wire.split_at(message.len());
        message.copy_from_slice(body);
        self.start(nonce)?.decrypt_in_place(message, tag.try_into().ok()?, ad).ok()
    }
}

pub fn entries() -> Vec<Entry> {
    use aws_lc_rs::aead::{AES_128_GCM, AES_128_GCM_SIV, CHACHA20_POLY1305};
    let over_aes = [
        Entry::foreign_aead("Aes128Gcm", 16, |key| Ring::new(&ring::aead::AES_128_GCM, key))
            .from_crate("ring"),
        Entry::foreign_aead("Aes128Gcm", 16, |key| AwsLc::new(&AES_128_GCM, key))
            .from_crate("aws-lc-rs"),
        Entry::foreign_aead("Aes128GcmSiv", 16, |key| AwsLc::new(&AES_128_GCM_SIV, key))
            .from_crate("aws-lc-rs"),
        Entry::peer_aead::<ocb3::Ocb3<aes::Aes128>>("Aes128Ocb3", "ocb3"),
    ];
    let chacha =
        Entry::foreign_aead("ChaCha20Poly1305", 32, |key| AwsLc::new(&CHACHA20_POLY1305, key));
    let with_rounds = over_aes.into_iter().map(|entry| entry.with_aes_rounds(10, 0));
    let aegis =
        Entry::foreign_aead("Aegis128L", 16, |key| Aegis(key.try_into().expect("a key's size")));
    // One update of eight AES rounds absorbs 32 bytes.
    let aegis = aegis.from_crate("aegis").with_aes_rounds(4, 4);
    with_rounds.chain([chacha.from_crate("aws-lc-rs"), aegis]).collect()
}
