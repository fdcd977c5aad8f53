//! Where a command's bytes go, and what they must never overwrite.

use crate::arguments::Destination;
use crate::draft::Draft;
use crate::named_file::{NamedFile, is_standard, quoted};
use anyhow::{Context, Result, bail, ensure};
use std::fs::File;
use std::io::IsTerminal;

pub enum Output {
    /// Standard output, a pipe or a device, from which nothing can be taken back.
    Direct(NamedFile),
    /// A file that appears only once it is whole.
    Draft(Draft),
}

impl Output {
    /// `sources` are the files that the command reads, each with its role. None may be the output.
    pub fn create(destination: &Destination, sources: &[(&str, &NamedFile)]) -> Result<Self> {
        let (path, name) = (&destination.output, quoted(&destination.output));
        let standard_output = NamedFile::standard_output()?;
        if is_standard(path) {
            refuse_overlap(&standard_output.file, sources)?;
            return Ok(Self::Direct(standard_output));
        }
        ensure!(!path.is_dir(), "{name} is a directory");
        let may_replace = || {
            ensure!(destination.force, "{name} exists already; --force replaces it");
            Ok(())
        };

        // This neither creates nor truncates anything.
        match File::options().write(true).open(path).map(|file| NamedFile::new(file, &name)) {
            Ok(existing) => {
                refuse_overlap(&existing.file, sources)?;
                if !existing.is_storage() {
                    return Ok(Self::Direct(existing));
                }
                // The path is /dev/stdout or the like, and the shell has redirected that to a file.
                if standard_output.is_same_as(&existing.file) {
                    return Ok(Self::Direct(standard_output));
                }
                if existing.size().is_none() {
                    return may_replace().map(|()| Self::Direct(existing));
                }
            }
            Err(error) if path.exists() => {
                return Err(error).with_context(|| format!("cannot write to {name}"));
            }
            Err(_) => {}
        }
        if path.symlink_metadata().is_ok() {
            may_replace()?;
        }
        // A symbolic link stays, and the file that it points to is replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.clone());
        Ok(Self::Draft(Draft::new(target, name, destination.force)?))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Direct(output) if output.file.is_terminal())
    }

    /// Runs `write`, and lets a new file appear only if that succeeds.
    pub fn write_with<T>(self, write: impl FnOnce(&mut NamedFile) -> Result<T>) -> Result<T> {
        match self {
            Self::Direct(mut output) => write(&mut output).map_err(|error| match output.written {
                0 => error,
                _ => error.context("the output is incomplete"),
            }),
            Self::Draft(mut draft) => {
                let outcome = write(&mut draft.output)?;
                draft.publish().map(|()| outcome)
            }
        }
    }
}

/// Appending to the input would fill the disk, and replacing the key would lose the data. A
/// terminal or a socket may well be both read and written.
fn refuse_overlap(output: &File, sources: &[(&str, &NamedFile)]) -> Result<()> {
    match sources.iter().find(|(_, source)| source.is_storage() && source.is_same_as(output)) {
        Some((role, source)) => bail!("{role} and the output are the same file, {}", source.name),
        None => Ok(()),
    }
}
