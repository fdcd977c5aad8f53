//! Criterion groups, one for each cipher and kind of call, with every back end and peer in it.
//!
//! All of them take hours. Pass a filter: `cargo bench -- 'DeoxysII128/encrypt/.*/16384'`.

use aeadkit_benches::{Batch, Case, Direction, Entry, entries};
use aeadkit_common::Backend;
use criterion::{BenchmarkId, Criterion, Throughput};
use std::time::Duration;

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
        }
    }
    criterion.final_summary();
}
