//! Text from outside, made fit to show.

use std::fmt;

/// One line with nothing in it that a terminal or a viewer would act on. Each format still quotes
/// its own syntax.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plain(String);

impl Plain {
    /// Spells out control characters, changes of direction and all else that does not print.
    pub fn new(text: &str) -> Self {
        let mut plain = String::new();
        for c in text.chars() {
            match c {
                ' '..='~' => plain.push(c),
                _ => plain.extend(c.escape_debug()),
            }
        }
        Self(plain)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
