//! Property tests that run the same cases every time, on every target.
//!
//! `proptest` chooses the shape of a case: its lengths, its split into pieces, and a seed. The contents
//! of long inputs come from that seed through [`Bytes`], which is much faster under emulation.

use proptest::collection::vec;
use proptest::prelude::{Strategy, prop_oneof};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestCaseError, TestError, TestRng, TestRunner};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Pseudorandom bytes, from the generator of the `.sweep` files.
pub struct Bytes(aeadkit_calls::SplitMix);

impl Bytes {
    /// Starts the sequence at `seed`.
    pub fn new(seed: u64) -> Self {
        Self(aeadkit_calls::SplitMix::new(seed))
    }

    /// The next `len` bytes. The vector has no spare capacity, so AddressSanitizer sees a read past its end.
    pub fn vec(&mut self, len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        self.0.fill(&mut bytes);
        bytes
    }

    /// The next `N` bytes.
    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.fill(&mut bytes);
        bytes
    }
}

/// A way to cut data of any length into the pieces of several calls.
#[derive(Clone, Debug)]
pub struct Split {
    /// The lengths of the first pieces. Whatever they leave over is one more piece.
    pub lengths: Vec<usize>,
    /// Whether an empty piece follows the last byte.
    pub ends_with_empty_piece: bool,
}

impl Split {
    /// Splits with empty, short and long pieces.
    pub fn any() -> impl Strategy<Value = Self> {
        vec(prop_oneof![0..2_usize, 0..20_usize, 0..200_usize, 0..3000_usize], 48)
            .prop_map(|lengths| Self { lengths, ends_with_empty_piece: false })
    }

    /// Splits for a few hundred bytes, into pieces of at most 40. The last piece is empty.
    pub fn short() -> impl Strategy<Value = Self> {
        vec(prop_oneof![0..2_usize, 0..20_usize, 0..41_usize], 80)
            .prop_map(|lengths| Self { lengths, ends_with_empty_piece: true })
    }

    /// One fixed split, whose pieces grow from a byte to over a kilobyte.
    pub fn growing() -> Self {
        Self { lengths: vec![1, 15, 16, 40, 64, 130, 256, 600, 1100], ends_with_empty_piece: false }
    }

    /// One fixed split for 3500 bytes: runs of short pieces, with a long one between each two.
    pub fn in_runs() -> Self {
        let lengths = [&[7; 100][..], &[300], &[16; 9], &[290], &[100; 12], &[256, 273], &[33; 11]];
        Self { lengths: lengths.concat(), ends_with_empty_piece: false }
    }

    /// Cuts `data` into its pieces.
    pub fn pieces<'a>(&self, mut data: &'a [u8]) -> Vec<&'a [u8]> {
        let mut pieces = Vec::new();
        for &len in self.lengths.iter().chain(&[usize::MAX]) {
            if data.is_empty() {
                break;
            }
            pieces.extend(data.split_off(..len.min(data.len())));
        }
        pieces.extend(self.ends_with_empty_piece.then_some(data));
        pieces
    }
}

fn runner(seed: u64, cases: usize) -> TestRunner {
    let config = Config {
        cases: cases as u32,
        max_shrink_iters: 500,
        // The cases are fixed, so a failure recurs without being saved in a file.
        failure_persistence: None,
        ..Config::default()
    };
    let seed = Bytes::new(seed).array::<16>();
    TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::XorShift, &seed))
}

/// The value of `strategy` that belongs to `seed`.
pub fn sample<S: Strategy>(seed: u64, strategy: S) -> S::Value {
    strategy.new_tree(&mut runner(seed, 1)).expect("a strategy with no filter").current()
}

/// Checks `property` on `cases` values of `strategy`, or on fewer under `AEADKIT_THIN`.
///
/// If it panics for one, this shrinks that value and panics with the result.
#[track_caller]
pub fn for_all<S: Strategy>(cases: usize, strategy: S, property: impl Fn(S::Value)) {
    // proptest is built without `std`, to spare every target the build of regex-syntax, and so does not catch panics itself.
    let outcome = runner(1, cases.div_ceil(crate::thinning())).run(&strategy, |value| {
        catch_unwind(AssertUnwindSafe(|| property(value))).map_err(|_| TestCaseError::fail("panic"))
    });
    match outcome {
        Ok(()) => {}
        Err(TestError::Fail(_, value)) => panic!("the property fails for {value:?}"),
        Err(TestError::Abort(reason)) => panic!("proptest gave up: {reason}"),
    }
}
