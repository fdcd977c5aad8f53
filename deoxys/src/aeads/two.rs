//! Deoxys-II over Deoxys-BC.

use super::DeoxysII;
use crate::alone::Alone;
use crate::bc::{Bc, LONGEST, Pooled, Queued, Schedule};
use crate::deoxys_ii::deoxys_ii;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::Vector;
use aeadkit_common::cpu::target::COMPACT;
use aeadkit_common::mode::Direction::{Decrypt, Encrypt};
use aeadkit_common::mode::{Direction, Grouping, Job, MAX_WIDTH, Mode, Sealing, Tag};
use aeadkit_common::secret::Secret;
use aeadkit_common::{inlined, kernel};

kernel! {
    pub fn seal_ii<A: Aes>(job: &mut Job<'_, Schedule>) {
        deoxys_ii(&mut Alone::new(Bc::<A, Sealing>::new(job.key), job), Encrypt);
    }

    pub fn open_ii<A: Aes>(job: &mut Job<'_, Schedule>) {
        deoxys_ii(&mut Alone::new(Bc::<A>::new(job.key), job), Decrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    pub fn pool_ii<A: Aes>() -> Option<&'static Grouping<Schedule>> {
        if const { A::BITSLICES } {
            Some(&const { Grouping::new(MAX_WIDTH, Queued::<A>::FEWEST, queued_ii::<A>).up_to(Queued::<A>::LONGEST) })
        } else if const { !A::HARDWARE || COMPACT } {
            None
        } else if const { Blocks::<A>::LANES * A::ROUND_REGISTERS <= 16 } {
            // The registers hold only 16 blocks, so a pool gains less.
            Some(&const { Grouping::new(MAX_WIDTH, 4, pooled_ii::<A>).up_to(256) })
        } else {
            Some(&const { Grouping::new(MAX_WIDTH, if A::ROUND_REGISTERS > 16 { 3 } else { 4 }, pooled_ii::<A>).up_to(LONGEST) })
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
