// What this tab remembers through a reload, which a save may cause at any moment.

/**
 * @typedef {object} Memory
 * @property {'edit' | 'browse'} [mode]
 * @property {boolean} [showsChanges]
 * @property {import('./saving.js').Job[]} [jobs] Saves whose outcome the person has yet to see.
 * @property {import('./editing.js').Draft} [draft]
 */

const KEY = 'copyback';

/** @returns {Memory} */
export function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? '{}');
  } catch {
    return {};
  }
}

/** @param {Memory} more */
export function remember(more) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ ...recall(), ...more }));
  } catch {
    // The storage is full or turned off, and only a reload will show it.
  }
}
