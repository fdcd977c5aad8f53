//! Repeats work until its time is known.

use crate::clock::Clock;
use aeadkit_benches::Work;
use anyhow::Result;
use std::time::{Duration, Instant};

/// Wide vectors can lower the frequency for most of a millisecond. This waits that out.
const WARM_UP: Duration = Duration::from_millis(1);
/// A turn's samples share as many calls as the warm-up made. They are short, so that most of them
/// see no interrupt and no change of frequency.
const SAMPLES_A_TURN: u32 = 5;

/// How long to go on.
#[derive(Clone, Copy)]
pub struct Effort {
    pub rounds: u32,
    /// No further round starts after this long.
    pub patience: Duration,
}

/// The cycles that one call takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The fifth percentile. Noise only adds time, so on a shared machine this is the steadiest.
    pub best: f64,
    pub median: f64,
    /// The interquartile range, as a share of the median.
    pub spread: f64,
}

/// Times the works in turn, again and again, so that noise falls on all of them alike.
pub fn time(clock: &Clock, works: &mut [Work], effort: Effort) -> Result<Vec<Timing>> {
    let (start, mut samples) = (Instant::now(), vec![Vec::new(); works.len()]);
    for _ in 0..effort.rounds {
        for (work, samples) in works.iter_mut().zip(&mut samples) {
            let calls = warm_up(work).div_ceil(SAMPLES_A_TURN);
            for _ in 0..SAMPLES_A_TURN {
                samples.push(clock.cycles(|| (0..calls).for_each(|_| work()))? / f64::from(calls));
            }
        }
        if start.elapsed() > effort.patience {
            break;
        }
    }
    Ok(samples.into_iter().map(summarise).collect())
}

/// Returns the number of calls. They come in growing runs, as reading the time can cost more than one.
fn warm_up(work: &mut Work) -> u32 {
    let (start, mut calls) = (Instant::now(), 0);
    while calls == 0 || start.elapsed() < WARM_UP {
        let run = 1 + calls / 8;
        (0..run).for_each(|_| work());
        calls += run;
    }
    calls
}

fn summarise(mut samples: Vec<f64>) -> Timing {
    samples.sort_by(f64::total_cmp);
    let percentile = |n: usize| samples[samples.len() * n / 100];
    let median = percentile(50);
    Timing { best: percentile(5), median, spread: (percentile(75) - percentile(25)) / median }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_moves_nothing() {
        let samples = [1e9].into_iter().chain((0..99).rev().map(f64::from)).collect();
        assert_eq!(summarise(samples), Timing { best: 5.0, median: 50.0, spread: 1.0 });
    }
}
