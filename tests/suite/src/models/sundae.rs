//! SUNDAE as its specification reads.

use super::gift::gift_128b;
use crate::vectors::Inputs;
use aes::cipher::{BlockCipherEncrypt, KeyInit};

fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

fn times_2(mut block: Vec<u8>) -> Vec<u8> {
    block.rotate_left(1);
    for i in [10, 12, 14] {
        block[i] ^= block[15];
    }
    block
}

fn sundae(e: impl Fn(&[u8]) -> Vec<u8>, Inputs { nonce, ad, message, .. }: &Inputs) -> Vec<u8> {
    let header = [&nonce[..], ad].concat();
    let nonce_code =
        [0, 8, 12, 16].iter().position(|&len| len == nonce.len()).expect("a legal nonce");
    let mut flags = [0; 16];
    flags[0] = u8::from(!header.is_empty()) << 7
        | u8::from(!message.is_empty()) << 6
        | (nonce_code as u8) << 4;
    let mut v = e(&flags);
    for string in [&header, message] {
        for (i, piece) in string.chunks(16).enumerate() {
            let sum = xor(&v, &[piece, &[0x80], &[0; 15]].concat());
            v = e(&match (16 * (i + 1) >= string.len(), piece.len()) {
                (false, _) => sum,
                (true, 16) => times_2(times_2(sum)),
                (true, _) => times_2(sum),
            });
        }
    }
    let mut wire = v.clone();
    for piece in message.chunks(16) {
        v = e(&v);
        wire.extend(xor(piece, &v));
    }
    wire
}

pub fn over<C: BlockCipherEncrypt + KeyInit>(inputs: &Inputs) -> Vec<u8> {
    let cipher = C::new_from_slice(&inputs.key).expect("a key");
    let e = |block: &[u8]| {
        let mut block = block.try_into().expect("a block");
        cipher.encrypt_block(&mut block);
        block.to_vec()
    };
    sundae(e, inputs)
}

pub fn over_aes(inputs: &Inputs) -> Vec<u8> {
    over::<aes::Aes128>(inputs)
}

pub fn over_gift(inputs: &Inputs) -> Vec<u8> {
    sundae(|block| gift_128b(&inputs.key, block), inputs)
}
