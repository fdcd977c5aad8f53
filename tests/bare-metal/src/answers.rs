//! The known answers, under the names of their files.

use sha2::{Digest, Sha256};

/// The fields of one line.
pub type Row = &'static [&'static [u8]];

/// What `build.rs` keeps of one type's files.
pub struct Answers {
    /// The lines of a `.kat` or `.block` file.
    pub exact: &'static [Row],
    /// Lines of a `.sweep` file, laid out as in a `.kat` file but ending in a digest.
    pub hashed: &'static [Row],
}

/// One line of `key nonce ad message output`.
#[derive(Clone, Copy)]
pub struct Case {
    pub key: &'static [u8],
    pub nonce: &'static [u8],
    pub ad: &'static [u8],
    pub message: &'static [u8],
    pub expected: &'static [u8],
    pub hashed: bool,
}

impl Answers {
    /// The short cases, and then the long ones.
    pub fn cases(&self) -> impl Iterator<Item = Case> {
        let case = |row: Row, hashed| {
            let [key, nonce, ad, message, expected] = row.try_into().expect("five fields");
            Case { key, nonce, ad, message, expected, hashed }
        };
        let exact = self.exact.iter().map(move |row| case(row, false));
        exact.chain(self.hashed.iter().map(move |row| case(row, true)))
    }
}

impl Case {
    /// Panics unless `output` is the answer.
    #[track_caller]
    pub fn check(&self, output: &[u8]) {
        let seen = if self.hashed { &Sha256::digest(output)[..8] } else { output };
        let (ad, message) = (self.ad.len(), self.message.len());
        assert!(
            seen == self.expected,
            "wrong for {ad} bytes of associated data, {message} of message"
        );
    }
}

#[allow(non_upper_case_globals)]
pub mod files {
    use super::Answers;

    include!(concat!(env!("OUT_DIR"), "/answers.rs"));
}
