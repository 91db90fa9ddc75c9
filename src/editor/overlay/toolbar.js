// The toolbar, and the mode that it sets.

import { badge, panel, toggleChanges } from './changes.js';
import { h, icon } from './dom.js';
import { finish, step } from './editing.js';
import { openFields } from './fields.js';
import { layer } from './host.js';
import { mark } from './marker.js';
import { recall, remember } from './memory.js';
import { headTarget } from './texts.js';
import { toasts } from './toast.js';

export let mode = recall().mode ?? 'edit';

const modes = {
  edit: tool('edit', 'Edit', () => setMode('edit')),
  browse: tool('browse', 'Browse', () => setMode('browse')),
};
const page = tool('page', 'Page', () => {
  finish();
  toggleChanges(false);
  openFields(headTarget(), { title: 'Page', beside: () => toolbar.getBoundingClientRect() });
});
const changes = tool('changes', 'Changes', (/** @type {MouseEvent} */ event) => {
  finish();
  toggleChanges();
  // A click leaves the focus where it is, as a menu may close without it.
  if (event.detail === 0) panel.focus();
});
const first = h('button.skip', { type: 'button', onclick: () => step(undefined, 1) }, 'Step through the texts');
const switcher = h('div.modes', { role: 'group', 'aria-label': 'Mode' }, modes.edit, modes.browse);
const toolbar = h('div.toolbar', { role: 'toolbar', 'aria-label': 'copyback' }, switcher, page, changes, first);

changes.append(badge);
modes.edit.title = 'Click a text to change it';
modes.browse.title = 'Use the page as usual. Alt+click still edits.';
layer.append(h('div.dock', {}, toolbar, panel, toasts));
setMode(mode);
toggleChanges(recall().showsChanges ?? false);

export function focusToolbar() {
  modes[mode].focus();
}

/** @param {'edit' | 'browse'} next */
function setMode(next) {
  finish();
  mark(undefined);
  mode = next;
  remember({ mode });
  for (const [name, button] of Object.entries(modes)) button.setAttribute('aria-pressed', String(name === mode));
}

/**
 * @param {Parameters<typeof icon>[0]} sign
 * @param {string} label
 * @param {import('./dom.js').Handler} onclick
 */
function tool(sign, label, onclick) {
  return h('button', { type: 'button', 'aria-label': label, onclick }, icon(sign), h('span', {}, label));
}
