// A dev server that watches the whole root also hears of copyback's journal.

/**
 * Vue keeps a component's state only if its file was the last to change, and the journal is written
 * just after it.
 */
export function hideJournal() {
  const runtime = /** @type {any} */ (window).__VUE_HMR_RUNTIME__;
  if (!runtime) return;
  let changed = runtime.CHANGED_FILE;
  const set = (/** @type {unknown} */ file) => {
    if (!String(file).includes('/.copyback/')) changed = file;
  };
  Object.defineProperty(runtime, 'CHANGED_FILE', { configurable: true, get: () => changed, set });
}
