//! The AEADs.

use crate::forms::cipher::{AeadKey, Cipher, Counted};
use crate::forms::{OverAes, OverGift};
use crate::mode::ctr;
use aead::array::Array;
use aead::consts::{U12, U16, U48};
use aeadkit_common::secret::{SMALL_HELPERS, wiping_stack};
use aeadkit_common::{Backend, array, define_aead, inlined};

/// If this were inlined, temporary copies of the keys would stay in the caller's frame.
#[inline(never)]
fn key<E: Cipher>(key: &Array<u8, U48>, backend: Backend) -> AeadKey<E> {
    let [k0, k1, k2] = array!(i => &Array::slice_as_chunks(key).0[i]);
    wiping_stack(
        SMALL_HELPERS,
        inlined!(|| ctr::Key {
            K0: Counted(E::new(k0, backend)),
            mac: [Counted(E::new(k1, backend)), Counted(E::new(k2, backend))],
        }),
    )
}

define_aead! {
    traits: [AeadBatch];

    /// AES-128 in counter mode, then [`LightMacAes128`](crate::LightMacAes128). The composition is
    /// this project's own, for research; **a nonce must never repeat**.
    pub struct LightMacCtrAes128 { mode: OverAes, nonce: U12, tag: U16, key: U48, new: key }

    /// `Gift128b` in counter mode, then [`LightMacGift128`](crate::LightMacGift128). The composition
    /// is this project's own, for research; **a nonce must never repeat**.
    pub struct LightMacCtrGift128 { mode: OverGift, nonce: U12, tag: U16, key: U48, new: key }
}

#[cfg(test)]
mod tests {
    #[test]
    #[cfg(target_pointer_width = "64")]
    fn the_longest_message_uses_every_counter_once() {
        let check = aeadkit_common::mode::check_lengths::<super::OverAes>;
        assert!(check(usize::MAX, 1 << 36).is_ok());
        assert!(check(0, (1 << 36) + 1).is_err());
    }
}
