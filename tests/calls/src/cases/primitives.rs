//! The cases of the hashes, MACs, block ciphers, permutations and masks.

use super::aeads::LENGTHS;
use super::secrets::Secrets;
use crate::marks::reveal;
use crate::traits::Direction::{Decrypt, Encrypt};
use crate::traits::{Digest, FromKey, PUBLIC_TWEAK, Primitive, Verify};
use aead::consts::{U16, U64};
use aeadkit_common::{Backend, masks::Mask};
use core::hint::black_box;
use digest::{ExtendableOutput, XofReader};

/// Numbers of blocks that take each width of a parallel kernel.
const COUNTS: [usize; 8] = [1, 2, 3, 7, 13, 31, 70, 300];

fn absorbed<D: Digest>(secrets: &Secrets, backend: Backend, len: usize) -> D {
    let key = &secrets.key::<U64>(len)[..D::KEY_LEN];
    let mut state = match D::KEY_LEN {
        // A CXOF's adapter moves the state out of a `Result`, which leaves a copy in the adapter's
        // frame.
        0 => secrets.call_moving(|| D::start(key, secrets.bytes(21), backend)),
        _ => secrets.call(|| D::start(key, secrets.bytes(21), backend)),
    };
    secrets.call(|| state.absorb(secrets.bytes(len % 7)));
    secrets.call(|| state.absorb(secrets.bytes(len)));
    state
}

pub fn digest<D: Digest>(secrets: &Secrets, backend: Backend) {
    for len in LENGTHS {
        let (state, output) = (absorbed::<D>(secrets, backend, len), &mut [0; 64][..D::OUTPUT_LEN]);
        secrets.call(|| state.finish(black_box(&mut *output)));
        secrets.publish(output);
    }
}

/// Computes a tag, and then verifies both it and a damaged copy.
pub fn verify<D: Verify>(secrets: &Secrets, backend: Backend) {
    for len in [0, 47, 200] {
        let (mac, tag) = (absorbed::<D>(secrets, backend, len), &mut [0; 64][..D::OUTPUT_LEN]);
        mac.clone().finish(tag);
        let copy = secrets.call(|| mac.clone());
        assert!(reveal(secrets.call_moving(|| copy.accepts(tag))));
        secrets.damage(tag);
        assert!(!reveal(secrets.call_moving(|| mac.accepts(tag))));
    }
}

pub fn squeeze<D: Digest + ExtendableOutput>(secrets: &Secrets, backend: Backend) {
    let (state, output) = (absorbed::<D>(secrets, backend, 47), &mut [0; 40]);
    let mut reader = secrets.call(|| state.finalize_xof());
    secrets.call(|| reader.read(black_box(&mut output[..5])));
    secrets.call(|| reader.read(black_box(output)));
}

pub fn key<K: FromKey + Clone>(secrets: &Secrets, backend: Backend) {
    let key = secrets.keyed::<K>(0, backend);
    black_box(&secrets.call(|| black_box(&key).clone()));
}

pub fn primitive<P: Primitive>(secrets: &Secrets, backend: Backend) {
    for count in COUNTS.into_iter().filter(|count| count * P::BLOCK_LEN < 5000) {
        let key = &secrets.key::<U64>(count)[..P::KEY_LEN];
        let cipher = secrets.call(|| P::start(key, backend));
        let mut tweak = [0; 16 + PUBLIC_TWEAK.len()];
        tweak[..16].copy_from_slice(&secrets.key::<U16>(count + 500));
        secrets.publish(&tweak[..16]);
        tweak[16..].copy_from_slice(&PUBLIC_TWEAK);
        let (tweak, mut blocks) = (&tweak[..P::TWEAK_LEN], secrets.message(count * P::BLOCK_LEN));
        for direction in [Encrypt, Decrypt] {
            secrets
                .call(|| cipher.each_block(direction, tweak, &mut blocks.as_mut()[..P::BLOCK_LEN]));
            if P::HAS_BULK_METHOD {
                secrets.call(|| cipher.all_blocks(direction, tweak, blocks.as_mut()));
            }
        }
        black_box(blocks.as_ref());
    }
}

/// Takes enough steps for a secret bit to reach the top of any word, and then calls the type's own
/// `methods`.
pub fn mask<M: Mask>(mut mask: M, methods: &[fn(&mut M)]) {
    for _ in 0..70 {
        mask.step();
        black_box(mask.to_bytes());
    }
    for change in methods.iter().flat_map(|change| [change; 3]) {
        change(&mut mask);
        black_box(mask.to_bytes());
    }
}
