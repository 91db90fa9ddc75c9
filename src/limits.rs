//! Every bound on input and work. `docs/limits.md` explains them to users.

const MIB: usize = 1 << 20;

/// Bytes in an event, an evidence file or a pending buffer.
pub(crate) const EVENT_BYTES: usize = 64 * MIB;
/// Ops in one batch.
pub(crate) const OPS: usize = 5_000;
/// Bytes in one op's old or new text.
pub(crate) const TEXT_BYTES: usize = 64 << 10;
/// Steps in an op's DOM path. Browsers stop nesting at 512.
pub(crate) const PATH_STEPS: usize = 512;
