//! Temporary files that are removed when a signal ends the program, which runs no destructors.

#![allow(unsafe_code)]

use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ, c_char, c_int};
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicPtr, Ordering};
use tempfile::NamedTempFile;

pub fn create_temporary(folder: &Path) -> std::io::Result<NamedTempFile> {
    let file = NamedTempFile::new_in(folder)?;
    remove_on_signal(file.path()).map(|()| file)
}

/// Set before any handler is, and never freed.
static PATH: AtomicPtr<c_char> = AtomicPtr::new(std::ptr::null_mut());

extern "C" fn remove_and_end(signal: c_int) {
    // SAFETY: `PATH` is a C string, and a signal handler may call these three functions.
    unsafe {
        libc::unlink(PATH.load(Ordering::SeqCst));
        libc::signal(signal, SIG_DFL);
        libc::raise(signal);
    }
}

/// Holds until the next call. If the file has gone by the time of a signal, no harm is done.
pub fn remove_on_signal(path: &Path) -> std::io::Result<()> {
    PATH.store(CString::new(path.as_os_str().as_bytes())?.into_raw(), Ordering::SeqCst);
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ] {
        // SAFETY: the handler has the type that `signal` needs, and is safe at any moment.
        unsafe {
            // A signal that is ignored, as under `nohup`, stays so.
            if libc::signal(signal, remove_and_end as extern "C" fn(c_int) as usize) == SIG_IGN {
                libc::signal(signal, SIG_IGN);
            }
        }
    }
    Ok(())
}
