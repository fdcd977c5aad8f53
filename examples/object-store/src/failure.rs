//! The response to a request that fails.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

pub struct Failure(StatusCode, String);

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self(status, message.into())
    }
}

/// The server's own faults, damaged objects among them, go to its log and not to the client.
impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        eprintln!("error: {error}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the store failed; its log has the cause")
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, self.1 + "\n").into_response()
    }
}
