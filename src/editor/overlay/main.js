// The overlay. `docs/editor.md` says what it does.

import { refreshChanges } from './changes.js';
import { keepDraft, resumeDraft } from './editing.js';
import { rememberMarks } from './hints.js';
import { mount } from './host.js';
import { listen } from './input.js';
import { resumeSaves } from './saving.js';

export { route } from './input.js';

/** @param {import('./hints.js').AstroMark[]} marks */
export async function start(marks) {
  rememberMarks(marks);
  listen();
  addEventListener('pagehide', keepDraft);
  await mount();
  resumeSaves();
  resumeDraft();
  refreshChanges();
}
