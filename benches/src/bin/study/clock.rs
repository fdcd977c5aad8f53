//! Times work in core cycles, without needing a cycle counter.

use aeadkit_benches::Work;
use aeadkit_common::internal::Bits;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Short, so that most samples see no interrupt and no change of frequency.
const SAMPLE: Duration = Duration::from_micros(200);
/// Wide vectors can lower the frequency for most of a millisecond. This waits that out.
const WARM_UP: Duration = Duration::from_millis(1);

/// How the cycles are counted, for the report.
pub const METHOD: &str = "core cycles, from a clock measured after each sample";

/// The length of a cycle in seconds, from a chain of dependent instructions of known latency.
fn cycle_time() -> f64 {
    const STEPS: u32 = 500;
    // A multiplication takes 3 cycles on every x86-64 core. Elsewhere only an addition is certain.
    const MULTIPLY: bool = cfg!(target_arch = "x86_64");
    let (mut x, y) = black_box((3_u32, 5_u32));
    let mut chain = || {
        let start = Instant::now();
        for _ in 0..STEPS {
            aeadkit_common::each!(_ in 32 => x = if MULTIPLY { x.wrapping_mul(y) } else { x.wrapping_add(y) }.opaque());
        }
        black_box(x);
        start.elapsed()
    };
    chain().min(chain()).as_secs_f64() / f64::from(STEPS * 32 * if MULTIPLY { 3 } else { 1 })
}

/// The cycles that one call takes.
pub struct Timing {
    /// The fifth percentile. Noise only adds time, so on a shared machine this is the steadiest.
    pub best: f64,
    pub median: f64,
    /// The interquartile range, as a share of the median.
    pub spread: f64,
}

/// Times the works in turn, again and again, so that noise falls on all of them alike.
pub fn time(works: &mut [Work], rounds: u32) -> Vec<Timing> {
    let mut samples = vec![Vec::new(); works.len()];
    for _ in 0..rounds {
        for (work, samples) in works.iter_mut().zip(&mut samples) {
            let (start, mut calls) = (Instant::now(), 0_u32);
            while start.elapsed() < WARM_UP {
                work();
                calls += 1;
            }
            let calls = calls.div_ceil((WARM_UP.as_micros() / SAMPLE.as_micros()) as u32).max(1);
            for _ in 0..5 {
                let start = Instant::now();
                (0..calls).for_each(|_| work());
                samples.push(start.elapsed().as_secs_f64() / f64::from(calls) / cycle_time());
            }
        }
    }
    samples.into_iter().map(summarise).collect()
}

fn summarise(mut samples: Vec<f64>) -> Timing {
    samples.sort_by(f64::total_cmp);
    let quartile = |n: usize| samples[samples.len() * n / 4];
    let best = samples[samples.len() / 20];
    Timing { best, median: quartile(2), spread: (quartile(3) - quartile(1)) / quartile(2) }
}
