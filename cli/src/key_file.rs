//! Key files: 64 hex digits, or else the key's own 32 bytes, as `seal_file` wrote them.

use crate::named_file::NamedFile;
use crate::secret_file;
use aead::Generate;
use anyhow::{Context, Result, anyhow, ensure};
use zeroize::Zeroizing;

pub const KEY_LEN: usize = 32;
const DIGITS: usize = 2 * KEY_LEN;

pub type Key = Zeroizing<[u8; KEY_LEN]>;

pub fn generate() -> Result<Key> {
    Ok(Zeroizing::new(Generate::try_generate().context("the system has no randomness")?))
}

/// The contents of a new key file.
pub fn encode(key: &Key) -> Zeroizing<[u8; DIGITS + 1]> {
    let mut line = Zeroizing::new([b'\n'; DIGITS + 1]);
    base16ct::lower::encode(&**key, &mut *line).expect("the line has two digits for each byte");
    line
}

pub struct KeyFile {
    pub key: Key,
    name: String,
    is_raw: bool,
}

impl KeyFile {
    pub fn read(file: &mut NamedFile) -> Result<Self> {
        let (bytes, name) = (secret_file::read(file, "key")?, file.name.clone());
        let (mut key, is_raw) = (Key::default(), bytes.len() == KEY_LEN);
        if is_raw {
            key.copy_from_slice(&bytes);
        } else {
            parse_hex(&bytes, &mut key).with_context(|| format!("{name} is not a key file"))?;
        }
        Ok(Self { key, name, is_raw })
    }

    /// Refuses a key that a person has made up, since keys are not stretched as passphrases are.
    /// Fewer than one in a million random keys look like that.
    pub fn ensure_random(&self) -> Result<()> {
        let (name, key) = (&self.name, &self.key[..]);
        let advice = "create a key with `aeadkit keygen`, or use a passphrase";

        let count = |wanted: &dyn Fn(&u8) -> bool| key.iter().filter(|byte| wanted(byte)).count();
        let repeats = key.iter().map(|value| count(&|byte| byte == value)).max().unwrap_or(0);
        ensure!(
            repeats < 8,
            "{name} is not a random key: one byte comes {repeats} times; {advice}"
        );

        // The margin is for accented letters in a code page of one byte.
        let printable = count(&|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
        let is_text = self.is_raw && (printable >= 27 || str::from_utf8(key).is_ok());
        ensure!(!is_text, "{name} is not a random key: it is {KEY_LEN} bytes of text; {advice}");
        Ok(())
    }
}

/// Its errors never quote the file, which may hold some other secret.
fn parse_hex(bytes: &[u8], key: &mut Key) -> Result<()> {
    ensure!(!bytes.starts_with(crate::format::MAGIC), "it is a sealed file");
    let text = secret_file::decode(bytes)?;
    let digits = text.trim();
    let len = digits.chars().count();
    ensure!(len == DIGITS, "it has {len} characters, and a key is {DIGITS} hex digits");
    let outcome = base16ct::mixed::decode(digits, &mut **key);
    outcome.map(drop).map_err(|_| anyhow!("it has a character that is not a hex digit"))
}
