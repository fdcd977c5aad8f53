//! The phases of Deoxys-II on four messages at once, each of which may have its own key.
//!
//! Where a function has a parameter `N`, the four texts have `N / 4` vectors each, of which the last may be short.

use super::packet::{Packet, ends};
use super::steps::numbered;
use crate::mode::deoxys_ii::keystream_call;
use crate::mode::prefix::ASSOCIATED_DATA;
use crate::mode::{Call, last_block};
use crate::primitive::bc::Schedule;
use crate::primitive::bc::four_strings::{Tweaks, encrypt_four_strings};
use crate::primitive::bc::instructions::encrypt_unrelated;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::{Bits, Vector};
use aeadkit_common::mode::{Job, Part};
use aeadkit_common::{array, each, inlined};
use core::ptr;

pub type Four<'a> = [Job<'a, Schedule>; 4];

/// Sets each job's tag to its Auth.
#[inline(always)]
pub fn hash<A: Aes, const N: usize>(jobs: &mut Four<'_>, text: Part) {
    let keys = array!(i => jobs[i].key);
    let texts = jobs.each_mut().map(inlined!(|job: &mut Job<'_, _>| job.reborrow().string(text)));
    let mut auths = fold_each(hash_texts::<A, N>(keys, texts));

    let headers = array!(i => if jobs[i].ad.len() < 16 { last_block(ASSOCIATED_DATA, 0, jobs[i].ad) } else { None });
    if let [Some(a), Some(b), Some(c), Some(d)] = headers {
        let hashes = encrypt_each::<A>(jobs, [a, b, c, d]);
        auths = array!(i => auths[i] ^ hashes[i]);
        return each!(i in 4 => auths[i].store(jobs[i].tag));
    }
    each!(i in 4 => auths[i].store(jobs[i].tag));
    for job in jobs.iter_mut().filter(|job| !job.ad.is_empty()) {
        (Packet::<A>::new(job.key).hash_header(job.ad) ^ Vector::load(job.tag)).store(job.tag);
    }
}

/// The hash of each text, spread over the lanes of a vector.
#[inline(always)]
fn hash_texts<A: Aes, const N: usize>(keys: [&Schedule; 4], texts: [&[u8]; 4]) -> [Blocks<A>; 4] {
    let (bytes, per_text) = (Blocks::<A>::BYTES, N / 4);
    let (last, mut all_lengths) = (per_text - 1, 0);
    each!(i in 4 => all_lengths |= texts[i].len());
    let (outputs, of_last): ([Blocks<A>; N], [Blocks<A>; 4]);
    if all_lengths.is_multiple_of(bytes) {
        let blocks = array!(n => Vector::load(&texts[n / per_text][n % per_text * bytes..]));
        outputs = encrypt_four_strings::<A::Many, N>(keys, Tweaks::Numbers, blocks);
        of_last = array!(i => outputs[i * per_text + last]);
    } else {
        let ends: [(Call<Blocks<A>>, Blocks<A>); 4] = array!(i => {
            // The remainder tells LLVM the range of the length, which spares several comparisons.
            let rest = &texts[i][last * bytes..][..texts[i].len().wrapping_sub(1) % bytes + 1];
            let (call, kept) = ends::<Blocks<A>>(rest, (last * Blocks::<A>::LANES) as u64, &[]);
            // Without the barrier, LLVM finds the mask only after the rounds, which then wait for it.
            (call, kept.pin())
        });
        let blocks = array!(n => {
            if n % per_text == last { ends[n / per_text].0.block } else { Vector::load(texts[n / per_text]) }
        });
        let tweaks = Tweaks::NumbersThen(array!(i => ends[i].0.tweak));
        outputs = encrypt_four_strings::<A::Many, N>(keys, tweaks, blocks);
        of_last = array!(i => outputs[i * per_text + last] & ends[i].1);
    }
    if const { N == 4 } { of_last } else { array!(i => outputs[2 * i] ^ of_last[i]) }
}

/// The XOR of the lanes of each vector. Transposing them first takes fewer shuffles than folding each alone.
#[inline(always)]
fn fold_each<V: Vector>(mut vectors: [V; 4]) -> [V::Lane; 4] {
    each!(i in 4 => if i.is_multiple_of(V::LANES) {
        V::transpose_lanes(&mut vectors[i..]);
    } else {
        let first = i - i % V::LANES;
        vectors[first] = vectors[first] ^ vectors[i];
    });
    array!(i => vectors[i - i % V::LANES].lane(i % V::LANES))
}

/// XORs each job's keystream into its text.
#[inline(always)]
pub fn xor_keystream<A: Aes, const N: usize>(jobs: &mut Four<'_>) {
    let calls: [Call<A::V128>; 4] = array!(i => keystream_call(&jobs[i]));
    let keystream = encrypt_four_strings::<A::Many, N>(
        array!(i => jobs[i].key),
        Tweaks::Consecutive(array!(i => numbered(calls[i].tweak, 0))),
        array!(n => Vector::splat(calls[n / (N / 4)].block)),
    );
    each!(i in 4 => {
        let mut io = jobs[i].io.reborrow();
        if const { N == 8 } {
            io.take(Blocks::<A>::BYTES).xor([keystream[2 * i]]);
        }
        io.xor([keystream[(i + 1) * (N / 4) - 1]]);
    });
}

/// Makes one call under each job's key, with a lane for each.
#[inline(always)]
pub fn encrypt_each<A: Aes>(jobs: &Four<'_>, calls: [Call<A::V128>; 4]) -> [A::V128; 4] {
    if const { Blocks::<A>::LANES == 1 } {
        encrypt_in_vectors::<A, 4>(jobs, calls)
    } else if const { Blocks::<A>::LANES == 2 } {
        encrypt_in_vectors::<A, 2>(jobs, calls)
    } else {
        encrypt_in_vectors::<A, 1>(jobs, calls)
    }
}

/// [`encrypt_each`], where four blocks fill this many `VECTORS`.
#[inline(always)]
fn encrypt_in_vectors<A: Aes, const VECTORS: usize>(
    jobs: &Four<'_>,
    calls: [Call<A::V128>; 4],
) -> [A::V128; 4] {
    let lanes = 4 / VECTORS;
    let tweaks = array!(n => Vector::from_lanes(inlined!(|lane| calls[n * lanes + lane].tweak)));
    let blocks = array!(n => Vector::from_lanes(inlined!(|lane| calls[n * lanes + lane].block)));
    let keys: [&Schedule; 4] = array!(i => jobs[i].key.afresh());
    // One key is cheaper to spread over the lanes than several.
    let outputs = if jobs.iter().all(|job| ptr::eq(job.key, jobs[0].key)) {
        encrypt_unrelated::<A::Many, VECTORS>(
            keys[0].rounds(),
            inlined!(|_, round| Vector::splat_block(keys[0].key(round))),
            tweaks,
            blocks,
        )
    } else {
        encrypt_unrelated::<A::Many, VECTORS>(
            keys[0].rounds(),
            inlined!(|n: usize, round| {
                Vector::from_lanes(inlined!(|lane: usize| Vector::load(
                    keys[n * lanes + lane].key(round)
                )))
            }),
            tweaks,
            blocks,
        )
    };
    array!(i => outputs[i / lanes].lane(i % lanes))
}
