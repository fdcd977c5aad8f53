//! Says on standard error how far the study has come.

use std::io::{IsTerminal, Write, stderr};

/// Adds a line to a log for each round, or keeps rewriting one line of a terminal.
pub struct Progress {
    pub quiet: bool,
}

impl Progress {
    pub fn start_round(&self, round: u32, rounds: u32) {
        if !self.quiet && !stderr().is_terminal() {
            _ = writeln!(stderr(), "Round {round} of {rounds}");
        }
    }

    pub fn show(&self, round: u32, rounds: u32, name: &str) {
        self.rewrite(&format!("Round {round} of {rounds}: {name}"));
    }

    fn rewrite(&self, line: &str) {
        if !self.quiet && stderr().is_terminal() {
            _ = stderr().write_all(format!("{line:50}\r").as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.rewrite("");
    }
}
