//! Files and standard streams, whose errors say which of them failed.

use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// It has no buffer, so it leaves no copy of a key or a plaintext in memory.
pub struct Stream {
    pub file: File,
    pub name: String,
    /// How many bytes have been written to it.
    pub written: u64,
}

impl Stream {
    pub fn new(file: File, name: impl Into<String>) -> Self {
        Self { file, name: name.into(), written: 0 }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {path:?}"))?;
        Ok(Self::new(file, format!("{path:?}")))
    }

    /// A file with no name, which the system removes however the program ends.
    pub fn temporary() -> Result<Self> {
        let name = format!("a temporary file in {:?}", std::env::temp_dir());
        Ok(Self::new(tempfile::tempfile().with_context(|| format!("cannot create {name}"))?, name))
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self::new(self.file.try_clone()?, &self.name))
    }

    pub fn rewound(&mut self) -> Result<&mut Self> {
        self.file.rewind()?;
        Ok(self)
    }

    /// That of an ordinary file.
    pub fn size(&self) -> Option<u64> {
        self.file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
    }

    fn blame(&self, verb: &str, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", self.name))
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_all().map_err(|error| self.blame("write to", error))
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).map_err(|error| self.blame("read", error))
    }
}

impl Seek for Stream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to).map_err(|error| self.blame("seek in", error))
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.file.write(bytes).map_err(|error| self.blame("write to", error))?;
        self.written += len as u64;
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Standard input and output.
pub struct Console {
    pub input: Stream,
    pub output: Stream,
}

impl Console {
    pub fn new(input: File, output: File) -> Self {
        Self {
            input: Stream::new(input, "standard input"),
            output: Stream::new(output, "standard output"),
        }
    }

    /// The streams of this process, without the standard library's buffers.
    pub fn standard() -> io::Result<Self> {
        let (input, output) = (io::stdin(), io::stdout());
        #[cfg(not(windows))]
        let handles = [std::os::fd::AsFd::as_fd(&input), std::os::fd::AsFd::as_fd(&output)];
        #[cfg(windows)]
        let handles = {
            use std::os::windows::io::AsHandle;
            [input.as_handle(), output.as_handle()]
        };
        let [input, output] = handles.map(|handle| handle.try_clone_to_owned());
        Ok(Self::new(input?.into(), output?.into()))
    }

    pub fn open(&self, path: &Path) -> Result<Stream> {
        if is_standard(path) { self.input.try_clone() } else { Stream::open(path) }
    }
}

/// Whether `path` stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}
