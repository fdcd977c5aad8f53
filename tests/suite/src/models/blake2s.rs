//! BLAKE2s as RFC 7693 states it.

use crate::vectors::Inputs;

const IV: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];

/// One hex digit an entry.
#[rustfmt::skip]
const SIGMA: [u64; 10] = [
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
    0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
];

/// `bytes`, filled up with zeros, as `N` words.
fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
    std::array::from_fn(|i| u32::from_le_bytes([0, 1, 2, 3].map(|j| byte(4 * i + j))))
}

fn compress(h: &mut [u32; 8], m: [u32; 16], t: u64, is_last: bool) {
    let mut v = [*h, IV].concat();
    v[12] ^= t as u32;
    v[13] ^= (t >> 32) as u32;
    v[14] ^= if is_last { !0 } else { 0 };
    for sigma in SIGMA {
        for call in 0..8 {
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (call + call / 4 * row) % 4);
            for (entry, rotations) in [(2 * call, [16, 12]), (2 * call + 1, [8, 7])] {
                let word = m[(sigma >> (60 - 4 * entry)) as usize % 16];
                v[a] = v[a].wrapping_add(v[b]).wrapping_add(word);
                v[d] = (v[d] ^ v[a]).rotate_right(rotations[0]);
                v[c] = v[c].wrapping_add(v[d]);
                v[b] = (v[b] ^ v[c]).rotate_right(rotations[1]);
            }
        }
    }
    (0..8).for_each(|i| h[i] ^= v[i] ^ v[i + 8]);
}

pub fn blake2s(len: usize, key: &[u8], salt: &[u8], personal: &[u8], message: &[u8]) -> Vec<u8> {
    let first = words(&[len as u8, key.len() as u8, 1, 1]);
    let parameters = [first, [0; 2], words(salt), words(personal)].concat();
    let mut h = std::array::from_fn(|i| IV[i] ^ parameters[i]);
    let mut data = key.to_vec();
    data.resize(key.len().next_multiple_of(64), 0);
    data.extend(message);
    for start in (0..data.len().max(1)).step_by(64) {
        let end = data.len().min(start + 64);
        compress(&mut h, words(&data[start..end]), end as u64, end == data.len());
    }
    h.iter().flat_map(|word| word.to_le_bytes()).take(len).collect()
}

pub fn digest<const LEN: usize>(inputs: &Inputs) -> Vec<u8> {
    blake2s(LEN, &inputs.key, &[], &[], &inputs.message)
}
