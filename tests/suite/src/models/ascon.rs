//! Ascon as its specifications state it: a state of 40 bytes, and an S-box by table.

use crate::vectors::Inputs;

#[rustfmt::skip]
const SBOX: [u8; 32] = [
    0x04, 0x0b, 0x1f, 0x14, 0x1a, 0x15, 0x09, 0x02, 0x1b, 0x05, 0x08, 0x12, 0x1d, 0x03, 0x06, 0x1c,
    0x1e, 0x13, 0x07, 0x0e, 0x00, 0x0d, 0x11, 0x18, 0x10, 0x0c, 0x01, 0x19, 0x16, 0x0a, 0x0f, 0x17,
];
const ROTATIONS: [(u32, u32); 5] = [(19, 28), (61, 39), (1, 6), (10, 17), (7, 41)];

pub fn permutation(mut x: [u64; 5], rounds: usize) -> [u64; 5] {
    for round in 12 - rounds..12 {
        x[2] ^= 0xf0 - 15 * round as u64;
        let mut y = [0; 5];
        for (input, output) in SBOX.into_iter().enumerate() {
            // The bit positions whose column, read with x0 on top, is `input`.
            let literal = |i: usize| if input >> (4 - i) & 1 == 1 { x[i] } else { !x[i] };
            let columns = literal(0) & literal(1) & literal(2) & literal(3) & literal(4);
            for i in 0..5 {
                y[i] |= columns * u64::from(output >> (4 - i) & 1);
            }
        }
        for (i, (a, b)) in ROTATIONS.into_iter().enumerate() {
            x[i] = y[i] ^ y[i].rotate_right(a) ^ y[i].rotate_right(b);
        }
    }
    x
}

struct State {
    bytes: [u8; 40],
    big_endian: bool,
}

impl State {
    fn permute(&mut self, rounds: usize) {
        let order = |word: u64| if self.big_endian { word.swap_bytes() } else { word };
        let words = self.bytes.as_chunks_mut::<8>().0;
        let x = permutation(std::array::from_fn(|i| order(u64::from_le_bytes(words[i]))), rounds);
        words.copy_from_slice(&x.map(|word| order(word).to_le_bytes()));
    }

    fn add(&mut self, at: usize, bytes: &[u8]) {
        self.bytes[at..].iter_mut().zip(bytes).for_each(|(to, from)| *to ^= from);
    }
}

fn padded(data: &[u8], first: u8, rate: usize) -> Vec<u8> {
    let mut padded = [data, &[first]].concat();
    padded.resize(padded.len().next_multiple_of(rate), 0);
    padded
}

fn encrypt(iv: &[u8], rate: usize, rounds: usize, big_endian: bool, inputs: &Inputs) -> Vec<u8> {
    let Inputs { key, nonce, ad, message } = inputs;
    let (padding, separator) = if big_endian { (0x80, 0x01) } else { (0x01, 0x80) };
    let mut state = State { bytes: [iv, key, nonce].concat().try_into().unwrap(), big_endian };
    state.permute(12);
    state.add(40 - key.len(), key);
    if !ad.is_empty() {
        for block in padded(ad, padding, rate).chunks(rate) {
            state.add(0, block);
            state.permute(rounds);
        }
    }
    state.add(39, &[separator]);
    let mut output = Vec::new();
    for (i, block) in padded(message, padding, rate).chunks(rate).enumerate() {
        if i > 0 {
            state.permute(rounds);
        }
        state.add(0, block);
        output.extend(&state.bytes[..rate]);
    }
    output.truncate(message.len());
    state.add(rate, key);
    state.permute(12);
    state.add(40 - key.len(), key);
    [&output, &state.bytes[24..]].concat()
}

/// Ascon-AEAD128, with nonce masking if the key has 32 bytes.
pub fn aead128<const TAG_LEN: usize>(inputs: &Inputs) -> Vec<u8> {
    let mut inputs = inputs.clone();
    let mask = inputs.key.split_off(16);
    inputs.nonce.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
    let mut output = encrypt(&[0x01, 0x00, 0x8c, 0x80, 0x00, 0x10, 0, 0], 16, 8, false, &inputs);
    output.truncate(inputs.message.len() + TAG_LEN);
    output
}

pub fn ascon128(inputs: &Inputs) -> Vec<u8> {
    encrypt(&[0x80, 0x40, 0x0c, 0x06, 0, 0, 0, 0], 8, 6, true, inputs)
}

pub fn ascon128a(inputs: &Inputs) -> Vec<u8> {
    encrypt(&[0x80, 0x80, 0x0c, 0x08, 0, 0, 0, 0], 16, 8, true, inputs)
}

pub fn ascon80pq(inputs: &Inputs) -> Vec<u8> {
    encrypt(&[0xa0, 0x40, 0x0c, 0x06], 8, 6, true, inputs)
}

fn sponge(iv: u64, blocks: &[u8], len: usize) -> Vec<u8> {
    let mut state = State { bytes: [0; 40], big_endian: false };
    for block in [&iv.to_le_bytes(), blocks].concat().chunks(8) {
        state.add(0, block);
        state.permute(12);
    }
    let mut output = Vec::new();
    while output.len() < len {
        output.extend(&state.bytes[..8]);
        state.permute(12);
    }
    output.truncate(len);
    output
}

pub fn hash256(message: &[u8]) -> Vec<u8> {
    sponge(0x0000_0801_00cc_0002, &padded(message, 1, 8), 32)
}

pub fn xof128(message: &[u8], len: usize) -> Vec<u8> {
    sponge(0x0000_0800_00cc_0003, &padded(message, 1, 8), len)
}

pub fn cxof128(customization: &[u8], message: &[u8], len: usize) -> Vec<u8> {
    let bits = (8 * customization.len() as u64).to_le_bytes().to_vec();
    let blocks = [bits, padded(customization, 1, 8), padded(message, 1, 8)].concat();
    sponge(0x0000_0800_00cc_0004, &blocks, len)
}

pub fn hash(inputs: &Inputs) -> Vec<u8> {
    hash256(&inputs.message)
}

pub fn xof(inputs: &Inputs) -> Vec<u8> {
    xof128(&inputs.message, 64)
}

pub fn cxof(inputs: &Inputs) -> Vec<u8> {
    cxof128(&inputs.ad, &inputs.message, 64)
}

fn keyed(iv: u64, Inputs { key, message, .. }: &Inputs, len: usize) -> Vec<u8> {
    let bytes = [&iv.to_le_bytes(), &key[..], &[0; 16]].concat().try_into().unwrap();
    let (mut state, mut output) = (State { bytes, big_endian: false }, Vec::new());
    for block in padded(message, 1, 32).chunks(32) {
        state.permute(12);
        state.add(0, block);
    }
    state.add(39, &[0x80]);
    while output.len() < len {
        state.permute(12);
        output.extend(&state.bytes[..16]);
    }
    output
}

pub fn mac(inputs: &Inputs) -> Vec<u8> {
    keyed(0x0010_2000_80cc_0005, inputs, 16)
}

pub fn prf(inputs: &Inputs) -> Vec<u8> {
    keyed(0x0010_2000_00cc_0006, inputs, 64)
}
