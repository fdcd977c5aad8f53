//! The module that `tools/measurement/wasm-speed` times. Each export does its work `times` times.

use aeadkit_ascon::{AeadBatch, AsconAead128, Message};
use aeadkit_deoxys::{AeadInOut, DeoxysII128, KeyInit};
use std::hint::black_box;

fn one_at_a_time<A: AeadInOut + KeyInit>(count: usize, len: usize, times: usize) {
    let (cipher, mut texts) = (A::new(&Default::default()), vec![1; count * len]);
    for _ in 0..times {
        for text in black_box(&mut texts).chunks_mut(len) {
            let tag = cipher.encrypt_inout_detached(&Default::default(), &[], text.into());
            black_box(tag.expect("a short message"));
        }
    }
}

fn in_a_batch<A: AeadBatch + KeyInit>(count: usize, len: usize, times: usize) {
    let (cipher, mut texts) = (A::new(&Default::default()), vec![1; count * len]);
    let messages =
        texts.chunks_mut(len).map(|text| Message::<A>::new(Default::default(), &[], text));
    let mut batch = Vec::from_iter(messages);
    for _ in 0..times {
        cipher.encrypt_batch(black_box(&mut batch)).expect("short messages");
    }
}

macro_rules! exports {
    ($($name:ident: $work:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(count: usize, len: usize, times: usize) {
            $work(count, len, times);
        }
    )*};
}

exports! {
    deoxys_ii: one_at_a_time::<DeoxysII128>;
    deoxys_ii_batch: in_a_batch::<DeoxysII128>;
    ascon: one_at_a_time::<AsconAead128>;
    ascon_batch: in_a_batch::<AsconAead128>;
}
