//! Deoxys-II over Deoxys-BC.

use super::DeoxysII;
use crate::alone::Alone;
use crate::bc::{Bc, LONGEST, Pooled, Queued, Schedule};
use crate::deoxys_ii::deoxys_ii;
use aeadkit_common::internal::mode::Direction::{Decrypt, Encrypt};
use aeadkit_common::internal::mode::{Direction, Job, Mode, Sealing, Tag};
use aeadkit_common::internal::simd::Vector;
use aeadkit_common::internal::{
    aes::{Aes, Blocks},
    batch::Pool,
    secret::Secret,
    target::COMPACT,
};
use aeadkit_common::{inlined, kernel};

kernel! {
    pub fn seal_ii<A: Aes>(job: &mut Job<'_, Schedule>) where (!A::SLOW_TERNARY) {
        deoxys_ii(&mut Alone::new(Bc::<A, Sealing>::new(job.key), job), Encrypt);
    }

    pub fn open_ii<A: Aes>(job: &mut Job<'_, Schedule>) where (!A::SLOW_TERNARY) {
        deoxys_ii(&mut Alone::new(Bc::<A>::new(job.key), job), Decrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    pub fn pool_ii<A: Aes>() -> Option<&'static Pool<Schedule>> where (!A::SLOW_TERNARY) {
        if const { A::BITSLICES } {
            Some(&const { Pool { fewest: Queued::<A>::FEWEST, longest: Queued::<A>::LONGEST, crypt: queued_ii::<A> } })
        } else if const { !A::HARDWARE || COMPACT } {
            None
        } else if const { Blocks::<A>::LANES * A::ROUND_REGISTERS <= 16 } {
            // The registers hold only 16 blocks, so a pool gains less.
            Some(&Pool { fewest: 4, longest: 256, crypt: pooled_ii::<A> })
        } else {
            Some(&const { Pool { fewest: if A::ROUND_REGISTERS > 16 { 3 } else { 4 }, longest: LONGEST, crypt: pooled_ii::<A> } })
        }
    }
}

fn queued_ii<A: Aes>(jobs: &mut [Job<'_, Schedule>], direction: Direction) {
    Queued::<A>::run(jobs, inlined!(|queue| deoxys_ii(queue, direction)));
}

/// Alone, its messages wait longer than those of Deoxys-I, so even three are worth a quad.
fn pooled_ii<A: Aes>(jobs: &mut [Job<'_, Schedule>], direction: Direction) {
    let run = |quads: &mut [[Job<'_, Schedule>; 4]]| {
        A::call(inlined!(move || Pooled::<A>::run(
            quads,
            inlined!(|pool| deoxys_ii(pool, direction))
        )));
    };
    let (quads, rest) = jobs.as_chunks_mut();
    if !quads.is_empty() {
        run(quads);
    }
    if let [a, b, c] = rest {
        let (a, mut unused) = (a.reborrow(), Secret::<Tag>::default());
        run(&mut [[a.empty(&mut unused), a, b.reborrow(), c.reborrow()]]);
    } else {
        rest.iter_mut().for_each(|job| DeoxysII::crypt(job, direction));
    }
}
