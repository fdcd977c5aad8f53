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

/// The cycles that one call took, time after time.
#[derive(Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn take_turn(&mut self, clock: &Clock, work: &mut Work) -> Result<()> {
        let calls = warm_up(work).div_ceil(SAMPLES_A_TURN);
        for _ in 0..SAMPLES_A_TURN {
            self.0.push(clock.cycles(|| (0..calls).for_each(|_| work()))? / f64::from(calls));
        }
        self.0.sort_by(f64::total_cmp);
        Ok(())
    }

    /// The fifth percentile. Noise only adds time, so on a shared machine this is the steadiest.
    pub fn best(&self) -> f64 {
        self.percentile(5)
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    /// The interquartile range, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.percentile(75) - self.percentile(25)) / self.median()
    }

    pub fn percentile(&self, n: usize) -> f64 {
        self.0[self.0.len() * n / 100]
    }

    pub fn turns(&self) -> u32 {
        self.0.len() as u32 / SAMPLES_A_TURN
    }

    /// Made-up samples, with one figure for all those of a turn.
    #[cfg(test)]
    pub fn of_turns(cycles: &[f64]) -> Self {
        let mut samples = cycles.repeat(SAMPLES_A_TURN as usize);
        samples.sort_by(f64::total_cmp);
        Self(samples)
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_moves_nothing() {
        let samples = Samples((0..99).map(f64::from).chain([1e9]).collect());
        assert_eq!([samples.best(), samples.median(), samples.spread()], [5.0, 50.0, 1.0]);
    }
}
