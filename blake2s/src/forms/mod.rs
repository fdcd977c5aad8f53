//! The one place that chooses how BLAKE2s compresses a block.

mod rows;
mod words;

use crate::mode::Compress;
use crate::primitive::{BLOCK, Chain};
use aeadkit_common::cpu::target::FREE_ROTATE;
use aeadkit_common::{Backend, choose, kernel};

impl Compress for Backend {
    #[inline]
    fn compress(self, chain: &mut Chain, blocks: &[[u8; BLOCK]], counter: u64, is_last: bool) {
        compress(self, chain, blocks, counter, is_last);
    }
}

kernel! {
    #[compile_if(S::HAS_VECTORS && !FREE_ROTATE)]
    /// A block is one chain of 240 operations, so vectors only gain where each takes a single cycle.
    fn compress<S: Simd>(chain: &mut Chain, blocks: &[[u8; BLOCK]], counter: u64, is_last: bool) {
        choose! {
            Rows if S::HAS_VECTORS && !S::SLOW_CHAINS => rows::compress::<S>(chain, blocks, counter, is_last),
                tested: "x86_64 avx2", gain: "1.3 on Skylake-SP and 1.2 on Zen 3, modelled";
            Words => words::compress(chain, blocks, counter, is_last),
                tested: "x86_64 portable";
        }
    }
}
