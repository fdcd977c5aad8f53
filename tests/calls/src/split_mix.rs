//! The generator that defines the inputs of the `.sweep` files.

/// The output of SplitMix64 from `seed`, each word in little-endian order. It never ends.
///
/// This is part of the format in `tests/vectors/README.md`, so its bytes must never change.
#[derive(Clone)]
pub struct SplitMix {
    state: u64,
    /// The current word, shifted right past the bytes that were already taken.
    word: u64,
    bytes_left: u8,
}

impl SplitMix {
    /// Starts the sequence at `seed`.
    pub fn new(seed: u64) -> Self {
        Self { state: seed, word: 0, bytes_left: 0 }
    }

    /// Returns the next byte.
    #[inline]
    pub fn byte(&mut self) -> u8 {
        if self.bytes_left == 0 {
            self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let z = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            (self.word, self.bytes_left) = (z ^ z >> 31, 8);
        }
        let byte = self.word as u8;
        (self.word, self.bytes_left) = (self.word >> 8, self.bytes_left - 1);
        byte
    }

    /// Overwrites `output` with the next bytes.
    pub fn fill(&mut self, output: &mut [u8]) {
        for byte in output {
            *byte = self.byte();
        }
    }
}
