// After a name is changed in one place, offers to change it everywhere.

import { ask } from './api.js';
import { changedWords, closeCard, openCard } from './card.js';
import { act } from './changes.js';
import { button, count, h, placeName } from './dom.js';
import { expectChange } from './shown.js';
import { say } from './toast.js';

/** @import { Renaming, Words } from './types.js' */

/** A name: a few words, each with a capital. */
const NAME = /^\p{Lu}\S*( \p{Lu}\S*){0,3}$/u;
const PUNCTUATION = /^[\p{P}\s]+|(['’]s)?[\p{P}\s]*$/gu;

/**
 * @param {Words[]} saved
 * @returns {Words | undefined} The name that was changed in them, if any.
 */
function changedName(saved) {
  const pairs = saved.map((words) => changedWords(words).map(([, changed]) => changed.replace(PUNCTUATION, '')));
  const [old, typed] = pairs.find(([old, typed]) => NAME.test(old) && typed && !typed.includes(old)) ?? [];
  return old && typed ? { old, new: typed } : undefined;
}

/**
 * @param {Words[]} saved
 * @param {HTMLElement} actions Gains a button, if the old name still stands elsewhere.
 */
export async function offerRename(saved, actions) {
  const name = changedName(saved);
  const renaming = name && (await ask('renaming', name).catch(() => undefined));
  if (!name || !renaming?.renamed.length) return;
  actions.append(button(`Rename ${renaming.renamed.length} more…`, () => review(name, renaming, actions.getBoundingClientRect()), 'quiet'));
}

/**
 * @param {Words} words
 * @param {Renaming} renaming
 * @param {DOMRect} box
 */
function review(words, { renamed, left, digest }, box) {
  const rename = () => {
    closeCard();
    return act(async () => {
      await expectChange([words.old], () => ask('rename', { ...words, digest }));
      say('check', h('span', {}, `Renamed in ${count(renamed.length, 'place')}`));
    });
  };
  const changes = renamed.map((place) => h('div', {}, h('code.faint', {}, placeName(place)), marked(place.excerpt, words)));
  const stays = left.map((place) => h('p', {}, h('code', {}, placeName(place)), ` ${place.reason}`));
  openCard(
    { title: `Rename “${words.old}” to “${words.new}” everywhere`, beside: () => box },
    h('div.choices', { tabindex: '0' }, ...changes),
    left.length > 0 && h('div.reason', {}, h('details', {}, h('summary', {}, `Left as it is in ${count(left.length, 'place')}`), ...stays)),
    h('footer', {}, button('Cancel', closeCard), button(`Rename in ${count(renamed.length, 'place')}`, rename, 'primary')),
  );
}

/**
 * @param {string} excerpt
 * @param {Words} words
 */
function marked(excerpt, words) {
  const [first, ...rest] = excerpt.split(words.old);
  return h('p.renamed', { dir: 'auto' }, first, ...rest.flatMap((text) => [h('del', {}, words.old), h('ins', {}, words.new), text]));
}
