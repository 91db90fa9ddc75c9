// The panel that lists what was edited, and what waits for a developer.

import { ask, messageOf } from './api.js';
import { reasonView, wordsView } from './card.js';
import { button, closeButton, count, fill, h, placeName } from './dom.js';
import { busy, shadow } from './host.js';
import { remember } from './memory.js';
import { offerRename } from './renaming.js';
import { expectChange } from './shown.js';
import { say } from './toast.js';
import { forgetVerdicts } from './verdicts.js';

/** @import { Changes, Edit, Wish } from './types.js' */

const list = h('div.list');
const branch = /** @type {HTMLInputElement} */ (h('input', { 'aria-label': 'New branch (optional)', placeholder: 'New branch (optional)', spellcheck: 'false' }));
const commitButton = /** @type {HTMLButtonElement} */ (button('Commit', commit, 'primary'));
const footer = h('footer', {}, branch, commitButton);
const header = h('header', {}, h('h2', {}, 'Changes'), closeButton(() => toggleChanges(false)));

export const panel = h('section.panel', { role: 'dialog', 'aria-label': 'Changes', tabindex: '-1', hidden: true }, header, list, footer);
export const badge = h('span.badge', { hidden: true });

/** @type {Changes} */
let changes = { edits: [], wishes: [], uncommitted: null };

export function toggleChanges(isOpen = panel.hidden) {
  panel.hidden = !isOpen;
  badge.closest('button')?.setAttribute('aria-expanded', String(isOpen));
  remember({ showsChanges: Boolean(isOpen) });
  if (isOpen) refreshChanges();
}

export async function refreshChanges() {
  changes = await ask('changes', {}).catch(() => changes);
  const { edits, wishes, uncommitted } = changes;
  const open = edits.filter((edit) => !edit.undone && !edit.committed).length + wishes.length;
  fill(badge, String(open));
  badge.hidden = !open;
  badge.classList.toggle('warning', wishes.length > 0);
  if (panel.hidden) return;

  const focused = shadow.activeElement?.closest('article')?.dataset.id;
  const saveBatch = button('Save as a batch', download, 'quiet');
  fill(
    list,
    wishes.length > 0 && h('h3', {}, h('span', {}, 'Needs a developer'), saveBatch),
    ...wishes.map(wishView),
    wishes.length > 0 && edits.length > 0 && h('h3', {}, 'Saved'),
    ...edits.map(editView),
    !wishes.length && !edits.length && h('p.empty', {}, h('strong', {}, 'No changes yet'), 'Click any text on the page, and type.'),
  );
  [...list.querySelectorAll('article')].find((item) => item.dataset.id === focused)?.querySelector('button')?.focus();
  // The offer in a toast is soon gone, and sooner if the save reloads the page.
  const latest = list.querySelector('article:not(.wish) .meta');
  if (latest instanceof HTMLElement && !edits[0].undone) offerRename(edits[0].words, latest);
  footer.hidden = uncommitted === null;
  commitButton.disabled = !uncommitted;
  fill(commitButton, uncommitted ? `Commit ${count(uncommitted, 'edit')}` : 'Commit');
}

/**
 * @param {'undo' | 'redo'} way
 * @param {(edit: Edit) => boolean} isMeant
 */
export function travel(way, isMeant) {
  return act(async () => {
    const edit = changes.edits.find(isMeant) ?? (await ask('changes', {})).edits.find(isMeant);
    if (!edit) throw new Error('That edit is no longer in the list.');
    const { id, words } = edit;
    await expectChange(words.map((pair) => (way === 'undo' ? pair.new : pair.old)), () => ask(way, { id }));
    say('check', h('span', {}, way === 'undo' ? 'Undone' : 'Redone'));
  });
}

/** @param {() => Promise<unknown>} work Something that changes the list. */
export function act(work) {
  return busy(async () => {
    await work().catch((error) => say('alert', h('span', {}, messageOf(error))));
    forgetVerdicts();
    await refreshChanges();
  });
}

function commit() {
  commitButton.disabled = true;
  return act(async () => {
    say('working', h('span', {}, 'Committing…'));
    say('check', h('span', {}, await ask('commit', { branch: branch.value.trim() || undefined })));
    branch.value = '';
  });
}

function download() {
  return act(async () => {
    const json = JSON.stringify(await ask('batch', {}), null, 2);
    const href = URL.createObjectURL(new Blob([json], { type: 'application/json' }));
    h('a', { href, download: 'copy-edits.json' }).click();
  });
}

/** @param {Edit} edit */
function editView({ id, page, words, files, hunks, undone, committed, left }) {
  const way = undone ? 'redo' : 'undo';
  const state = undone ? 'Undone' : committed && 'Committed';
  const lines = hunks.flatMap(hunkLines);
  const summary = h('summary', { 'aria-label': `Diff of ${files.join(', ')}` }, h('code', {}, files.join(', ')));
  return h(
    undone ? 'article.undone' : 'article',
    { 'data-id': id },
    h('div.row', {}, h('div', {}, ...words.map(wordsView)), button(undone ? 'Redo' : 'Undo', () => travel(way, (edit) => edit.id === id))),
    h('div.meta', {}, pageLink(page), state && h('span.state', {}, state)),
    left && h('small', {}, `A commit will leave this out. ${left}`),
    h('details', {}, summary, h('pre.diff', {}, ...lines)),
  );
}

/** @param {Edit['hunks'][number]} hunk */
function hunkLines({ before, after, ...place }) {
  /** @type {(name: string, sign: string, text: string) => HTMLElement[]} */
  const lines = (name, sign, text) => (text ? text.trimEnd().split('\n') : []).map((line) => h(name, {}, `${sign} ${line.trim()}`));
  return [h('span.file', {}, placeName(place)), ...lines('span.del', '-', before), ...lines('span.ins', '+', after)];
}

/** @param {Wish} wish */
function wishView({ id, page, words, reason }) {
  const discard = button('Discard', () => act(() => ask('discard', { id })));
  const row = h('div.row', {}, h('div', {}, ...words.map(wordsView)), discard);
  return h('article.wish', { 'data-id': id }, row, h('div.meta', {}, pageLink(page)), reasonView({ ...reason, advice: '' }));
}

/** @param {string | undefined} page The journal also holds what other programs sent, which may be any text. */
function pageLink(page) {
  const isOwn = page?.startsWith('/') && URL.parse(page, location.href)?.origin === location.origin;
  return page && h('span', {}, 'on ', isOwn ? h('a', { href: page }, page === '/' ? 'the home page' : page) : page);
}
