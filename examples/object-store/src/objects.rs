//! `PUT` and `GET`, which stream an object of any size through constant memory.

use crate::body::LimitedBody;
use crate::failure::Failure;
use crate::store::{Cipher, MAX_OBJECT_LEN, Store, publish};
use aeadkit_stream::{AsyncReader, AsyncWriter};
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Response;
use http_range::{HttpRange, HttpRangeParseError};
use std::io::{ErrorKind, SeekFrom};
use std::sync::Arc;
use tokio::fs::File;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio_util::io::ReaderStream;

pub async fn put(
    State(store): State<Arc<Store>>,
    Path(name): Path<String>,
    body: Body,
) -> Result<StatusCode, Failure> {
    let (place, mut body) = (store.place(&name)?, LimitedBody::new(body, MAX_OBJECT_LEN)?);
    let draft = store.draft()?;
    let file = File::from_std(draft.as_file().try_clone()?);

    let mut writer = AsyncWriter::<Cipher, _>::new(&store.key, &place.context, file)?;
    while let Some(bytes) = body.next().await? {
        writer.write_all(&bytes).await?;
    }
    writer.shutdown().await?;

    tokio::task::spawn_blocking(move || publish(draft, &place.path)).await??;
    Ok(StatusCode::CREATED)
}

pub async fn get(
    State(store): State<Arc<Store>>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let place = store.place(&name)?;
    let file = File::open(&place.path).await.map_err(|error| match error.kind() {
        ErrorKind::NotFound => Failure::new(StatusCode::NOT_FOUND, "there is no such object"),
        _ => error.into(),
    })?;
    let mut reader = AsyncReader::<Cipher, _>::new(&store.key, &place.context, file);
    // This opens the last chunk, so the length is authentic and a cut file is refused here.
    let len = reader.seek(SeekFrom::End(0)).await?;

    let response = Response::builder()
        .header(header::ACCEPT_RANGES, "bytes")
        .header(header::CONTENT_TYPE, "application/octet-stream")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    // Objects have no validator here, so the condition of an `If-Range` never holds.
    let asked = headers.get(header::RANGE).filter(|_| !headers.contains_key(header::IF_RANGE));
    let ranges =
        asked.map_or(Ok(Vec::new()), |asked| HttpRange::parse_bytes(asked.as_bytes(), len));
    let (response, range) = match ranges.as_deref() {
        Ok(&[range]) if range.length > 0 => {
            let bytes = format!("bytes {}-{}/{len}", range.start, range.start + range.length - 1);
            (
                response.status(StatusCode::PARTIAL_CONTENT).header(header::CONTENT_RANGE, bytes),
                range,
            )
        }
        Err(HttpRangeParseError::NoOverlap) => {
            let response = response.header(header::CONTENT_RANGE, format!("bytes */{len}"));
            return Ok(response.status(StatusCode::RANGE_NOT_SATISFIABLE).body(Body::empty())?);
        }
        // HTTP lets a server answer several ranges, or a malformed one, with the whole object.
        _ => (response, HttpRange { start: 0, length: len }),
    };

    // A damaged chunk breaks the connection short of `Content-Length`, which the client notices.
    reader.seek(SeekFrom::Start(range.start)).await?;
    let body = Body::from_stream(ReaderStream::with_capacity(reader.take(range.length), 256 << 10));
    Ok(response.header(header::CONTENT_LENGTH, range.length).body(body)?)
}
