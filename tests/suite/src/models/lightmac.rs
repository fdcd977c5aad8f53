//! LightMAC and its encrypt-then-MAC composition, as their specification reads.

use super::gift::gift_128b;
use crate::vectors::Inputs;
use aes::cipher::{BlockCipherEncrypt, KeyInit};

/// A block cipher, as a function of key and block.
pub type Cipher = fn(&[u8], &[u8]) -> Vec<u8>;

pub fn block_cipher<C: BlockCipherEncrypt + KeyInit>(key: &[u8], block: &[u8]) -> Vec<u8> {
    let mut block = block.try_into().expect("a block");
    C::new_from_slice(key).expect("a key").encrypt_block(&mut block);
    block.to_vec()
}

fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

pub fn lightmac(
    e: Cipher,
    block_len: usize,
    counter_len: usize,
    key: &[u8],
    message: &[u8],
) -> Vec<u8> {
    let (k1, k2) = key.split_at(key.len() / 2);
    let chunks = message.chunks_exact(block_len - counter_len);
    let mut sum = [chunks.remainder(), &[0x80]].concat();
    sum.resize(block_len, 0);
    for (chunk, i) in chunks.zip(1_u64..) {
        sum = xor(&sum, &e(k1, &[&i.to_be_bytes()[8 - counter_len..], chunk].concat()));
    }
    e(k2, &sum)
}

fn ctr_then_mac(e: Cipher, Inputs { key, nonce, ad, message }: &Inputs) -> Vec<u8> {
    let keystream = |i: u32| e(&key[..16], &[&nonce[..], &i.to_be_bytes()].concat());
    let body: Vec<u8> =
        message.chunks(16).zip(0..).flat_map(|(piece, i)| xor(piece, &keystream(i))).collect();
    let lengths = [ad.len(), message.len()].map(|len| (len as u64).to_be_bytes());
    let tag = lightmac(e, 16, 8, &key[16..], &[nonce, ad, &body, lengths.as_flattened()].concat());
    [body, tag].concat()
}

pub const AES: Cipher = block_cipher::<aes::Aes128>;

pub fn over_aes<const COUNTER_LEN: usize>(inputs: &Inputs) -> Vec<u8> {
    lightmac(AES, 16, COUNTER_LEN, &inputs.key, &inputs.message)
}

pub fn over_gift(inputs: &Inputs) -> Vec<u8> {
    lightmac(gift_128b, 16, 8, &inputs.key, &inputs.message)
}

pub fn ctr_aes(inputs: &Inputs) -> Vec<u8> {
    ctr_then_mac(AES, inputs)
}

pub fn ctr_gift(inputs: &Inputs) -> Vec<u8> {
    ctr_then_mac(gift_128b, inputs)
}
