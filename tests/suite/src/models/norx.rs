//! NORX v3.0 as its specification states it, with every word in a `u64`.

use crate::vectors::Inputs;

type State = [u64; 16];

const HEADER: u64 = 0x01;
const PAYLOAD: u64 = 0x02;
const TRAILER: u64 = 0x04;
const FINAL: u64 = 0x08;
const BRANCH: u64 = 0x10;
const MERGE: u64 = 0x20;

#[derive(Clone, Copy)]
pub struct Instance {
    pub bits: usize,
    pub rounds: usize,
    pub lanes: usize,
}

impl Instance {
    pub fn words(self, bytes: &[u8]) -> Vec<u64> {
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &b| word << 8 | u64::from(b));
        bytes.chunks(self.bits / 8).map(word).collect()
    }

    fn bytes(self, words: &[u64]) -> Vec<u8> {
        words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(self.bits / 8)).collect()
    }

    pub fn permute(self, s: &mut State) {
        let mask = u64::MAX >> (64 - self.bits);
        let r = if self.bits == 32 { [8, 11, 16, 31] } else { [8, 19, 40, 63] };
        let h = |x: u64, y: u64| (x ^ y ^ (x & y) << 1) & mask;
        let rotate = |x: u64, by: usize| (x >> by | x << (self.bits - by)) & mask;
        for call in 0..8 * self.rounds {
            let slope = call / 4 % 2;
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (call + slope * row) % 4);
            for half in [0, 2] {
                s[a] = h(s[a], s[b]);
                s[d] = rotate(s[d] ^ s[a], r[half]);
                s[c] = h(s[c], s[d]);
                s[b] = rotate(s[b] ^ s[c], r[half + 1]);
            }
        }
    }

    fn step(self, state: &mut State, domain: u64) {
        state[15] ^= domain;
        self.permute(state);
    }

    /// Each block, and its words once padded.
    fn blocks(self, data: &[u8]) -> Vec<(&[u8], Vec<u64>)> {
        let rate = 12 * self.bits / 8;
        let mut padded = [data, &[0x01]].concat();
        padded.resize(padded.len().next_multiple_of(rate), 0);
        *padded.last_mut().unwrap() ^= 0x80;
        let plain = data.chunks(rate).chain([&[][..]]);
        let blocks = plain.zip(padded.chunks(rate).map(|block| self.words(block)));
        blocks.filter(|_| !data.is_empty()).collect()
    }

    fn absorb(self, state: &mut State, data: &[u8], domain: u64) {
        for (_, words) in self.blocks(data) {
            self.step(state, domain);
            add(state, &words);
        }
    }

    fn payload(self, state: &mut State, message: &[u8]) -> Vec<u8> {
        let blocks = self.blocks(message);
        let mut lanes = vec![*state];
        if self.lanes != 1 {
            self.step(state, BRANCH);
            lanes = vec![*state; if self.lanes == 0 { blocks.len() } else { self.lanes }];
            (0..).zip(&mut lanes).for_each(|(number, lane)| add(lane, &[number; 12]));
        }
        let (mut output, count) = (Vec::new(), lanes.len());
        for (i, (block, words)) in blocks.iter().enumerate() {
            self.step(&mut lanes[i % count], PAYLOAD);
            output.extend(block.iter().zip(self.bytes(&lanes[i % count])).map(|(a, b)| a ^ b));
            add(&mut lanes[i % count], words);
        }
        *state = [0; 16];
        for lane in &mut lanes {
            if self.lanes != 1 {
                self.step(lane, MERGE);
            }
            add(state, lane);
        }
        output
    }

    pub fn encrypt(self, inputs: &Inputs, trailer: &[u8]) -> Vec<u8> {
        let key = self.words(&inputs.key);
        let mut state: State = std::array::from_fn(|i| i as u64);
        Self { rounds: 2, ..self }.permute(&mut state);
        state[..8].copy_from_slice(&[self.words(&inputs.nonce), key.clone()].concat());
        add(
            &mut state[12..],
            &[self.bits, self.rounds, self.lanes, 4 * self.bits].map(|n| n as u64),
        );
        self.step(&mut state, 0);
        add(&mut state[12..], &key);

        self.absorb(&mut state, &inputs.ad, HEADER);
        let mut output = Vec::new();
        if !inputs.message.is_empty() {
            output = self.payload(&mut state, &inputs.message);
        }
        self.absorb(&mut state, trailer, TRAILER);
        for domain in [FINAL, 0] {
            self.step(&mut state, domain);
            add(&mut state[12..], &key);
        }
        [output, self.bytes(&state[12..])].concat()
    }
}

fn add(state: &mut [u64], words: &[u64]) {
    state.iter_mut().zip(words).for_each(|(to, from)| *to ^= from);
}

/// The instance with `BITS`-bit words, `L` rounds and `P` lanes, with no trailer.
pub fn norx<const BITS: usize, const L: usize, const P: usize>(inputs: &Inputs) -> Vec<u8> {
    Instance { bits: BITS, rounds: L, lanes: P }.encrypt(inputs, &[])
}
