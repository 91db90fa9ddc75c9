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
/// Nearby texts, and parts of the surrounding markup, that are weighed for one op.
pub(crate) const WITNESSES: usize = 48;
/// Files that are run in search of a view that no page is known to lead to.
pub(crate) const EXPLORED_FILES: usize = 400;
/// Bytes in a source file.
pub(crate) const FILE_BYTES: usize = 4 * MIB;
/// Levels of tags, data or code inside one another, in one file.
pub(crate) const NESTING: usize = 512;
/// Tags and texts in one file of markup. Each takes over a kilobyte until it is verified.
pub(crate) const NODES: usize = 400_000;
/// Time for parsing one file.
pub(crate) const PARSE_TIME: std::time::Duration = std::time::Duration::from_secs(2);
/// Evaluation steps for one op.
pub(crate) const STEPS: usize = 3_000_000;
/// Evaluation steps for one function that nothing calls, such as a handler, with all that it calls.
pub(crate) const FUNCTION_STEPS: usize = 200_000;
/// Evaluation steps for following the writes to one variable. Past it, its value is unknown.
pub(crate) const VALUE_STEPS: usize = 100_000;
/// Evaluations inside one another, across calls and files.
pub(crate) const EVALUATION_DEPTH: usize = 8_000;
/// Bytes of values that one evaluation may hold.
pub(crate) const VALUE_BYTES: usize = 384 * MIB;
/// Stack for the planning thread: enough for the deepest nesting. Only what is used is resident.
pub(crate) const STACK_BYTES: usize = 256 * MIB;

/// How often a batch is planned again because a file changed under it.
pub(crate) const REPLANS: usize = 3;
/// Writes in the journal.
pub(crate) const JOURNAL_WRITES: usize = 1_000;
/// Bytes in the journal's records. The newest is kept whatever its size.
pub(crate) const JOURNAL_BYTES: usize = 32 * MIB;
/// Bytes in `copyback.toml`.
pub(crate) const CONFIG_BYTES: usize = MIB;
/// Files and folders under a check's `sources`.
pub(crate) const FINGERPRINT_ENTRIES: usize = 20_000;
/// Bytes under a check's `sources`.
pub(crate) const FINGERPRINT_BYTES: usize = 128 * MIB;
/// Bytes kept from the end of each stream of a check or a fallback.
pub(crate) const PROGRAM_OUTPUT_BYTES: usize = 4 * MIB;
/// Characters of a failure that a fallback is told.
pub(crate) const FEEDBACK_CHARS: usize = 2_000;
/// Excerpts that a fallback is shown for one entry.
pub(crate) const EXCERPTS: usize = 12;
/// Bytes in one excerpt.
pub(crate) const EXCERPT_BYTES: usize = 4 << 10;
/// Bytes in a file that a fallback is shown or edits.
pub(crate) const FALLBACK_FILE_BYTES: usize = 4 * MIB;
/// Bytes in one request of the editor's overlay.
pub(crate) const EDITOR_BODY_BYTES: usize = 16 * MIB;
/// Refused edits that the editor keeps for a developer.
pub(crate) const WISHES: usize = 500;
/// How long a dev server that answers gets to show a change, unless `--confirm-wait` says.
pub(crate) const CONFIRM_WAIT: std::time::Duration = std::time::Duration::from_secs(20);
/// Candidates for all of one text that are tried on the page, and as many for its parts.
pub(crate) const CANDIDATES: usize = 200;
/// Candidates that one trial marks.
pub(crate) const MARKS: usize = 2_000;
/// Trials in search of one batch's origins and spellings.
pub(crate) const TRIALS: usize = 24;
/// Tried candidates that a refusal lists.
pub(crate) const PLACES_TRIED: usize = 12;
/// Bytes in a page for `survey` or `--confirm`.
pub(crate) const PAGE_BYTES: usize = 16 * MIB;
/// Texts in a page for `survey`.
pub(crate) const PAGE_TEXTS: usize = 10_000;
