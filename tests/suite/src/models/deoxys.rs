//! Deoxys v1.43 as its specification reads, over the `aes` crate's bare round.

use crate::vectors::Inputs;

/// A tweakable block cipher, as a function of key, tweak and block.
pub type Cipher = fn(&[u8], u128, u128) -> u128;

fn h(x: [u8; 16]) -> [u8; 16] {
    [1, 6, 11, 12, 5, 10, 15, 0, 9, 14, 3, 4, 13, 2, 7, 8].map(|from| x[from])
}

pub fn deoxys_bc(key: &[u8], tweak: u128, block: u128) -> u128 {
    const RCON: [u8; 17] = *b"\x2f\x5e\xbc\x63\xc6\x97\x35\x6a\xd4\xb3\x7d\xfa\xef\xc5\x91\x39\x72";
    let (rounds, mut tk2, mut tk3) = match key.as_chunks().0 {
        [key] => (14, *key, [0; 16]),
        [first, second] => (16, *second, *first),
        _ => panic!("a key has 16 or 32 bytes"),
    };
    let (mut tk1, mut state) = (tweak.to_be_bytes(), aes::Block::from(block.to_be_bytes()));
    for (round, &c) in RCON[..=rounds].iter().enumerate() {
        if round > 0 {
            aes::hazmat::cipher_round(&mut state, &Default::default());
        }
        let constant = [1, 2, 4, 8, c, c, c, c, 0, 0, 0, 0, 0, 0, 0, 0];
        (0..16).for_each(|i| state[i] ^= tk1[i] ^ tk2[i] ^ tk3[i] ^ constant[i]);
        tk1 = h(tk1);
        tk2 = h(tk2).map(|x| x << 1 | ((x >> 7 ^ x >> 5) & 1));
        tk3 = h(tk3).map(|x| x >> 1 | ((x << 7 ^ x << 1) & 0x80));
    }
    u128::from_be_bytes(state.into())
}

fn number(bytes: &[u8]) -> u128 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

fn pad(piece: &[u8]) -> u128 {
    number(&[piece, &[0x80], &[0; 15]].concat()[..16])
}

fn xor(piece: &[u8], keystream: u128) -> impl Iterator<Item = u8> {
    piece.iter().zip(keystream.to_be_bytes()).map(|(a, b)| a ^ b)
}

fn hash(e: Cipher, key: &[u8], prefix: u128, data: &[u8]) -> u128 {
    data.chunks(16).zip(0..).fold(0, |sum, (piece, i)| {
        let prefix = if piece.len() == 16 { prefix } else { prefix | 4 };
        sum ^ e(key, prefix << 124 | i, pad(piece))
    })
}

pub fn deoxys_i(Inputs { key, nonce, ad, message }: &Inputs) -> Vec<u8> {
    let e = |prefix: u128, i: u128, block| {
        deoxys_bc(key, prefix << 124 | number(nonce) << 60 | i, block)
    };
    let (mut wire, mut sum) = (Vec::new(), 0);
    for (piece, i) in message.chunks(16).zip(0..) {
        sum ^= pad(piece);
        match piece.len() {
            16 => wire.extend(e(0, i, number(piece)).to_be_bytes()),
            _ => wire.extend(xor(piece, e(4, i, 0))),
        }
    }
    let prefix = if message.len().is_multiple_of(16) { 1 } else { 5 };
    let last = e(prefix, message.len().div_ceil(16) as u128, sum);
    wire.extend((last ^ hash(deoxys_bc, key, 2, ad)).to_be_bytes());
    wire
}

pub fn deoxys_ii_over(e: Cipher, Inputs { key, nonce, ad, message }: &Inputs) -> Vec<u8> {
    let tag = e(key, 1 << 124 | number(nonce), hash(e, key, 2, ad) ^ hash(e, key, 0, message));
    let keystream = |i: u128| e(key, (tag | 1 << 127) ^ i, number(nonce));
    let body = message.chunks(16).zip(0..).flat_map(|(piece, i)| xor(piece, keystream(i)));
    body.chain(tag.to_be_bytes()).collect()
}

pub fn deoxys_ii(inputs: &Inputs) -> Vec<u8> {
    deoxys_ii_over(deoxys_bc, inputs)
}

pub fn blocks_over(e: Cipher, Inputs { key, nonce: tweak, message, .. }: &Inputs) -> Vec<u8> {
    let number = |bytes: &[u8]| u128::from_be_bytes(bytes.try_into().expect("16 bytes"));
    message
        .chunks(16)
        .flat_map(|block| e(key, number(tweak), number(block)).to_be_bytes())
        .collect()
}

pub fn blocks(inputs: &Inputs) -> Vec<u8> {
    blocks_over(deoxys_bc, inputs)
}
