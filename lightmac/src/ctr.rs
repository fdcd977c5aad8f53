//! Counter mode, then LightMAC, under independent keys.
//!
//! ```text
//! ciphertext = message ^ (E(K0, nonce || 0) || E(K0, nonce || 1) || ..)
//! tag = LightMAC(K1 || K2, nonce || ad || ciphertext || length of ad || length of message)
//! ```

use crate::ciphers::{Cipher, Counted};
use crate::passes::Keystream;
use crate::state::State;
use aead::array::Array;
use aead::consts::{U12, U16, U48};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Io, Mode, Secret, Verdict, release};

#[derive(Clone)]
pub struct CtrThenMac<E> {
    keystream_key: E,
    mac_keys: [Counted<E, 8>; 2],
}

impl<E: Cipher> CtrThenMac<E> {
    fn tag(&self, nonce: &[u8], ad: &[u8], ciphertext: &[u8]) -> Secret<Array<u8, U16>> {
        let lengths = [ad, ciphertext].map(|string| (string.len() as u64).to_be_bytes());
        let mut state = State::default();
        for piece in [nonce, ad, ciphertext, lengths.as_flattened()] {
            state.update(&self.mac_keys, piece);
        }
        state.tag(&self.mac_keys)
    }

    fn xor_keystream(&self, nonce: &[u8; 12], io: Io<'_>) {
        self.keystream_key.run(Keystream { nonce, first: 0, io });
    }
}

impl<E: Cipher> Mode for CtrThenMac<E> {
    type KeySize = U48;
    type NonceSize = U12;
    type TagSize = U16;
    /// The keystream's counter has 32 bits.
    const MAX_MESSAGE: u64 = 16 << 32;

    #[inline]
    fn new(key: &Array<u8, U48>, backend: Backend) -> Self {
        let new = |i: usize| E::new(&Array::slice_as_chunks(key).0[i], backend);
        Self { keystream_key: new(0), mac_keys: [Counted(new(1)), Counted(new(2))] }
    }

    fn backend(&self) -> Backend {
        self.keystream_key.backend()
    }

    fn seal(&self, nonce: &Array<u8, U12>, ad: &[u8], mut io: Io<'_>) -> Array<u8, U16> {
        self.xor_keystream(&nonce.0, io.reborrow());
        *self.tag(nonce, ad, io.output())
    }

    fn open(&self, nonce: &Array<u8, U12>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U16>) -> Verdict {
        let verdict = Verdict::compare(&self.tag(nonce, ad, io.input()), tag);
        // A forgery is never decrypted. The caller zeroes the output.
        if release(verdict, &mut []).is_ok() {
            self.xor_keystream(&nonce.0, io);
        }
        verdict
    }
}

#[cfg(test)]
mod tests {
    #[test]
    #[cfg(target_pointer_width = "64")]
    fn the_longest_message_uses_every_counter_once() {
        let check = aeadkit_common::internal::check_lengths::<super::CtrThenMac<crate::Aes128>>;
        assert!(check(usize::MAX, 1 << 36).is_ok());
        assert!(check(0, (1 << 36) + 1).is_err());
    }
}
