//! The AEADs.

use crate::ciphers::{aes, gift};
use crate::keyed::{Cipher, Counted};
use crate::{alone, ctr};
use aead::array::Array;
use aead::consts::{U12, U16, U48};
use aeadkit_common::aes::KeyedAes;
use aeadkit_common::cpu::HasBackend;
use aeadkit_common::mode::{Direction, Grouping, Job, Mode, Outline};
use aeadkit_common::secret::{SMALL_HELPERS, wiping_stack};
use aeadkit_common::{Backend, array, define_aead, inlined};
use aeadkit_gift::internal::GiftKey;
use core::slice;

/// An impl for each cipher, where a generic one would be compiled in the user's crate.
macro_rules! modes {
    ($($name:ident($cipher:ty, $pool:path);)*) => {$(
        pub enum $name {}

        impl Mode for $name {
            type Key = ctr::Key<Counted<$cipher, 8>>;
            const MAX_MESSAGE: u64 = ctr::MAX_MESSAGE;

            fn crypt(job: &mut Job<'_, Self::Key>, direction: Direction) {
                // A short message is spared the buffering of a MAC that takes pieces.
                match $pool(job.key.backend()) {
                    Some(pool) if job.ad.len() + job.io.len() <= pool.longest => {
                        (pool.crypt)(slice::from_mut(job), direction);
                    }
                    _ => alone::crypt(job, direction),
                }
            }

            fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<Self::Key>> {
                $pool(backend)
            }
        }
    )*};
}

modes! {
    OverAes(KeyedAes, aes::pool);
    OverGift(GiftKey, gift::pool);
}

/// Out of line, or the copies that it builds a key from would stay in its caller's frame.
#[inline(never)]
fn key<E: Cipher>(key: &Array<u8, U48>, backend: Backend) -> ctr::Key<Counted<E, 8>> {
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
