//! Other people's libraries, timed beside our ciphers.

mod library;

pub use library::Library;

use crate::options::Options;
use crate::plain::Plain;
use aeadkit_benches::{Case, Entry, Inputs, Kind, filler};
use aeadkit_common::Backend;
use anyhow::{Context, Result, bail, ensure};
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

pub struct Peer {
    /// The type that it competes with.
    pub cipher: &'static str,
    pub label: Plain,
    pub library: Library,
}

/// Loads and checks the libraries of `--peer` that compete with one of `names`.
pub fn load_all(options: &Options, entries: &[Entry], names: &[&str]) -> Result<Vec<Peer>> {
    let mut found = Vec::new();
    for argument in &options.peer {
        let in_argument = || format!("--peer {}", argument.display());
        found.extend(find(argument, entries, names).with_context(in_argument)?);
    }
    let mut peers = Vec::new();
    for (index, (entry, file)) in found.iter().enumerate() {
        // Files of one name, from several folders, are numbered in the order given.
        let is_namesake = |other: &&(&Entry, PathBuf)| {
            other.0.name == entry.name && other.1.file_name() == file.file_name()
        };
        let label = match found[..index].iter().filter(is_namesake).count() {
            0 => format!("peer {}", file_name(file)),
            earlier => format!("peer {} #{}", file_name(file), earlier + 1),
        };
        let peer = load(entry, file, label, options);
        peers.push(peer.with_context(|| format!("the peer {}", file.display()))?);
    }
    Ok(peers)
}

fn find<'a>(
    argument: &Path,
    entries: &'a [Entry],
    names: &[&str],
) -> Result<Vec<(&'a Entry, PathBuf)>> {
    let aead = |name: &str| {
        let found = entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
        found
            .filter(|entry| entry.kind == Kind::Aead)
            .with_context(|| format!("no AEAD {name:?} in this build; see --list"))
    };
    if argument.is_dir() {
        let mut found = Vec::new();
        for file in libraries_in(argument)? {
            match aead(&type_name(&file)) {
                Ok(entry) if names.contains(&entry.name) => found.push((entry, file)),
                Ok(_) => {}
                Err(cause) => crate::note(&format!("leaving out {}: {cause}", file.display())),
            }
        }
        ensure!(!found.is_empty(), "it has no TYPE.{DLL_EXTENSION} for a selected cipher");
        return Ok(found);
    }
    let named = argument.to_str().and_then(|text| text.split_once('='));
    let (entry, file) = match (named.filter(|_| !argument.exists()), names) {
        (Some((name, file)), _) => (aead(name)?, file.into()),
        (None, [name]) => (aead(name)?, argument.into()),
        (None, _) => match aead(&type_name(argument)) {
            Ok(entry) => (entry, argument.into()),
            Err(_) if !argument.exists() => bail!("there is no such file or folder"),
            Err(_) => bail!("name its cipher, with TYPE=FILE or one --cipher"),
        },
    };
    ensure!(names.contains(&entry.name), "--cipher leaves out {}", entry.name);
    Ok(vec![(entry, file)])
}

fn libraries_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = folder.read_dir()?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|end| end == "so" || end == DLL_EXTENSION));
    files.sort();
    Ok(files)
}

fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into()
}

fn type_name(file: &Path) -> String {
    file_name(file).chars().take_while(|c| !matches!(c, '.' | '-')).collect()
}

fn load(entry: &Entry, file: &Path, mut label: String, options: &Options) -> Result<Peer> {
    let library = Library::load(file)?;
    for case in options.cases() {
        if let Some(ours) = our_output(entry, &case)
            && library.seal(&case)? != ours
        {
            ensure!(
                options.peer_differs,
                "its output differs from that of {} at {} bytes; pass --peer-differs to time it anyway",
                entry.name,
                case.len
            );
            label += " (other bytes)";
            break;
        }
    }
    Ok(Peer { cipher: entry.name, label: Plain::new(&label), library })
}

fn our_output(entry: &Entry, case: &Case) -> Option<Vec<u8>> {
    let [key, nonce, ad, message] =
        [entry.key_len, entry.nonce_len, case.ad_len, case.len].map(filler);
    entry.compute(&Inputs { key, nonce, ad, message }, Backend::best())
}
