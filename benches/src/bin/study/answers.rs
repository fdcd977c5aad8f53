//! The known answers that code must give before it is timed.

use aeadkit_benches::{Entry, Inputs};
use aeadkit_calls::SplitMix;
use aeadkit_common::Backend;
use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

const ANSWERS: &str = include_str!("answers.txt");

/// Checks both directions of `entry` on `backend`.
pub fn check(entry: &Entry, backend: Backend) -> Result<()> {
    Answer::of(entry)
        .and_then(|answer| answer.check(entry, backend))
        .with_context(|| format!("{} ({}) fails its known answer", entry.name, entry.code(backend)))
}

struct Answer {
    inputs: Inputs,
    expected: Vec<u8>,
    /// Whether `expected` is the first 8 bytes of the output's SHA-256.
    is_hashed: bool,
}

impl Answer {
    fn new([key, nonce, ad, message]: [Vec<u8>; 4], expected: Vec<u8>, is_hashed: bool) -> Self {
        Self { inputs: Inputs { key, nonce, ad, message }, expected, is_hashed }
    }

    fn of(entry: &Entry) -> Result<Self> {
        if let Some(case) = entry.known_answer() {
            let inputs = [case.key, case.nonce, case.ad, case.message].map(Vec::from);
            return Ok(Self::new(inputs, case.expected.into(), case.is_hashed));
        }
        let line =
            ANSWERS.lines().find_map(|line| line.strip_prefix(entry.name)?.strip_prefix(' '));
        let fields: Vec<_> = line.context("none is built in")?.split(' ').collect();
        let bytes = |field: &str| hex::decode(field.trim_start_matches('-'));
        Ok(match fields[..] {
            [seed, ad_len, len, digest] => {
                let mut generator = SplitMix::new(seed.parse()?);
                let lengths = [entry.key_len, entry.nonce_len, ad_len.parse()?, len.parse()?];
                let mut inputs = lengths.map(|len| vec![0; len]);
                inputs.iter_mut().for_each(|input| generator.fill(input));
                Self::new(inputs, bytes(digest)?, true)
            }
            [key, nonce, ad, message, output] => {
                let inputs = [bytes(key)?, bytes(nonce)?, bytes(ad)?, bytes(message)?];
                Self::new(inputs, bytes(output)?, false)
            }
            _ => bail!("the line has {} fields", fields.len()),
        })
    }

    fn check(&self, entry: &Entry, backend: Backend) -> Result<()> {
        let output = entry.compute(&self.inputs, backend);
        let output = output.context("it refuses the input, or does not decrypt its own output")?;
        let seen = if self.is_hashed { Sha256::digest(output)[..8].to_vec() } else { output };
        let [seen, expected] = [&seen, &self.expected].map(hex::encode);
        ensure!(seen == expected, "it gives {seen}, not {expected}");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_passes_and_would_fail_another_answer() {
        for mut entry in aeadkit_benches::entries() {
            check(&entry, Backend::best()).unwrap();
            let mut wrong = Answer::of(&entry).unwrap();
            *wrong.expected.last_mut().unwrap() ^= 1;
            let error = wrong.check(&entry, Backend::best()).unwrap_err();
            assert!(error.to_string().starts_with("it gives"), "{}: {error}", entry.name);
            (entry.name, entry.row) = ("Unknown", None);
            assert!(check(&entry, Backend::best()).is_err());
        }
    }
}
