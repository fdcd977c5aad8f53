//! Counts core cycles, with the hardware's counter if it may and by the time of day if not.

mod chain;
mod counter;

use anyhow::{Context, Result};
use clap::ValueEnum;
use counter::Counter;
use std::time::Instant;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Choice {
    /// The counter where it is permitted, else the measured clock
    Auto,
    /// The hardware cycle counter, through Linux's perf_event
    Counter,
    /// Time, divided by that of a chain of dependent instructions
    Measured,
}

pub enum Clock {
    Counter(Counter),
    /// With the reason why the counter is not in use.
    Measured(String),
}

impl Clock {
    pub fn new(choice: Choice, core: Option<usize>) -> Result<Self> {
        let counter = || Counter::cycles(core).map(Self::Counter);
        match choice {
            Choice::Auto => {
                Ok(counter().unwrap_or_else(|cause| Self::Measured(format!("{cause:#}"))))
            }
            Choice::Counter => counter().context("cannot use the cycle counter"),
            Choice::Measured => Ok(Self::Measured("as asked".into())),
        }
    }

    /// How the cycles are counted, in a few words.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Counter(_) => "hardware cycle counter",
            Self::Measured(_) if chain::KNOWN => "measured clock",
            Self::Measured(_) => "nanoseconds taken for cycles",
        }
    }

    /// The same with its details.
    pub fn describe(&self) -> String {
        match self {
            Self::Counter(_) => format!("{} (perf_event)", self.name()),
            Self::Measured(why) => {
                format!("{}, {:.2} GHz ({why})", self.name(), 1e-9 / chain::cycle_time())
            }
        }
    }

    /// The cycles that `work` takes.
    pub fn cycles(&self, work: impl FnOnce()) -> Result<f64> {
        match self {
            Self::Counter(counter) => {
                let start = counter.read()?;
                work();
                Ok((counter.read()? - start) as f64)
            }
            // The frequency changes, so it is measured again after every sample.
            Self::Measured(_) => Ok(seconds(work) / chain::cycle_time()),
        }
    }
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}
