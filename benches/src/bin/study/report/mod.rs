//! The results, and the formats that they are written in.

mod chart;
mod data;
pub mod defaults;
mod ranking;
mod tables;

pub use chart::svg;
pub use data::{csv, json};
pub use tables::{markdown, text};

use crate::plain::Plain;
use crate::sampling::Samples;
use aeadkit_benches::{Case, Kind};
use std::env::consts::ARCH;

pub struct Report {
    pub cpu: Plain,
    /// The core that the study stayed on, if it could.
    pub core: Option<usize>,
    pub clock: &'static str,
    pub clock_details: Plain,
    /// The back end that a user gets without asking for one.
    pub default_backend: String,
    /// The cycles for an AES round, at best.
    pub aes_round: Option<f64>,
    /// How many known answers were checked.
    pub checked: usize,
    pub rows: Vec<Row>,
}

/// Whose code a row is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Ours,
    Crate,
    Library,
}

/// One measurement.
pub struct Row {
    pub cipher: &'static str,
    /// How far it can be trusted, if it is an AEAD.
    pub standing: Option<String>,
    pub kind: Kind,
    pub origin: Origin,
    /// The back end, crate or library.
    pub code: Plain,
    /// Whether a cipher that has batches took the messages one call at a time instead.
    pub is_loop: bool,
    pub case: Case,
    /// The bytes in one call.
    pub bytes: usize,
    pub cycles: Samples,
    /// The time of its AES rounds at the CPU's best rate, as a share of its own.
    pub aes_share: Option<f64>,
    /// For our code, how many times faster it is than the fastest other code for the cipher.
    pub speedup: Option<f64>,
}

impl Row {
    /// In cycles per byte, or per call if there are no bytes.
    pub fn median(&self) -> f64 {
        self.cycles.median() / self.bytes.max(1) as f64
    }

    pub fn best(&self) -> f64 {
        self.cycles.best() / self.bytes.max(1) as f64
    }
}

impl Report {
    fn machine(&self) -> String {
        let core = self.core.map_or(String::new(), |core| format!(", core {core}"));
        format!("{} ({ARCH}{core})", self.cpu)
    }

    /// What a reader needs to know about the run.
    fn facts(&self) -> Vec<(&'static str, String)> {
        let limit = match self.aes_round {
            Some(cycles) => format!("{cycles:.3} cycles a round"),
            None => "no AES instructions are in use".into(),
        };
        vec![
            ("CPU", self.machine()),
            ("Cycles", self.clock_details.to_string()),
            ("AES limit", limit),
            ("Known answers", format!("all {} right", self.checked)),
        ]
    }
}

/// Three significant digits, or a whole number.
fn figure(value: f64) -> String {
    let decimals = [99.95, 9.995, 0.9995].into_iter().filter(|&bound| value < bound).count();
    format!("{value:.decimals$}")
}

fn length(len: usize) -> String {
    match len.trailing_zeros() {
        _ if len == 0 => "0 B".into(),
        20.. => format!("{} MiB", len >> 20),
        10.. => format!("{} KiB", len >> 10),
        _ => format!("{len} B"),
    }
}
