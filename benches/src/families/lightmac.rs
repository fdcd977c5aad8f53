use crate::{Entry, Inputs};
use aeadkit_lightmac::digest::Output;
use aeadkit_lightmac::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::digest("LightMacAes128", 32, keyed, tag::<LightMacAes128>).with_aes_rounds(20, 0),
        Entry::digest("LightMacAes128S32", 32, keyed, bounded_tag)
            .with_aes_rounds(10.0 * 16.0 / 12.0, 0),
        Entry::digest("LightMacGift128", 32, keyed, tag::<LightMacGift128>),
        Entry::aead::<LightMacCtrAes128>("LightMacCtrAes128").with_aes_rounds(30, 20),
        Entry::aead::<LightMacCtrGift128>("LightMacCtrGift128"),
    ]
}

fn keyed<M: WithBackend>(inputs: &Inputs, backend: Backend) -> M {
    M::with_backend(inputs.key[..].try_into().expect("a key's size"), backend)
}

fn tag<M: Mac>(mut mac: M, message: &[u8]) -> Output<M> {
    mac.update(message);
    mac.finalize().into_bytes()
}

fn bounded_tag(mut mac: LightMacAes128S32, message: &[u8]) -> Output<LightMacAes128S32> {
    mac.update(message).expect("a benchmark's message is under 48 GiB");
    mac.finalize().into_bytes()
}
