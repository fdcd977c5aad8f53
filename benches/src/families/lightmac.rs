use crate::{Direction, Entry};
use aeadkit_lightmac::*;
use std::hint::black_box;

/// A MAC of the whole buffer, from a copy of a keyed instance or from the key.
fn mac<M: WithBackend + Clone + 'static>(name: &'static str, tag: fn(M, &[u8])) -> Entry {
    Entry::function(name, move |case, backend| {
        let (key_setup, key) = (case.key_setup, Key::<M>::default());
        let keyed = M::with_backend(&key, backend);
        (case.direction == Direction::Encrypt).then_some(move |message: &mut [u8]| {
            tag(
                if key_setup { M::with_backend(black_box(&key), backend) } else { keyed.clone() },
                message,
            );
        })
    })
}

fn tag<M: Mac>(mut mac: M, message: &[u8]) {
    mac.update(message);
    black_box(mac.finalize());
}

pub fn entries() -> Vec<Entry> {
    vec![
        mac::<LightMacAes128>("LightMacAes128", tag),
        mac::<LightMacAes128S32>("LightMacAes128S32", |mut mac, message| {
            mac.update(message).expect("a benchmark's message is under 48 GiB");
            black_box(mac.finalize());
        }),
        mac::<LightMacGift128>("LightMacGift128", tag),
        Entry::aead::<LightMacCtrAes128>("LightMacCtrAes128"),
        Entry::aead::<LightMacCtrGift128>("LightMacCtrGift128"),
    ]
}
