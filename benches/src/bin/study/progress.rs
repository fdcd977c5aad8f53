//! Says on standard error how far the study has come.

use std::io::{IsTerminal, Write, stderr};

/// Rewrites one line of a terminal, or adds a line to a log.
pub struct Progress {
    pub quiet: bool,
}

impl Progress {
    pub fn show(&self, index: usize, total: usize, name: &str) {
        let line = format!("[{}/{total}] {name}", index + 1);
        match (self.quiet, stderr().is_terminal()) {
            (true, _) => {}
            (false, true) => _ = write!(stderr(), "{line:50}\r"),
            (false, false) => _ = writeln!(stderr(), "{line}"),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if !self.quiet && stderr().is_terminal() {
            _ = write!(stderr(), "{:50}\r", "");
        }
    }
}
