//! The known answers that code must give before it is timed.

use aeadkit_benches::{Entry, Inputs};
use aeadkit_common::Backend;
use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

const ANSWERS: &str = include_str!("answers.txt");

/// Checks both directions of `entry` on `backend`.
pub fn check(entry: &Entry, backend: Backend) -> Result<()> {
    check_against(ANSWERS, entry, backend)
        .with_context(|| format!("{} ({}) fails its known answer", entry.name, entry.code(backend)))
}

fn check_against(answers: &str, entry: &Entry, backend: Backend) -> Result<()> {
    let line = answers.lines().find_map(|line| line.strip_prefix(entry.name)?.strip_prefix(' '));
    let fields: Vec<_> = line.context("none is built in")?.split(' ').collect();
    let compute = |[key, nonce, ad, message]: [Vec<u8>; 4]| {
        let output = entry.compute(&Inputs { key, nonce, ad, message }, backend);
        output.context("it refuses the input, or does not decrypt its own output")
    };
    let bytes = |field: &str| hex::decode(field.trim_start_matches('-'));
    let (output, expected) = match fields[..] {
        [seed, ad_len, len, digest] => {
            let mut stream = split_mix(seed.parse()?);
            let lengths = [entry.key_len, entry.nonce_len, ad_len.parse()?, len.parse()?];
            let output = compute(lengths.map(|len| stream.by_ref().take(len).collect()))?;
            (Sha256::digest(output)[..8].to_vec(), digest)
        }
        [key, nonce, ad, message, output] => {
            (compute([bytes(key)?, bytes(nonce)?, bytes(ad)?, bytes(message)?])?, output)
        }
        _ => bail!("the line has {} fields", fields.len()),
    };
    ensure!(output == bytes(expected)?, "it gives {}, not {expected}", hex::encode(&output));
    Ok(())
}

/// The bytes of SplitMix64.
fn split_mix(seed: u64) -> impl Iterator<Item = u8> {
    (1_u64..).flat_map(move |i| {
        let z = seed.wrapping_add(i.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z ^ z >> 31).to_le_bytes()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_passes_and_would_fail_another_answer() {
        let change_last_digit = |line: &str| match line.strip_suffix('0') {
            Some(start) => format!("{start}1\n"),
            None => format!("{}0\n", &line[..line.len().saturating_sub(1)]),
        };
        let wrong: String = ANSWERS.lines().map(change_last_digit).collect();
        for entry in aeadkit_benches::entries() {
            check(&entry, Backend::best()).unwrap();
            let error = check_against(&wrong, &entry, Backend::best()).unwrap_err();
            assert!(error.to_string().starts_with("it gives"), "{}: {error}", entry.name);
            assert!(check_against("", &entry, Backend::best()).is_err());
        }
    }
}
