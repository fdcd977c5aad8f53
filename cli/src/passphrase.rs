//! Passphrases, from a file or from the terminal.

use crate::named_file::NamedFile;
use crate::secret_file;
use anyhow::{Context, Result, bail, ensure};
use std::io::ErrorKind;
use zeroize::Zeroizing;

pub type Passphrase = Zeroizing<String>;

/// The file's first line, without its line end.
pub fn read(file: &mut NamedFile) -> Result<Passphrase> {
    let bytes = secret_file::read(file, "passphrase")?;
    let mut text = secret_file::decode(&bytes)
        .with_context(|| format!("{} is not a passphrase file", file.name))?;
    if let Some(line_end) = text.find(['\r', '\n']) {
        text.truncate(line_end);
    }
    Ok(text)
}

pub fn ask() -> Result<Passphrase> {
    prompt("Passphrase: ")
}

/// Asks twice, because a typing error would lose the data.
pub fn ask_for_new() -> Result<Passphrase> {
    let passphrase = ask()?;
    ensure!(!passphrase.is_empty(), "the passphrase is empty");
    ensure!(passphrase == prompt("Passphrase again: ")?, "the two passphrases differ");
    Ok(passphrase)
}

/// Uses the terminal itself, so the standard streams are free for data.
fn prompt(text: &str) -> Result<Passphrase> {
    match rpassword::prompt_password(text) {
        Ok(passphrase) => Ok(Zeroizing::new(passphrase)),
        Err(error) if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::Interrupted) => {
            bail!("no passphrase was entered")
        }
        Err(_) => bail!("there is no terminal to ask for the passphrase; use --passphrase-file"),
    }
}
