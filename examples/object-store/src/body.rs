//! A request's body, with limits on its length and on how long it may stall.

use crate::failure::Failure;
use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use std::time::Duration;

const LONGEST_STALL: Duration = Duration::from_secs(30);

pub struct LimitedBody {
    body: Body,
    limit: u64,
    received: u64,
}

impl LimitedBody {
    /// Refuses a `Content-Length` over the limit before it reads anything.
    pub fn new(body: Body, limit: u64) -> Result<Self, Failure> {
        check_len(body.size_hint().lower(), limit).map(|()| Self { body, limit, received: 0 })
    }

    /// The next bytes. A body that breaks off is an error, and never looks like a short one.
    pub async fn next(&mut self) -> Result<Option<Bytes>, Failure> {
        let bytes = match tokio::time::timeout(LONGEST_STALL, self.body.frame()).await {
            Ok(None) => return Ok(None),
            Ok(Some(Ok(frame))) => frame.into_data().unwrap_or_default(),
            Ok(Some(Err(_))) => {
                return Err(Failure::new(StatusCode::BAD_REQUEST, "the body broke off"));
            }
            Err(_) => return Err(Failure::new(StatusCode::REQUEST_TIMEOUT, "the body stalled")),
        };
        self.received += bytes.len() as u64;
        check_len(self.received, self.limit).map(|()| Some(bytes))
    }
}

pub fn check_len(len: u64, limit: u64) -> Result<(), Failure> {
    if len > limit {
        return Err(Failure::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the limit is {limit} bytes"),
        ));
    }
    Ok(())
}
