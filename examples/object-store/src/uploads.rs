//! Multipart uploads. Parts come in any order, and each is sealed straight into its place in the file.

use crate::body::{LimitedBody, check_len};
use crate::failure::Failure;
use crate::store::{Cipher, MAX_OBJECT_LEN, Store, publish};
use aeadkit_stream::{aead::Generate, hazmat::PartSealer};
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

/// The length of every part but the last. `PartSealer` takes any whole number of MiB.
const PART_LEN: u64 = 5 << 20;
const MAX_UPLOADS: usize = 64;
const MAX_PARTS_IN_MEMORY: usize = 8;
const UPLOAD_LIFETIME: Duration = Duration::from_secs(3600);

pub struct Uploads {
    by_id: Mutex<HashMap<String, Arc<Upload>>>,
    memory: Arc<Semaphore>,
}

impl Default for Uploads {
    fn default() -> Self {
        Self { by_id: Mutex::default(), memory: Arc::new(Semaphore::new(MAX_PARTS_IN_MEMORY)) }
    }
}

impl Uploads {
    /// The uploads that have not expired.
    fn live(&self) -> MutexGuard<'_, HashMap<String, Arc<Upload>>> {
        let mut by_id = lock(&self.by_id);
        by_id.retain(|_, upload| upload.started.elapsed() < UPLOAD_LIFETIME);
        by_id
    }

    fn find(&self, id: &str) -> Result<Arc<Upload>, Failure> {
        self.live().get(id).cloned().ok_or_else(no_such_upload)
    }
}

struct Upload {
    sealer: PartSealer<Cipher>,
    path: PathBuf,
    /// It is fixed at the start, so only one part can ever be sealed as the last.
    len: u64,
    started: Instant,
    /// It is gone once the upload is complete.
    draft: Mutex<Option<Draft>>,
}

struct Draft {
    file: NamedTempFile,
    parts: Vec<Part>,
}

#[derive(Clone, Default)]
struct Part {
    /// The hash of the first version that was sent, even if writing that one failed.
    hash: Option<[u8; 32]>,
    is_written: bool,
}

/// An empty object has one empty part.
fn part_count(len: u64) -> u64 {
    len.div_ceil(PART_LEN).max(1)
}

impl Upload {
    /// This blocks.
    fn write_part(&self, number: u64, plaintext: &[u8]) -> Result<(), Failure> {
        let (offset, is_last) = (number * PART_LEN, number + 1 == part_count(self.len));
        let range = self.sealer.sealed_part_range(offset, plaintext.len(), is_last)?;
        let mut sealed = vec![0; (range.end - range.start) as usize];
        self.sealer.seal_part(offset, plaintext, is_last, &mut sealed)?;
        let hash = Sha256::digest(&sealed).into();

        let mut draft = lock(&self.draft);
        let Draft { file, parts } = draft.as_mut().ok_or_else(no_such_upload)?;
        let part = &mut parts[number as usize];
        // Whoever had read two versions of a part from the disk could mix them, chunk by chunk.
        if *part.hash.get_or_insert(hash) != hash {
            let message = "this part was sent with other bytes; start a new upload to change it";
            return Err(Failure::new(StatusCode::CONFLICT, message));
        }
        file.seek(SeekFrom::Start(range.start))?;
        file.write_all(&sealed)?;
        part.is_written = true;
        Ok(())
    }

    /// This blocks.
    fn complete(&self) -> Result<(), Failure> {
        let mut draft = lock(&self.draft);
        let mut parts = draft.iter().flat_map(|draft| &draft.parts);
        if let Some(number) = parts.position(|part| !part.is_written) {
            return Err(Failure::new(StatusCode::CONFLICT, format!("part {number} is missing")));
        }
        Ok(publish(draft.take().ok_or_else(no_such_upload)?.file, &self.path)?)
    }
}

pub async fn start(
    State(store): State<Arc<Store>>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Failure> {
    let len = headers.get("upload-length").and_then(|len| len.to_str().ok()?.parse().ok());
    let advice = "give the object's length in bytes in the header Upload-Length";
    let len = len.ok_or_else(|| Failure::new(StatusCode::BAD_REQUEST, advice))?;
    check_len(len, MAX_OBJECT_LEN)?;

    let place = store.place(&name)?;
    let sealer = PartSealer::new(&store.key, &place.context)?;
    let mut file = store.draft()?;
    file.write_all(sealer.header())?;
    let parts = vec![Part::default(); part_count(len) as usize];
    let draft = Mutex::new(Some(Draft { file, parts }));
    let upload = Upload { sealer, path: place.path, len, started: Instant::now(), draft };

    let id = base16ct::lower::encode_string(&<[u8; 16]>::try_generate()?);
    let (location, mut uploads) = (format!("/uploads/{id}"), store.uploads.live());
    if uploads.len() >= MAX_UPLOADS {
        let message = format!("{MAX_UPLOADS} uploads are under way already");
        return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, message));
    }
    uploads.insert(id, Arc::new(upload));
    Ok((StatusCode::CREATED, [(header::LOCATION, location.clone())], location + "\n"))
}

pub async fn put_part(
    State(store): State<Arc<Store>>,
    Path((id, number)): Path<(String, u64)>,
    body: Body,
) -> Result<StatusCode, Failure> {
    let upload = store.uploads.find(&id)?;
    let last = part_count(upload.len) - 1;
    if number > last {
        return Err(Failure::new(StatusCode::BAD_REQUEST, format!("the parts are 0 to {last}")));
    }
    let len = PART_LEN.min(upload.len - number * PART_LEN);
    let mut body = LimitedBody::new(body, len)?;

    let permit = Arc::clone(&store.uploads.memory).acquire_owned().await?;
    let mut plaintext = Vec::with_capacity(len as usize);
    while let Some(bytes) = body.next().await? {
        plaintext.extend_from_slice(&bytes);
    }
    if plaintext.len() as u64 != len {
        let message = format!("part {number} must have {len} bytes");
        return Err(Failure::new(StatusCode::BAD_REQUEST, message));
    }
    spawn_blocking(move || {
        // The task outlives a client that hangs up, and so does its memory.
        let _permit = permit;
        upload.write_part(number, &plaintext)
    })
    .await??;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn complete(
    State(store): State<Arc<Store>>,
    Path(id): Path<String>,
) -> Result<StatusCode, Failure> {
    let upload = store.uploads.find(&id)?;
    spawn_blocking(move || upload.complete().map(|()| store.uploads.live().remove(&id))).await??;
    Ok(StatusCode::CREATED)
}

pub async fn abort(
    State(store): State<Arc<Store>>,
    Path(id): Path<String>,
) -> Result<StatusCode, Failure> {
    store.uploads.live().remove(&id).map(|_| StatusCode::NO_CONTENT).ok_or_else(no_such_upload)
}

fn no_such_upload() -> Failure {
    Failure::new(StatusCode::NOT_FOUND, "there is no such upload")
}

/// No update here can be left half done by a panic, so a poisoned lock is still good.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
