//! An object store on the loopback address, whose disk sees only ciphertext. README.md has its API.

mod body;
mod failure;
mod objects;
mod store;
mod uploads;

use aeadkit_stream::aead::Generate;
use anyhow::{Context, Result};
use axum::Router;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::routing::{post, put};
use clap::Parser;
use failure::Failure;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use store::{Key, Store};
use zeroize::Zeroizing;

/// An object store that encrypts what it keeps.
#[derive(Parser)]
struct Options {
    /// The port on 127.0.0.1; with 0 the system picks one
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// Keep the objects in this folder, under the key in the environment variable OBJECT_STORE_KEY.
    /// Otherwise they last only until the server stops
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
}

/// The key is kept apart from the data, and off the command line, which other users can see.
fn key_from_environment() -> Result<Zeroizing<Key>> {
    let advice =
        "--data needs OBJECT_STORE_KEY to be 64 hex digits, as `aeadkit keygen` prints them";
    let digits = Zeroizing::new(std::env::var("OBJECT_STORE_KEY").ok().context(advice)?);
    let mut key = Zeroizing::new(Key::default());
    let len = base16ct::mixed::decode(digits.trim(), &mut key).map(<[u8]>::len);
    anyhow::ensure!(len == Ok(key.len()), advice);
    Ok(key)
}

/// A web page can reach the loopback address through the user's browser. Its requests then carry an
/// `Origin`, or after DNS rebinding the page's own `Host`.
async fn refuse_web_pages(request: Request) -> Result<Request, Failure> {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let is_local =
        matches!(host.and_then(|host| host.split(':').next()), Some("127.0.0.1" | "localhost"));
    if !is_local || request.headers().contains_key(header::ORIGIN) {
        return Err(Failure::new(StatusCode::FORBIDDEN, "only local programs may use this store"));
    }
    Ok(request)
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    let scratch;
    let (key, folder, lifetime) = match options.data {
        Some(folder) => (key_from_environment()?, folder, "under the key in OBJECT_STORE_KEY"),
        None => {
            scratch = tempfile::tempdir()?;
            (Zeroizing::new(Key::try_generate()?), scratch.path().into(), "until the server stops")
        }
    };
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {folder:?}"))?;
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).await;
    let listener = listener.with_context(|| format!("cannot listen on --port {}", options.port))?;
    println!(
        "Listening on http://{}\nObjects are kept in {folder:?}, {lifetime}",
        listener.local_addr()?
    );

    let routes = Router::new()
        .route("/objects/{name}", put(objects::put).get(objects::get))
        .route("/objects/{name}/uploads", post(uploads::start))
        .route("/uploads/{id}", post(uploads::complete).delete(uploads::abort))
        .route("/uploads/{id}/{part}", put(uploads::put_part))
        .layer(axum::middleware::map_request(refuse_web_pages))
        .with_state(Arc::new(Store::new(key, folder)));
    // Returning, and not dying of the signal, removes the temporary files.
    tokio::select! {
        outcome = axum::serve(listener, routes) => Ok(outcome?),
        outcome = tokio::signal::ctrl_c() => Ok(outcome?),
    }
}
