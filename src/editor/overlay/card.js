// The one card that floats beside a text, and what it can hold.

import { follow, placeBeside } from './anchor.js';
import { closeButton, fill, h, icon, placeName } from './dom.js';
import { layer, shadow } from './host.js';
import { hush } from './toast.js';

/** @import { Child } from './dom.js' */
/** @import { Excerpt, Reason, Words } from './types.js' */

export const card = h('section.card', { hidden: true });
layer.append(card);

/** @type {(() => void) | undefined} */
let onClose;

/**
 * @param {object} options
 * @param {string} options.title
 * @param {() => DOMRect} options.beside
 * @param {'lock' | 'alert'} [options.sign]
 * @param {() => void} [options.closed] Runs however the card goes away.
 * @param {Child[]} content
 */
export function openCard({ title, beside, sign, closed }, ...content) {
  const header = h('header', {}, sign && icon(sign), h('h2', {}, title), closeButton(closeCard));
  hush();
  show({ role: 'dialog', title, beside }, header, ...content);
  onClose = closed;
  card.tabIndex = -1;
  (card.querySelector('textarea') ?? card).focus({ preventScroll: true });
}

/**
 * A card that leaves the caret where it is.
 * @param {() => DOMRect} beside
 * @param {Child[]} content
 */
export function openNote(beside, ...content) {
  show({ role: 'status', title: 'About this edit', beside }, ...content);
}

export function closeCard() {
  const closed = onClose;
  onClose = undefined;
  if (shadow.activeElement instanceof HTMLElement && card.contains(shadow.activeElement)) shadow.activeElement.blur();
  card.hidden = true;
  fill(card);
  closed?.();
}

export const isDialogOpen = () => !card.hidden && card.getAttribute('role') === 'dialog';

/**
 * @param {string} name
 * @param {string} text
 * @param {() => void} submit
 */
export function field(name, text, submit) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    submit();
  };
  const input = /** @type {HTMLTextAreaElement} */ (h('textarea', { rows: '1', dir: 'auto', 'aria-label': name, onkeydown }, text));
  input.setSelectionRange(text.length, text.length);
  const about = h('div.about');
  return { input, about, view: h('label.field', {}, h('span', {}, name), input, about) };
}

/** @param {Reason} reason */
export function reasonView({ why, advice, detail, places }) {
  const listed = places.map((place) => h('code', {}, placeName(place)));
  const more = detail && h('details', {}, h('summary', {}, 'For a developer'), h('p', {}, detail), h('div.places', {}, ...listed));
  return h('div.reason', {}, h('p', {}, why), h('p.faint', {}, advice), more);
}

/**
 * @param {Words} words
 * @returns {string[][]} The old text and the new, each as what stays before, what differs, and what stays after.
 */
export function changedWords({ old, new: typed }) {
  const [before, after] = [old, typed].map((text) => text.trim().split(/(\s+)/));
  const isSame = (/** @type {number} */ at) => before.at(at)?.trim() === after.at(at)?.trim();
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && isSame(start)) start++;
  while (start + end < most && isSame(-1 - end)) end++;
  const cut = (/** @type {string[]} */ words) => [words.slice(0, start), words.slice(start, words.length - end), words.slice(words.length - end)];
  return [before, after].map((words) => cut(words).map((part) => part.join('')));
}

/** @param {Words} words */
export function wordsView(words) {
  const [before, after] = changedWords(words);
  /** @type {(tag: string, parts: string[]) => HTMLElement} */
  const line = (tag, [head, changed, tail]) => h(`p.${tag}`, { dir: 'auto' }, head, changed && h(tag, {}, changed), tail);
  return h('div.words', {}, line('del', before), words.new.trim() ? line('ins', after) : h('p.faint', {}, 'Removed'));
}

/**
 * @param {Excerpt} excerpt
 * @param {() => void} onclick
 */
export function excerptButton(excerpt, onclick) {
  const indent = Math.min(...excerpt.lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const lines = excerpt.lines.map((text, index) => {
    const number = excerpt.first + index;
    return h(number === excerpt.line ? 'span.own' : 'span', {}, h('i', {}, String(number)), text.slice(indent));
  });
  const name = placeName(excerpt);
  return h('button.excerpt', { type: 'button', 'aria-label': `Change ${name}`, onclick }, h('code', {}, name), h('pre', {}, ...lines));
}

/**
 * @param {{ role: string, title: string, beside: () => DOMRect }} options
 * @param {Child[]} content
 */
function show({ role, title, beside }, ...content) {
  closeCard();
  card.setAttribute('role', role);
  card.setAttribute('aria-label', title);
  fill(card, ...content);
  card.hidden = false;
  let box = beside();
  follow(card, () => {
    // Hot reload may replace the element, and then the card stays where it is.
    const now = beside();
    if (now.height) box = now;
    placeBeside(card, box, 'below');
  });
}
