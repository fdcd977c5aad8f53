//! A new file, private to the user, that gets its name only once it is whole.

use crate::stream::Stream;
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io;
use std::path::Path;
use tempfile::{NamedTempFile, TempPath};

pub struct Draft<'a> {
    pub stream: Stream,
    path: &'a Path,
    /// Its name until then, on a system where it must have one.
    hidden: Option<TempPath>,
}

impl<'a> Draft<'a> {
    /// On Linux it has no name at all, so that even `SIGKILL` leaves nothing.
    pub fn new(path: &'a Path) -> Result<Self> {
        ensure!(path.symlink_metadata().is_err(), "{path:?} exists already");
        match unnamed::create(folder(path)) {
            Ok(file) => {
                Ok(Self { stream: Stream::new(file, format!("{path:?}")), path, hidden: None })
            }
            Err(_) => Self::hidden(path),
        }
    }

    /// A draft with a hidden name, which an error or a signal removes.
    pub fn hidden(path: &'a Path) -> Result<Self> {
        let folder = folder(path);
        let file =
            NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {folder:?}"));
        let (file, hidden) = file?.into_parts();
        #[cfg(unix)]
        crate::signals::remove_on_signal(&hidden)?;
        Ok(Self { stream: Stream::new(file, format!("{path:?}")), path, hidden: Some(hidden) })
    }

    /// Never replaces a file, even one that has appeared meanwhile.
    pub fn publish(self) -> Result<()> {
        self.stream.sync()?;
        let outcome = match self.hidden {
            Some(hidden) => hidden.persist_noclobber(self.path).map_err(|failure| failure.error),
            None => unnamed::link(&self.stream.file, self.path),
        };
        outcome.with_context(|| format!("cannot create {:?}", self.path))
    }
}

/// A draft lies beside its path, as a file cannot be linked into another file system.
fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use super::{File, Path, io};
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::os::fd::AsRawFd;

    /// The only way to refer to such a file that needs no privilege.
    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    /// Fails on some file systems, such as FAT and NFS, and without `/proc`.
    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::RUSR | Mode::WUSR)?);
        std::fs::metadata(handle(&file)).map(|_| file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
