//! The only code that writes to the project.

use std::io::Write;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::error::Error;
use crate::rewrite::Verified;

/// The right to write to a project. Take it before reading any source.
pub(crate) struct Lock {
    root: PathBuf,
}

impl Lock {
    pub fn take(root: &Path) -> Result<Self, Error> {
        Ok(Self { root: root.canonicalize().map_err(Error::io("open the root", root))? })
    }

    pub fn commit(&self, verified: &Verified) -> Result<(), Error> {
        for change in verified.changes() {
            let path = self.root.join(&change.path);
            let replace = || {
                let mut file = AtomicWriteFile::open(&path)?;
                file.write_all(change.after.as_bytes())?;
                file.commit()
            };
            replace().map_err(Error::io("write", &path))?;
        }
        Ok(())
    }
}
