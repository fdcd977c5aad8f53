//! MEM, OPP, MRO and MRS as their specification reads.

use crate::vectors::Inputs;
use std::array::from_fn;

pub type State = [u64; 16];

/// Up to 128 bytes, then zeros.
pub fn state(bytes: &[u8]) -> State {
    let mut state = [0; 16];
    bytes.iter().enumerate().for_each(|(i, &byte)| state[i / 8] |= u64::from(byte) << (i % 8 * 8));
    state
}

pub fn bytes(state: State, len: usize) -> Vec<u8> {
    state.map(u64::to_le_bytes).as_flattened()[..len].to_vec()
}

fn pad(piece: &[u8]) -> State {
    if piece.len() == 128 { state(piece) } else { state(&[piece, &[1]].concat()) }
}

pub fn xor(a: State, b: State) -> State {
    from_fn(|i| a[i] ^ b[i])
}

pub fn permute(rounds: u64, mut x: State) -> State {
    for _ in 0..rounds {
        for (slope, first) in (0..8).map(|call| (call / 4, call % 4)) {
            let [a, b, c, d] = from_fn(|row| 4 * row + (first + slope * row) % 4);
            for (sum, addend, rotated, by) in
                [(a, b, d, 32), (c, d, b, 24), (a, b, d, 16), (c, d, b, 63)]
            {
                x[sum] = x[sum].wrapping_add(x[addend]);
                x[rotated] = (x[rotated] ^ x[sum]).rotate_right(by);
            }
        }
    }
    x
}

fn phi0(x: State) -> State {
    from_fn(|i| if i < 15 { x[i + 1] } else { x[0].rotate_left(53) ^ x[5] << 13 })
}

/// The cipher under one key and nonce.
pub struct Mem {
    rounds: u64,
    base: State,
}

impl Mem {
    pub fn new(rounds: u64, key: &[u8], nonce: &[u8]) -> Self {
        let mut start = state(&[nonce, &[0; 80], key].concat());
        (start[10], start[11]) = (rounds, 256);
        Self { rounds, base: permute(rounds, start) }
    }

    /// The masks for alpha = 0, 1, 2 and so on.
    fn masks(&self, beta: usize, gamma: usize) -> impl Iterator<Item = State> {
        let x = (0..gamma).fold(self.base, |x, _| xor(xor(x, phi0(x)), phi0(phi0(x))));
        let x = (0..beta).fold(x, |x, _| xor(x, phi0(x)));
        std::iter::successors(Some(x), |&x| Some(phi0(x)))
    }

    fn masked(&self, mask: State, block: State) -> State {
        xor(permute(self.rounds, xor(block, mask)), mask)
    }

    pub fn encrypt(&self, [alpha, beta, gamma]: [usize; 3], block: State) -> State {
        self.masked(self.masks(beta, gamma).nth(alpha).expect("masks never end"), block)
    }

    /// The XOR of the encrypted pieces, with one beta for whole pieces and one for a short one.
    fn hash(&self, data: &[u8], [whole, short]: [usize; 2]) -> State {
        let masks = self.masks(whole, 0).zip(self.masks(short, 0));
        data.chunks(128).zip(masks).fold([0; 16], |sum, (piece, (whole, short))| {
            xor(sum, self.masked(if piece.len() == 128 { whole } else { short }, pad(piece)))
        })
    }
}

/// OPP, with the tag's alpha and gamma given.
fn opp_with_tag_tweak(rounds: u64, inputs: &Inputs, alpha: usize, gamma: usize) -> Vec<u8> {
    let Inputs { key, nonce, ad, message } = inputs;
    let (mem, mut sum, mut wire) = (Mem::new(rounds, key, nonce), [0; 16], Vec::new());
    for (i, (piece, mask)) in message.chunks(128).zip(mem.masks(0, 1)).enumerate() {
        let sealed = match piece.len() {
            128 => mem.masked(mask, state(piece)),
            _ => xor(state(piece), mem.encrypt([i, 1, 1], [0; 16])),
        };
        wire.extend(bytes(sealed, piece.len()));
        sum = xor(sum, pad(piece));
    }
    let beta = if message.len().is_multiple_of(128) { 2 } else { 3 };
    [wire, bytes(xor(mem.hash(ad, [0, 1]), mem.encrypt([alpha, beta, gamma], sum)), 32)].concat()
}

pub fn opp<const ROUNDS: u64>(inputs: &Inputs) -> Vec<u8> {
    opp_with_tag_tweak(ROUNDS, inputs, inputs.message.len() / 128, 1)
}

/// The forgeable OPP, whose tag counted the blocks of the associated data.
pub fn opp_of_2016(rounds: u64, inputs: &Inputs) -> Vec<u8> {
    opp_with_tag_tweak(rounds, inputs, inputs.ad.len() / 128, 0)
}

pub fn mro<const ROUNDS: u64>(Inputs { key, nonce, ad, message }: &Inputs) -> Vec<u8> {
    let mem = Mem::new(ROUNDS, key, nonce);
    let mut sum = xor(mem.hash(ad, [0, 0]), mem.hash(message, [1, 1]));
    sum[14] ^= ad.len() as u64;
    sum[15] ^= message.len() as u64;
    let (tag, mut wire) = (bytes(mem.encrypt([0, 2, 0], sum), 32), Vec::new());
    for (piece, i) in message.chunks(128).zip(0..) {
        let mut counter = state(&tag);
        counter[15] = i;
        wire.extend(bytes(xor(state(piece), mem.encrypt([0, 0, 1], counter)), piece.len()));
    }
    [wire, tag].concat()
}

pub fn mrs<const ROUNDS: u64>(Inputs { key, nonce, ad, message }: &Inputs) -> Vec<u8> {
    let start = |front: &[u8], domain| {
        let mut start = xor(state(front), state(&[&[0; 96], &key[..]].concat()));
        (start[9], start[10], start[11]) = (ROUNDS, 256, domain);
        start
    };
    let absorb = |s, piece: &[u8]| xor(permute(ROUNDS, s), state(piece));
    let lengths = [ad.len(), message.len()].map(|len| (len as u64).to_le_bytes());
    let pieces = ad.chunks(128).chain(message.chunks(128)).chain([lengths.as_flattened()]);
    let tag = bytes(permute(ROUNDS, pieces.fold(start(nonce, 0), absorb)), 32);
    let (mut s, mut wire) = (start(&tag, 1), Vec::new());
    for piece in message.chunks(96) {
        s = absorb(s, piece);
        wire.extend(bytes(s, piece.len()));
    }
    [wire, tag].concat()
}

/// The tweak is the nonce, four bytes of alpha, beta and gamma. Alpha counts up with the blocks.
pub fn blocks<const ROUNDS: u64>(Inputs { key, nonce: tweak, message, .. }: &Inputs) -> Vec<u8> {
    let cipher = Mem::new(ROUNDS, key, &tweak[..16]);
    let alpha = u32::from_be_bytes(tweak[16..20].try_into().expect("four bytes"));
    let masks = cipher.masks(tweak[20].into(), tweak[21].into()).skip(alpha as usize);
    let encrypt = |(block, mask)| bytes(cipher.masked(mask, state(block)), 128);
    message.chunks(128).zip(masks).flat_map(encrypt).collect()
}
