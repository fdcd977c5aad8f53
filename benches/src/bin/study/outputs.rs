//! The files that a run writes: all of them, or none.

use crate::options::{Options, distinct};
use crate::report::{self, Report};
use anyhow::{Context, Result, ensure};
use same_file::Handle;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

type Format = fn(&Report) -> Result<String>;

pub struct Outputs<'a>(Vec<Output<'a>>);

struct Output<'a> {
    path: &'a Path,
    format: Format,
    /// A pipe or a device. It stays open, or its reader would take the trial for the end.
    stream: Option<File>,
}

impl<'a> Outputs<'a> {
    /// Tries each file now, so that a wrong path does not waste the wait. It leaves none of them,
    /// so neither does a run that fails or is interrupted.
    pub fn new(options: &'a Options) -> Result<Self> {
        let lengths = options.sizes().into_iter().filter(|&len| len > 0);
        ensure!(
            options.svg.is_none() || lengths.count() > 1,
            "--svg needs at least two sizes above 0"
        );
        let formats: [(_, Format); 4] = [
            (&options.json, report::json),
            (&options.csv, report::csv),
            (&options.markdown, |report| Ok(report::markdown(report))),
            (&options.svg, report::svg),
        ];
        let (mut undo, mut outputs, mut files) = (Undo::default(), Vec::new(), Vec::new());
        for (path, format) in formats {
            let Some(path) = path.as_deref() else { continue };
            let file = undo.open(path).with_context(|| cannot_write(path))?;
            if file.metadata()?.is_file() {
                // Only the open files can tell that two paths, or links, lead to one place.
                files.push(Handle::from_file(file)?);
                let are_apart = distinct(&files).len() == files.len();
                ensure!(are_apart, "two formats have the same file, {}", path.display());
                outputs.push(Output { path, format, stream: None });
            } else {
                outputs.push(Output { path, format, stream: Some(file) });
            }
        }
        Ok(Self(outputs))
    }

    pub fn write(self, report: &Report) -> Result<()> {
        let mut undo = Undo::default();
        for Output { path, format, stream } in self.0 {
            let text = format(report)?;
            let outcome = match stream {
                Some(mut stream) => stream.write_all(text.as_bytes()),
                None => undo.write(path, &text),
            };
            outcome.with_context(|| cannot_write(path))?;
        }
        undo.keep_changes();
        Ok(())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Puts files back as they were when it is dropped. Renaming drafts instead would break links.
#[derive(Default)]
struct Undo {
    created: Vec<PathBuf>,
    replaced: Vec<(PathBuf, Vec<u8>)>,
}

impl Undo {
    fn open(&mut self, path: &Path) -> io::Result<File> {
        let is_new = !path.try_exists()?;
        let file = OpenOptions::new().append(true).create(true).open(path)?;
        if is_new {
            // If `path` is a link, the new file is its target.
            self.created.push(path.canonicalize()?);
        }
        Ok(file)
    }

    fn write(&mut self, path: &Path, text: &str) -> io::Result<()> {
        self.replaced.extend(fs::read(path).map(|old| (path.into(), old)));
        self.open(path)?;
        fs::write(path, text)
    }

    fn keep_changes(mut self) {
        self.created.clear();
        self.replaced.clear();
    }
}

impl Drop for Undo {
    /// The new files go first, which makes room on a full disk.
    fn drop(&mut self) {
        self.created.iter().for_each(|path| _ = fs::remove_file(path));
        self.replaced.iter().rev().for_each(|(path, old)| _ = fs::write(path, old));
    }
}
