//! Files and standard streams, whose errors say which of them failed.

use anyhow::{Context, Result};
use same_file::Handle;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
#[cfg(windows)]
use std::os::windows::io::AsHandle;
#[cfg(unix)]
use std::os::{fd::AsFd as AsHandle, unix::fs::FileTypeExt, unix::fs::PermissionsExt};
use std::path::Path;

const WRITEBACK_INTERVAL: u64 = 8 << 20;

/// A file with its name for messages. It has no buffer, so it keeps no copy of a key or a plaintext.
pub struct NamedFile {
    pub file: File,
    pub name: String,
    /// How many bytes have been written to it.
    pub written: u64,
    /// Whether it will be synced at the end, so that the disk may as well start early.
    pub will_be_synced: bool,
}

impl NamedFile {
    pub fn new(file: File, name: impl Into<String>) -> Self {
        Self { file, name: name.into(), written: 0, will_be_synced: false }
    }

    /// Opens `path` for reading, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if is_standard(path) {
            return Self::standard(io::stdin(), "standard input");
        }
        let file = File::open(path).with_context(|| format!("cannot read {}", quoted(path)))?;
        Ok(Self::new(file, quoted(path)))
    }

    pub fn standard_output() -> Result<Self> {
        Self::standard(io::stdout(), "standard output")
    }

    /// Duplicates a standard stream, to bypass the standard library's buffer.
    fn standard(stream: impl AsHandle, name: &str) -> Result<Self> {
        #[cfg(unix)]
        let handle = stream.as_fd();
        #[cfg(windows)]
        let handle = stream.as_handle();
        let owned = handle.try_clone_to_owned().with_context(|| format!("cannot use {name}"))?;
        Ok(Self::new(owned.into(), name))
    }

    /// A file that the system removes however the program ends.
    pub fn temporary() -> Result<Self> {
        let name = format!("a temporary file in {}", quoted(&std::env::temp_dir()));
        Ok(Self::new(tempfile::tempfile().with_context(|| format!("cannot create {name}"))?, name))
    }

    pub fn rewound(&mut self) -> Result<&mut Self> {
        self.rewind()?;
        Ok(self)
    }

    /// Whether it keeps its bytes, as a regular file or a disk does, and a pipe or a terminal does not.
    pub fn is_storage(&self) -> bool {
        #[cfg(unix)]
        return (self.file.metadata())
            .is_ok_and(|file| file.is_file() || file.file_type().is_block_device());
        #[cfg(windows)]
        return winapi_util::file::typ(&self.file).is_ok_and(|kind| kind.is_disk());
    }

    /// The size of a regular file.
    pub fn size(&self) -> Option<u64> {
        let metadata = self.file.metadata().ok()?;
        (self.is_storage() && metadata.is_file()).then_some(metadata.len())
    }

    /// Whether both are one file, under whatever names or links they were opened.
    pub fn is_same_as(&self, other: &File) -> bool {
        let identity = |file: &File| file.try_clone().and_then(Handle::from_file);
        matches!((identity(&self.file), identity(other)), (Ok(this), Ok(other)) if this == other)
    }

    /// Under the usual umask, a file that a shell's `>` has just created is readable by everyone.
    /// Failure is ignored, because some file systems have no permissions.
    pub fn make_private_if_empty(&self) {
        #[cfg(unix)]
        if self.size() == Some(0) {
            _ = self.file.set_permissions(PermissionsExt::from_mode(0o600));
        }
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_all().map_err(|error| self.blame("write to", error))
    }

    fn blame(&self, verb: &str, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", self.name))
    }
}

impl Read for NamedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).map_err(|error| self.blame("read", error))
    }
}

impl Seek for NamedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        // On Windows, a seek in a pipe reports success and does nothing.
        let outcome = if self.is_storage() {
            self.file.seek(to)
        } else {
            Err(io::ErrorKind::NotSeekable.into())
        };
        outcome.map_err(|error| self.blame("seek in", error))
    }
}

impl Write for NamedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.file.write(bytes).map_err(|error| self.blame("write to", error))?;
        self.written += len as u64;
        if self.will_be_synced && self.written % WRITEBACK_INTERVAL < len as u64 {
            start_writeback(&self.file);
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Lets the disk work while the cipher does. It does not wait, and leaves any error to the final sync.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn start_writeback(file: &File) {
    let descriptor = std::os::fd::AsRawFd::as_raw_fd(file);
    // SAFETY: the descriptor is open, and the call takes no pointer.
    unsafe { libc::sync_file_range(descriptor, 0, 0, libc::SYNC_FILE_RANGE_WRITE) };
}

#[cfg(not(target_os = "linux"))]
fn start_writeback(_: &File) {}

/// Whether `path` stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path for a message. `Debug` would double the backslashes of a Windows path.
pub fn quoted(path: &Path) -> String {
    format!("\"{}\"", path.to_string_lossy().replace(char::is_control, "\u{fffd}"))
}
