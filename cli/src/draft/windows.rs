//! Temporary files that Windows itself deletes when the program ends, by Ctrl-C or in any other way.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::windows::{fs::OpenOptionsExt, io::AsRawHandle};
use std::path::Path;
use tempfile::NamedTempFile;
use windows_sys::Win32::Storage::FileSystem::{
    DELETE, FILE_DISPOSITION_INFO, FILE_GENERIC_WRITE, FILE_READ_ATTRIBUTES, FileDispositionInfo,
    SetFileInformationByHandle,
};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

pub fn create_temporary(folder: &Path) -> io::Result<NamedTempFile> {
    let access = FILE_GENERIC_WRITE | FILE_READ_ATTRIBUTES | DELETE;
    let create =
        |path: &Path| File::options().write(true).access_mode(access).create_new(true).open(path);
    let file = tempfile::Builder::new().make_in(folder, create)?;
    set_delete_on_close(file.as_file(), true).map(|()| file)
}

/// Cancels the deletion. Ctrl-C is ignored from here on, so that it cannot come before the rename.
pub fn keep(file: &File) -> io::Result<()> {
    // SAFETY: with no handler, the call only sets a flag of this process.
    unsafe { SetConsoleCtrlHandler(None, 1) };
    set_delete_on_close(file, false)
}

/// Unlike `FILE_FLAG_DELETE_ON_CLOSE`, this mark can be taken off again.
fn set_delete_on_close(file: &File, is_deleted: bool) -> io::Result<()> {
    let mark = FILE_DISPOSITION_INFO { DeleteFile: is_deleted };
    let (pointer, size) = ((&raw const mark).cast(), size_of_val(&mark) as u32);
    // SAFETY: the handle is open, and `mark` is the structure that `FileDispositionInfo` takes.
    match unsafe {
        SetFileInformationByHandle(file.as_raw_handle(), FileDispositionInfo, pointer, size)
    } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
