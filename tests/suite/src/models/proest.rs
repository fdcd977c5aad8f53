//! Prøst as its specification reads. A permutation's size is that of its input.

use crate::vectors::Inputs;

/// The old lanes that each new lane sums.
const MIX_SLICES: [&[usize]; 16] = [
    &[0, 4, 7, 10, 12, 14, 15],
    &[1, 4, 11, 12, 15],
    &[2, 5, 8, 9, 12],
    &[3, 6, 9, 10, 13],
    &[0, 3, 4, 8, 10, 11, 14],
    &[0, 5, 8, 11, 15],
    &[1, 6, 8, 12, 13],
    &[2, 7, 9, 13, 14],
    &[2, 4, 6, 7, 8, 12, 15],
    &[3, 4, 7, 9, 12],
    &[0, 1, 4, 10, 13],
    &[1, 2, 5, 11, 14],
    &[0, 2, 3, 6, 8, 11, 12],
    &[0, 3, 7, 8, 13],
    &[0, 4, 5, 9, 14],
    &[1, 5, 6, 10, 15],
];

pub fn permute(state: &[u8]) -> Vec<u8> {
    let (bits, rounds, shifts, constants) = match state.len() {
        32 => (16, 16, [[0, 2, 4, 6], [0, 1, 8, 9]], [0x7581, 0xb2c5]),
        _ => (32, 18, [[0, 4, 12, 26], [1, 24, 26, 31]], [0x7581_7b9d, 0xb2c5_fef0]),
    };
    let rotl = |x: u64, by: usize| (x << (by % bits) | x >> (bits - by % bits)) & ((1 << bits) - 1);
    let mut x = [0; 16];
    for (lane, bytes) in x.iter_mut().zip(state.chunks(bits / 8)) {
        *lane = bytes.iter().rev().fold(0, |lane, &byte| lane << 8 | u64::from(byte));
    }
    for round in 0..rounds {
        for row in x.as_chunks_mut().0 {
            let [a, b, c, d] = *row;
            let (e, f) = (c ^ (a & b), d ^ (b & c));
            let g = a ^ (e & f);
            *row = [e, f, g, b ^ (f & g)];
        }
        let old = x;
        for j in 0..16 {
            let mixed = MIX_SLICES[j].iter().fold(0, |sum, &i| sum ^ old[i]);
            x[j] = rotl(mixed, bits - shifts[round % 2][j / 4]) ^ rotl(constants[j % 2], round + j);
        }
    }
    x.iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(bits / 8)).collect()
}

/// `a`, with `b` XORed into its start.
fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    let mut sum = a.to_vec();
    sum.iter_mut().zip(b).for_each(|(a, b)| *a ^= b);
    sum
}

fn times(factor: u8, x: &[u8]) -> Vec<u8> {
    if factor == 1 {
        return x.to_vec();
    }
    let half = times(factor / 2, x);
    let mut product: Vec<u8> =
        (0..x.len()).map(|i| half[i] << 1 | if i > 0 { half[i - 1] >> 7 } else { 0 }).collect();
    if half[x.len() - 1] >= 0x80 {
        product = xor(&product, if x.len() == 32 { &[0x25, 4] } else { &[0x25, 1] });
    }
    if factor % 2 == 1 { xor(&product, x) } else { product }
}

fn pad(data: &[u8], block: usize) -> Vec<u8> {
    [data, &[0x80], &vec![0; block - 1 - data.len() % block]].concat()
}

fn even_mansour(key: &[u8]) -> impl Fn(&[u8]) -> Vec<u8> {
    move |block| xor(&permute(&xor(key, block)), key)
}

fn absorb(key: &[u8], data: &[u8], mut mask: Vec<u8>) -> (Vec<u8>, Vec<u8>, bool) {
    let (e, size) = (even_mansour(key), key.len());
    let (blocks, last) = data.split_at((data.len() - 1) / size * size);
    let mut sum = if last.len() == size { last.to_vec() } else { pad(last, size) };
    for block in blocks.chunks(size) {
        sum = xor(&sum, &e(&xor(block, &mask)));
        mask = times(2, &mask);
    }
    (sum, mask, last.len() == size)
}

pub fn copa(Inputs { key, nonce, ad, message }: &Inputs) -> Vec<u8> {
    let (e, size) = (even_mansour(key), key.len());
    let l = e(&[]);
    let (sum, g, full) = absorb(key, &[&ad[..], nonce].concat(), times(15, &l));
    let mut v = xor(&e(&xor(&sum, &times(if full { 3 } else { 5 }, &g))), &l);
    let (mut g, mut sum, mut wire) = (l, vec![0; size], Vec::new());
    for (i, block) in pad(message, size).chunks(size).enumerate() {
        g = times(if i == 0 { 1 } else { 2 }, &g);
        v = xor(&v, &e(&xor(block, &times(3, &g))));
        wire.extend(xor(&e(&v), &times(2, &g)));
        sum = xor(&sum, block);
    }
    let tag = xor(&e(&xor(&e(&xor(&sum, &times(5, &g))), &v)), &times(7, &g));
    [&wire, &tag[..size / 2]].concat()
}

pub fn otr(Inputs { key, nonce, ad, message }: &Inputs) -> Vec<u8> {
    let (e, size) = (even_mansour(key), key.len());
    let u = e(&pad(nonce, size));
    let (mut g, mut sum, mut wire) = (times(4, &u), vec![0; size], Vec::new());
    let padded = pad(message, size);
    for pair in padded.chunks(2 * size) {
        let (left, right) = pair.split_at(size);
        if right.is_empty() {
            wire.extend(xor(&e(&g), left));
            sum = xor(&sum, left);
        } else {
            let first = xor(&e(&xor(&g, left)), right);
            let second = xor(&e(&xor(&xor(&g, &u), &first)), left);
            wire.extend([first, second].concat());
            (sum, g) = (xor(&sum, right), times(2, &g));
        }
    }
    let f = xor(&times(3, &g), &times(if padded.len() / size % 2 == 1 { 1 } else { 2 }, &u));
    let mut tag = e(&xor(&sum, &f));
    if !ad.is_empty() {
        let q = e(&[]);
        let (sum, g, full) = absorb(key, ad, times(4, &q));
        tag = xor(&tag, &e(&xor(&xor(&sum, &g), &times(if full { 2 } else { 1 }, &q))));
    }
    [&wire, &tag[..size / 2]].concat()
}

pub fn ape(inputs: &Inputs) -> Vec<u8> {
    ape_of_blocks(inputs, &pad(&inputs.message, inputs.key.len()), &[])
}

/// APE with `padded` in place of the padded message, and `fault` XORed into the state before it.
pub fn ape_of_blocks(
    Inputs { key, nonce, ad, .. }: &Inputs,
    padded: &[u8],
    fault: &[u8],
) -> Vec<u8> {
    let half = key.len();
    let (mut state, mut wire) = ([&vec![0; half], &key[..]].concat(), Vec::new());
    for block in [&nonce[..], &pad(ad, half)].concat().chunks(half) {
        state = permute(&xor(&state, block));
    }
    state[2 * half - 1] ^= 1;
    state = xor(&state, fault);
    for block in padded.chunks(half) {
        state = permute(&xor(&state, block));
        wire.extend(&state[..half]);
    }
    [wire, xor(&state[half..], key)].concat()
}

pub fn blocks<const LEN: usize>(inputs: &Inputs) -> Vec<u8> {
    inputs.message.chunks(LEN).flat_map(permute).collect()
}
