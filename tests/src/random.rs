//! Repeatable inputs.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// SplitMix64 as a byte stream, which is how the `.sweep` files define their inputs.
pub struct Stream {
    state: u64,
    unread: std::vec::IntoIter<u8>,
}

impl Stream {
    /// The stream that starts at `seed`.
    pub fn new(seed: u64) -> Self {
        Self { state: seed, unread: Vec::new().into_iter() }
    }

    /// The next word, whatever bytes of earlier ones are unread.
    pub fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// A number below `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    /// The next `len` bytes.
    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        let mut bytes: Vec<u8> = self.unread.by_ref().collect();
        while bytes.len() < len {
            bytes.extend(self.word().to_le_bytes());
        }
        self.unread = bytes.split_off(len).into_iter();
        // With no capacity to spare, AddressSanitizer sees a read past the end.
        bytes.shrink_to_fit();
        bytes
    }

    /// The next `N` bytes.
    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        self.bytes(N).try_into().expect("N bytes")
    }

    /// Cuts `data` into pieces: empty, short and long ones.
    pub fn pieces<'a>(&mut self, mut data: &'a [u8]) -> Vec<&'a [u8]> {
        let mut pieces = Vec::new();
        while !data.is_empty() {
            let bound = [2, 20, 200, 3000][self.below(4)];
            let piece;
            (piece, data) = data.split_at(self.below(bound).min(data.len()));
            pieces.push(piece);
        }
        pieces
    }
}

/// Checks a property on `cases` seeded inputs (fewer when thinning), and shrinks a failure.
pub fn for_all<S: Strategy>(cases: u32, inputs: S, property: impl Fn(S::Value)) {
    let config = Config {
        cases: cases.div_ceil(crate::thinning() as u32),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        property(input);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}
