//! Reads and replaces files that are not source, and so may be anything.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Opens a regular file. Any other kind counts as absent: opening a FIFO waits for a writer, and a
/// device may never end.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() { File::open(path) } else { Err(ErrorKind::NotFound.into()) }
}

pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(open(path)?)
}

/// Gives a file that exists a new text, so that a reader finds the old one or the new, never part.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().ok_or(ErrorKind::InvalidInput)?)?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(path.metadata()?.permissions())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
