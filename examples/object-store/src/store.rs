//! The key, and the folder with a sealed file for each object.

use crate::failure::Failure;
use crate::uploads::Uploads;
use axum::http::StatusCode;
use std::io;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;
use zeroize::Zeroizing;

pub type Cipher = aeadkit_stream::DeoxysII256;
pub type Key = aeadkit_stream::Key<Cipher>;

pub const MAX_OBJECT_LEN: u64 = 1 << 30;
const MAX_NAME_LEN: usize = 100;

pub struct Store {
    pub key: Zeroizing<Key>,
    pub uploads: Uploads,
    folder: PathBuf,
}

/// Where an object is kept, and the context that it is sealed with.
pub struct Place {
    pub path: PathBuf,
    /// It has the object's name, so a file that is moved to another name does not open.
    pub context: Vec<u8>,
}

impl Store {
    pub fn new(key: Zeroizing<Key>, folder: PathBuf) -> Self {
        Self { key, uploads: Uploads::default(), folder }
    }

    pub fn place(&self, name: &str) -> Result<Place, Failure> {
        if name.len() > MAX_NAME_LEN {
            let message = format!("a name has at most {MAX_NAME_LEN} bytes");
            return Err(Failure::new(StatusCode::BAD_REQUEST, message));
        }
        // In hex, no name can leave the folder, mean a device, or differ from another only in case.
        let path = self.folder.join(base16ct::lower::encode_string(name.as_bytes()));
        Ok(Place { path, context: format!("object-store/{name}").into_bytes() })
    }

    /// A file for an object that is on its way. It is removed unless it is [published](publish).
    pub fn draft(&self) -> io::Result<NamedTempFile> {
        NamedTempFile::new_in(&self.folder)
    }
}

/// Replaces the object in one step, so a reader gets either the old one or the new one. This blocks.
pub fn publish(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    draft.as_file().sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}
