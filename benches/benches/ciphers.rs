//! Criterion groups, one for each cipher and kind of call, with every back end and peer in it.
//!
//! All of them take hours, so without a filter there are only a few of each cipher, on the best
//! back end. A filter chooses among all: `cargo bench -- 'DeoxysII128/encrypt/.*/16384'`.

use aeadkit_benches::{Batch, Case, Direction, Entry, Kind, entries};
use aeadkit_calls::Measured;
use aeadkit_common::Backend;
use criterion::{BenchmarkId, Criterion, Throughput};
use std::time::Duration;

/// Whether the command line has a filter. Criterion keeps that to itself.
fn has_filter() -> bool {
    const TAKE_A_VALUE: [&str; 20] = [
        "-b",
        "-c",
        "-s",
        "--baseline",
        "--baseline-lenient",
        "--color",
        "--colour",
        "--confidence-level",
        "--format",
        "--load-baseline",
        "--measurement-time",
        "--noise-threshold",
        "--nresamples",
        "--output-format",
        "--plotting-backend",
        "--profile-time",
        "--sample-size",
        "--save-baseline",
        "--significance-level",
        "--warm-up-time",
    ];
    let words: Vec<_> =
        std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    words.windows(2).any(|pair| !pair[1].starts_with('-') && !TAKE_A_VALUE.contains(&&*pair[0]))
}

/// Whether a run without a filter has this benchmark.
fn is_in_overview(entry: &Entry, case: &Case, backend: Backend) -> bool {
    let is_distinct = entry.row.is_none_or(|row| row.measured == Measured::Counted);
    let is_chosen = match (case.batch, case.direction, case.len) {
        (Batch::One, Direction::Encrypt, 64 | 1536) => entry.kind != Kind::Mask,
        (Batch::One, _, 16384) | (Batch::Internet | Batch::Keys, Direction::Encrypt, _) => true,
        _ => false,
    };
    is_distinct && is_chosen && !case.key_setup && backend == Backend::best()
}

fn bench_group(
    criterion: &mut Criterion,
    rivals: &[&Entry],
    kind: &str,
    shape: Case,
    lengths: &[usize],
) {
    let mut group = criterion.benchmark_group(format!("{}/{kind}", rivals[0].name));
    for (entry, &len) in rivals.iter().flat_map(|entry| lengths.iter().map(move |len| (entry, len)))
    {
        let case = Case { len, ..shape };
        group.throughput(Throughput::Bytes(entry.bytes(&case) as u64));
        for backend in Backend::available().take(if entry.has_backends() { usize::MAX } else { 1 })
        {
            if !has_filter() && !is_in_overview(entry, &case, backend) {
                continue;
            }
            // Preparing a long message is slow, and a filter should not have to pay for it.
            if entry.prepare(&Case { len: len.min(4096), ..case }, backend).is_none() {
                continue;
            }
            let label = entry.code(backend);
            let mut work = None;
            group.bench_function(BenchmarkId::new(label, len), |bencher| {
                bencher.iter(
                    work.get_or_insert_with(|| {
                        entry.prepare(&case, backend).expect("accepted above")
                    }),
                );
            });
        }
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .sample_size(20)
        .nresamples(5000)
        .configure_from_args();
    let entries = entries();
    let mut names: Vec<_> = entries.iter().map(|entry| entry.name).collect();
    names.sort_unstable();
    names.dedup();
    for name in names {
        let rivals: Vec<_> = entries.iter().filter(|entry| entry.name == name).collect();
        for direction in [Direction::Encrypt, Direction::Decrypt] {
            let verb = direction.name();
            let plain = Case { direction, ..Case::plain(0) };
            let mut bench = |suffix: &str, shape, lengths: &[usize]| {
                bench_group(&mut criterion, &rivals, &format!("{verb}{suffix}"), shape, lengths);
            };
            bench("", plain, &[0, 16, 64, 256, 1536, 16 << 10, 1 << 20]);
            bench("-with-key-setup", Case { key_setup: true, ..plain }, &[0, 16, 64, 1536]);
            bench("-batch", Case { batch: Batch::Equal, ..plain }, &[64, 1536]);
            bench("-mixed-batch", Case { batch: Batch::Mixed, ..plain }, &[1536]);
            for case in Case::packets(direction) {
                bench(&format!("-{}-packets", case.batch.name()), case, &[case.len]);
            }
        }
    }
    criterion.final_summary();
    if !has_filter() {
        eprintln!(
            "That was a few lengths on the back end {}. A filter reaches every type, length and back end:\n\n    \
             cargo bench -- 'DeoxysII128/'\n    cargo bench -- --list .\n\n\
             `cargo study` ranks them in cycles per byte. docs/performance.md has more.",
            Backend::best()
        );
    }
}
