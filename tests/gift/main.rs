//! The GIFT block ciphers and GIFT-COFB.

use aead::array::{Array, typenum::Unsigned};
use aeadkit_gift::cipher::{
    Block, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncClosure, BlockCipherEncrypt,
    BlockSizeUser,
};
use aeadkit_gift::*;
use aeadkit_suite::conformance::check_answers;
use aeadkit_suite::keys::{Keyed, check_wiped, keyed};
use aeadkit_suite::memory::{Place, Placed};
use aeadkit_suite::models::{Model, gift as model};
use aeadkit_suite::random::{Bytes, for_all};
use aeadkit_suite::vectors::{self, Expected, Inputs};
use aeadkit_suite::{backends, thinning};

aeadkit_suite::huge!(huge_in_pieces: GiftCofb);

fn blocks<C: BlockCipherEncrypt>(bytes: &[u8]) -> Vec<Block<C>> {
    Array::slice_as_chunks(bytes).0.to_vec()
}

/// Every count of blocks to beyond several turns of the widest planes.
fn check_apart<C: Keyed + BlockCipherEncrypt>(model: Model) {
    let size = C::BlockSize::USIZE;
    let inputs = Inputs::generate(1, [16, 0, 0, 600 * size]);
    let (plain, sealed) = (blocks::<C>(&inputs.message), model(&inputs));
    for backend in backends() {
        let cipher = keyed::<C>(&inputs.key, backend);
        for count in (0..=plain.len()).step_by(thinning()) {
            let mut memory = Placed::new(&vec![0xee; count * size], Place::guarded(count));
            let buffer = Array::slice_as_chunks_mut(memory.as_mut()).0;
            cipher.encrypt_blocks_b2b(&plain[..count], buffer).unwrap();
            assert!(*memory.as_ref() == sealed[..count * size], "{backend}, {count} blocks");
        }
    }
}

#[test]
fn the_block_ciphers_work_from_one_buffer_to_another() {
    check_apart::<Gift128>(model::blocks::<16>);
    check_apart::<Gift128b>(model::blocks_128b);
    check_apart::<Gift64>(model::blocks::<8>);
}

/// Hides the cipher's own methods for many blocks, so that those of the traits run, as they do in a mode.
struct ThroughBackend<C>(C);

impl<C: BlockSizeUser> BlockSizeUser for ThroughBackend<C> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockCipherEncrypt> BlockCipherEncrypt for ThroughBackend<C> {
    fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = C::BlockSize>) {
        self.0.encrypt_with_backend(f);
    }
}

impl<C: BlockCipherDecrypt> BlockCipherDecrypt for ThroughBackend<C> {
    fn decrypt_with_backend(&self, f: impl BlockCipherDecClosure<BlockSize = C::BlockSize>) {
        self.0.decrypt_with_backend(f);
    }
}

#[test]
fn a_mode_gets_the_same_blocks() {
    let inputs = Inputs::generate(1, [16, 0, 0, 16 * 150]);
    let plain = blocks::<Gift128>(&inputs.message);
    for backend in backends() {
        let (cipher, mut buffer) =
            (ThroughBackend(keyed::<Gift128>(&inputs.key, backend)), plain.clone());
        cipher.encrypt_blocks(&mut buffer);
        assert_eq!(buffer, blocks::<Gift128>(&model::blocks::<16>(&inputs)), "{backend}");
        cipher.decrypt_blocks(&mut buffer);
        assert_eq!(buffer, plain, "{backend}");
    }
}

#[test]
fn agrees_with_the_gift_cipher_crate() {
    for_all(64, (0..u64::MAX, 1..100_usize), |(seed, count)| {
        let mut random = Bytes::new(seed);
        let (key, plain) = (random.vec(16), blocks::<Gift128>(&random.vec(16 * count)));
        let mut from_them = plain.clone();
        gift_cipher::Gift128::new_from_slice(&key).unwrap().encrypt_blocks(&mut from_them);
        for backend in backends() {
            let (ours, mut buffer) = (keyed::<Gift128>(&key, backend), plain.clone());
            ours.encrypt_blocks(&mut buffer);
            assert_eq!(buffer, from_them, "{backend}");
            ours.decrypt_blocks(&mut buffer);
            assert_eq!(buffer, plain, "{backend}");
        }
    });
}

#[test]
#[ignore = "needs the files of AEADKIT_PUBLIC_KATS: `.ci/run public-answers` runs it"]
fn cofb_gives_the_official_answers() {
    let text = vectors::public("GIFT-COFB.txt");
    check_answers::<GiftCofb>(vectors::records(&text).iter().map(|record| {
        let [key, nonce, ad, message, wire] =
            ["Key", "Nonce", "AD", "PT", "CT"].map(|field| hex::decode(record[field]).unwrap());
        (Inputs { key, nonce, ad, message }, Expected::Bytes(wire))
    }));
}

#[test]
fn an_encryptor_is_wiped() {
    let cipher = GiftCofb::new(&[7; 16].into());
    check_wiped(|seed| {
        let mut random = Bytes::new(seed);
        let mut encryptor = cipher.encryptor(&random.array().into(), b"").unwrap();
        encryptor.update(&random.vec(48), &mut [0; 48]).unwrap();
        encryptor
    });
}
