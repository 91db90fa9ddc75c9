//! Digests that are stored, and so must never change between releases.

use sha2::{Digest, Sha256};

/// SHA-256 in hexadecimal.
pub(crate) fn of(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The first 64 bits of [`of`]: enough to tell a project's own things apart.
pub(crate) fn short(bytes: impl AsRef<[u8]>) -> String {
    of(bytes)[..16].to_owned()
}
