//! A new file, private to the user, that gets its name only once it is whole.
//!
//! On Linux it has no name until then. Elsewhere it has a temporary one, and the module for each
//! system sees to it that an interrupted program leaves no plaintext under that name.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

use crate::named_file::{NamedFile, quoted};
use anyhow::{Context, Result};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

pub struct Draft {
    pub output: NamedFile,
    path: PathBuf,
    may_replace: bool,
    /// Its name until it is whole, on a system where it must have one.
    temporary: Option<TempPath>,
}

impl Draft {
    /// `name` is what messages call it.
    pub fn new(path: PathBuf, name: String, may_replace: bool) -> Result<Self> {
        #[cfg(target_os = "linux")]
        if let Ok(file) = linux::create_unnamed(folder(&path)) {
            let output = NamedFile { will_be_synced: true, ..NamedFile::new(file, name) };
            return Ok(Self { output, path, may_replace, temporary: None });
        }
        Self::with_temporary_name(path, name, may_replace)
    }

    fn with_temporary_name(path: PathBuf, name: String, may_replace: bool) -> Result<Self> {
        let folder = folder(&path);
        let file = system::create_temporary(folder);
        let file = file.with_context(|| format!("cannot write in {}", quoted(folder)))?;
        let (file, temporary) = file.into_parts();
        let output = NamedFile { will_be_synced: true, ..NamedFile::new(file, name) };
        Ok(Self { output, path, may_replace, temporary: Some(temporary) })
    }

    /// Unless it may replace a file, it spares even one that has appeared meanwhile.
    pub fn publish(mut self) -> Result<()> {
        // Otherwise a power cut could leave the name on a file that is only partly on the disk.
        self.output.sync()?;
        self.take_name().with_context(|| format!("cannot create {}", self.output.name))
    }

    fn take_name(&mut self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if self.temporary.is_none() {
            match linux::link(&self.output.file, &self.path) {
                // Only a rename replaces a file in one step, and it needs a name to start from.
                Err(error) if self.may_replace && error.kind() == io::ErrorKind::AlreadyExists => {
                    let link = |path: &Path| linux::link(&self.output.file, path);
                    let linked = tempfile::Builder::new().make_in(folder(&self.path), link)?;
                    unix::remove_on_signal(self.temporary.insert(linked.into_temp_path()))?;
                }
                outcome => return outcome,
            }
        }
        #[cfg(windows)]
        windows::keep(&self.output.file)?;
        let temporary = self.temporary.take().ok_or(io::ErrorKind::NotFound)?;
        let rename = if self.may_replace { TempPath::persist } else { TempPath::persist_noclobber };
        Ok(rename(temporary, &self.path)?)
    }
}

/// A draft lies beside its path, as a file cannot be linked into another file system.
fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests;
