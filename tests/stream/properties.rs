//! The fuzz target's properties, on seeded cases.

use crate::support::{opening, reading, sealing};
use aeadkit_suite::random::for_all;
use arbitrary::{Arbitrary, Unstructured};
use proptest::{collection::vec, prelude::any};
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, catch_unwind};

fn for_any<C: for<'a> Arbitrary<'a> + Debug + RefUnwindSafe + 'static>(
    cases: usize,
    check: fn(&C),
) {
    crate::without_hanging(move || {
        for_all(cases, vec(any::<u8>(), 1000), |bytes| {
            let case: C = Unstructured::new(&bytes).arbitrary().unwrap();
            assert!(catch_unwind(|| check(&case)).is_ok(), "{case:?}");
        });
    });
}

#[test]
fn every_way_to_seal_gives_the_same_bytes() {
    for_any(200, sealing::Case::check);
}

#[test]
fn any_reads_and_seeks_in_any_stream_have_the_right_outcome() {
    for_any(800, reading::Case::check);
}

#[test]
fn every_other_way_to_open_refuses_the_same_damage() {
    for_any(1000, opening::Case::check);
}
