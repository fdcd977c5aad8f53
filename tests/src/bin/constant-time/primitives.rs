//! The cases of the hashes, MACs, block ciphers, permutations and masks.

use crate::aeads::LENGTHS;
use crate::observer::reveal;
use crate::secrets::Secrets;
use aead::array::{Array, typenum::Unsigned};
use aeadkit_common::{Backend, WithBackend, masks::Mask};
use cipher::tweak::{TweakBlockCipherDecrypt, TweakBlockCipherEncrypt};
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use core::hint::black_box;
use digest::{ExtendableOutput, FixedOutput, Mac, Update, XofReader};

/// Numbers of blocks that take each width of a parallel kernel.
pub const COUNTS: [usize; 8] = [1, 2, 3, 7, 13, 31, 70, 300];

fn fed<H: Update>(secrets: &Secrets, hasher: H, len: usize) -> H {
    hasher.chain(secrets.bytes(len % 7)).chain(secrets.bytes(len))
}

pub fn hash<H: FixedOutput + Clone>(secrets: &Secrets, hasher: H) {
    for len in LENGTHS {
        black_box(fed(secrets, hasher.clone(), len).finalize_fixed());
    }
}

pub fn xof<H: ExtendableOutput + Clone>(secrets: &Secrets, hasher: H) {
    for len in LENGTHS {
        let mut reader = fed(secrets, hasher.clone(), len).finalize_xof();
        reader.read(black_box(&mut [0; 5]));
        reader.read(black_box(&mut [0; 40]));
    }
}

/// Finds a tag, and then checks that and a damaged one.
pub fn verify<M: Clone, N: aead::array::ArraySize>(
    secrets: &Secrets,
    mac: M,
    finalize: fn(M) -> Array<u8, N>,
    accepts: fn(M, &[u8]) -> bool,
) {
    let mut tag = finalize(mac.clone());
    assert!(reveal(accepts(mac.clone(), &tag)));
    secrets.damage(&mut tag);
    assert!(!reveal(accepts(mac, &tag)));
}

pub fn keyed_mac<M: Mac + Clone>(secrets: &Secrets, mac: M, len: usize) {
    verify(
        secrets,
        mac.chain_update(secrets.bytes(len % 7)).chain_update(secrets.bytes(len)),
        |mac| mac.finalize().into_bytes(),
        |mac, tag| mac.verify_slice(tag).is_ok(),
    );
}

pub fn mac<M: Mac + WithBackend + Clone>(secrets: &Secrets, backend: Backend) {
    for len in LENGTHS {
        keyed_mac::<M>(secrets, secrets.keyed(len, backend), len);
    }
}

/// LightMAC with a narrow counter, which does not implement `Mac`.
#[cfg(feature = "lightmac")]
pub fn bounded_mac(secrets: &Secrets, backend: Backend) {
    for len in LENGTHS {
        let mut mac: aeadkit_lightmac::LightMacAes128S32 = secrets.keyed(len, backend);
        mac.update(secrets.bytes(len)).expect("legal");
        verify(
            secrets,
            mac,
            |mac| mac.finalize().into_bytes(),
            |mac, tag| mac.verify_slice(tag).is_ok(),
        );
    }
}

pub fn block_cipher<C>(secrets: &Secrets, backend: Backend)
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + WithBackend,
{
    for count in COUNTS {
        let cipher: C = secrets.keyed(count, backend);
        let mut bytes = secrets.message(count * C::BlockSize::USIZE);
        let blocks = Array::slice_as_chunks_mut(bytes.as_mut()).0;
        cipher.encrypt_block(&mut blocks[0]);
        cipher.encrypt_blocks(blocks);
        cipher.decrypt_blocks(blocks);
        cipher.decrypt_block(&mut blocks[0]);
        black_box(blocks);
    }
}

pub fn tweakable<C>(secrets: &Secrets, backend: Backend)
where
    C: TweakBlockCipherEncrypt + TweakBlockCipherDecrypt + WithBackend,
{
    for variant in 0..4 {
        let cipher: C = secrets.keyed(variant, backend);
        let (tweak, mut block) = (secrets.key(variant + 7), secrets.key(variant + 50));
        cipher.encrypt_block(&tweak, black_box(&mut block));
        cipher.decrypt_block(&tweak, black_box(&mut block));
        black_box(block);
    }
}

type Direction<C, T, B> = fn(&C, &T, &mut [B]);

/// Both directions of a cipher's own methods for many blocks.
pub fn bulk<C: WithBackend, T, B: From<[u8; N]> + Clone, const N: usize>(
    (secrets, backend): (&Secrets, Backend),
    tweak: T,
    directions: [Direction<C, T, B>; 2],
) {
    let mut source = secrets.bytes(crate::secrets::CAPACITY).as_chunks::<N>().0.iter().cycle();
    let mut blocks: [B; 300] = core::array::from_fn(|_| B::from(*source.next().expect("endless")));
    for count in COUNTS.into_iter().filter(|count| count * N < 5000) {
        let cipher: C = secrets.keyed(count, backend);
        directions.iter().for_each(|direction| direction(&cipher, &tweak, &mut blocks[..count]));
    }
    black_box(&blocks);
}

/// Enough steps for a secret bit to reach the top of any word, and then the type's own `moves`.
pub fn mask<M: Mask>(mut mask: M, moves: &[fn(&mut M)]) {
    for _ in 0..70 {
        mask.step();
        black_box(mask.to_bytes());
    }
    for change in moves.iter().flat_map(|change| [change; 3]) {
        change(&mut mask);
        black_box(mask.to_bytes());
    }
}
