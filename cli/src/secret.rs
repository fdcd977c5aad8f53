//! From the user's key file or passphrase to the root key of one sealed file.

use crate::arguments::SecretOptions;
use crate::format::{KeySource, Stretching};
use crate::key_file::{Key, KeyFile};
use crate::named_file::{NamedFile, is_standard};
use crate::passphrase;
use anyhow::{Result, bail, ensure};

/// The secret that the command line names. Its file is open, but has not been read.
pub enum Secret {
    KeyFile(NamedFile),
    PassphraseFile(NamedFile),
    Prompt,
}

impl Secret {
    pub fn locate(options: &SecretOptions, input: &NamedFile) -> Result<Self> {
        let open = |path| {
            let file = NamedFile::open(path)?;
            // Reading the secret would use up the input, and leave an empty one to seal.
            let is_shared = (is_standard(path) && file.name == input.name)
                || (!file.is_storage() && file.is_same_as(&input.file));
            ensure!(!is_shared, "{} cannot be both the secret and the input", input.name);
            Ok(file)
        };
        Ok(match (&options.key, &options.passphrase_file) {
            (Some(path), _) => Self::KeyFile(open(path)?),
            (_, Some(path)) => Self::PassphraseFile(open(path)?),
            (None, None) => Self::Prompt,
        })
    }

    /// Its file, and what a message calls that.
    pub fn file(&self) -> Option<(&'static str, &NamedFile)> {
        match self {
            Self::KeyFile(file) => Some(("the key file", file)),
            Self::PassphraseFile(file) => Some(("the passphrase file", file)),
            Self::Prompt => None,
        }
    }

    /// The root key of a new file, and what its header has to record about it.
    pub fn new_root(self) -> Result<(Key, KeySource)> {
        let passphrase = match self {
            Self::KeyFile(mut file) => {
                let key_file = KeyFile::read(&mut file)?;
                key_file.ensure_random()?;
                return Ok((key_file.key, KeySource::KeyFile));
            }
            Self::PassphraseFile(mut file) => {
                let passphrase = passphrase::read(&mut file)?;
                let name = file.name;
                ensure!(
                    !passphrase.is_empty(),
                    "the passphrase, the first line of {name}, is empty"
                );
                passphrase
            }
            Self::Prompt => passphrase::ask_for_new()?,
        };
        let stretching = Stretching::with_random_salt()?;
        Ok((stretching.root(&passphrase)?, KeySource::Passphrase(stretching)))
    }

    /// The root key of the file whose header records `source`.
    pub fn existing_root(self, source: &KeySource) -> Result<Key> {
        match (self, source) {
            (Self::KeyFile(mut file), KeySource::KeyFile) => Ok(KeyFile::read(&mut file)?.key),
            (Self::PassphraseFile(mut file), KeySource::Passphrase(stretching)) => {
                stretching.root(&passphrase::read(&mut file)?)
            }
            (Self::Prompt, KeySource::Passphrase(stretching)) => {
                stretching.root(&passphrase::ask()?)
            }
            (Self::KeyFile(_), KeySource::Passphrase(_)) => {
                bail!(
                    "it was sealed with a passphrase, not a key file; use -p or --passphrase-file"
                )
            }
            (_, KeySource::KeyFile) => {
                bail!("it was sealed with a key file, not a passphrase; name that with -k")
            }
        }
    }
}
