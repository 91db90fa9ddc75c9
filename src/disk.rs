//! Reads a file that was not named by the user, and so may be anything.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Opens a regular file. Any other kind counts as absent: opening a FIFO waits for a writer, and a
/// device may never end.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() { File::open(path) } else { Err(ErrorKind::NotFound.into()) }
}

pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(open(path)?)
}
