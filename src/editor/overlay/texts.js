// The texts of a page, as a person sees them.

import { host } from './host.js';

/**
 * One text to the source: the text nodes between two tags, or an attribute.
 * @typedef {{ element: Element, nodes: Text[], attribute?: string }} Run
 */

/**
 * What one click edits. A phrase is typed in its place, and the others in fields.
 * @typedef {{ element: Element, runs: Run[], kind: 'phrase' | 'fields' }} Target
 */

const NOT_COPY = new Set(['script', 'style', 'template', 'noscript', 'textarea', 'iframe', 'canvas', 'video', 'audio', 'desc', 'title']);
const LABELS = ['placeholder', 'alt', 'aria-label', 'title'];
const METAS = ['description', 'og:title', 'og:description', 'twitter:title', 'twitter:description'];
const CONTROLS = 'a, button, summary, label, [role=button], [role=tab], [role=menuitem]';

/** @param {string} text A no-break space counts as a text to the source, but there is nothing to click. */
export const isBlank = (text) => !/\S/.test(text);

/** @param {Run} run */
export function textOf({ element, nodes, attribute }) {
  return attribute ? (element.getAttribute(attribute) ?? '') : nodes.map((node) => node.data).join('');
}

/** @param {Element} element */
export const metaName = (element) => element.getAttribute('name') ?? element.getAttribute('property') ?? '';

/**
 * An element's children, with the text nodes between two tags as one run. React puts comments between them.
 * @param {Element} element
 * @returns {(Run | Element)[]}
 */
export function partsOf(element) {
  /** @type {(Run | Element)[]} */
  const parts = [];
  for (const child of element.childNodes) {
    const last = parts.at(-1);
    if (child instanceof Element && child !== host) parts.push(child);
    // Vue and Svelte mark places with empty nodes.
    else if (!(child instanceof Text && child.data)) continue;
    else if (last && !(last instanceof Element)) last.nodes.push(child);
    else parts.push({ element, nodes: [child] });
  }
  return parts;
}

/**
 * Every text and every one of `attributes` in `element`, in order.
 * @param {Element} element
 * @param {string[]} attributes
 * @returns {Generator<Run>}
 */
export function* runsIn(element, attributes = []) {
  yield* attributeRuns(element, attributes);
  if (NOT_COPY.has(element.localName)) return;
  for (const part of partsOf(element)) {
    if (part instanceof Element) yield* runsIn(part, attributes);
    else if (!isBlank(textOf(part))) yield part;
  }
}

/**
 * The text at a point, or else the one that the control there shows.
 * @param {number} x
 * @param {number} y
 */
export function targetAt(x, y) {
  const stack = document.elementsFromPoint(x, y).filter((element) => element !== host);
  if (!stack.length) return undefined;
  /** @param {Text} node */
  const isHit = (node) => rectsOf(node).some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
  const [top] = stack;
  for (const element of stack) {
    const own = partsOf(element).flatMap((part) => (part instanceof Element ? passedThrough(part) : part.nodes));
    const node = NOT_COPY.has(element.localName) ? undefined : own.find((node) => !isBlank(node.data) && isHit(node));
    if (node) return phraseAround(node);
    // A link may be stretched over a whole card, but a backdrop hides what is below it.
    if (labelsOf(element) || getComputedStyle(element).backgroundColor !== 'rgba(0, 0, 0, 0)') break;
  }
  const control = top.closest(CONTROLS);
  return labelsOf(top) ?? (control ? targetIn(control) : ownPhrase(top));
}

/**
 * The first text that `element` shows, or else its labels.
 * @param {Element} element
 */
export function targetIn(element) {
  const run = [...runsIn(element)].find(isShown);
  return run ? phraseAround(run.nodes[0]) : labelsOf(element);
}

/**
 * The visible text after or before `from`; the first in view if there is none.
 * @param {Target | undefined} from
 * @param {1 | -1} step
 */
export function nextTarget(from, step) {
  const runs = [...runsIn(host.closest('dialog') ?? document.body, [...LABELS, 'value'])];
  const isFrom = (/** @type {Run} */ run) => from?.runs.some((own) => isSameRun(own, run));
  if (step < 0) runs.reverse();
  for (const run of runs.slice(runs.findLastIndex(isFrom) + 1).filter(isShown)) {
    const target = run.attribute ? labelsOf(run.element) : phraseAround(run.nodes[0]);
    if (target && (from || run.element.getBoundingClientRect().top >= 0)) return target;
  }
  return undefined;
}

/** @returns {Target} The title, and what search engines and social cards show. */
export function headTarget() {
  const titles = [...document.querySelectorAll('title')].filter((title) => title instanceof HTMLTitleElement).slice(0, 1);
  const metas = [...document.querySelectorAll('meta')].filter((meta) => METAS.includes(metaName(meta)));
  const runs = titles.flatMap(partsOf).flatMap((part) => (part instanceof Element ? [] : [part]));
  runs.push(...metas.flatMap((meta) => attributeRuns(meta, ['content'])));
  return { element: document.head, runs: runs.filter((run) => !isBlank(textOf(run))), kind: 'fields' };
}

/**
 * @param {Run} one
 * @param {Run} other
 */
export function isSameRun(one, other) {
  return one.element === other.element && one.attribute === other.attribute && one.nodes[0] === other.nodes[0];
}

/**
 * The box around what a target shows.
 * @param {Target} target
 */
export function boxOf({ element, runs }) {
  const boxes = runs.flatMap((run) => run.nodes).flatMap(rectsOf);
  if (!boxes.length) return (element.closest('select') ?? element).getBoundingClientRect();
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  return new DOMRect(left, top, right - left, bottom - top);
}

/**
 * The text of `node`'s element, with the links and bold words in it, as far as the nearest blocks.
 * @param {Text} node
 * @returns {Target | undefined}
 */
export function phraseAround(node) {
  const element = node.parentElement;
  if (!element) return undefined;
  /** @type {Run[][]} */
  const phrases = [[]];
  const gather = (/** @type {Element} */ parent) => {
    for (const part of partsOf(parent)) {
      const display = part instanceof Element ? getComputedStyle(part).display : '';
      if (!(part instanceof Element)) phrases[phrases.length - 1].push(part);
      else if (!/^(inline|none|contents)/.test(display)) phrases.push([]);
      // A badge or an icon is a box of its own.
      else if (/^(inline|contents)$/.test(display) && part instanceof HTMLElement && !NOT_COPY.has(part.localName)) gather(part);
    }
  };
  gather(element);
  const runs = phrases.find((phrase) => phrase.some((run) => run.nodes.includes(node))) ?? [];
  const hasText = (/** @type {Run} */ run) => !isBlank(textOf(run));
  const canHoldCaret = element instanceof HTMLElement && !element.matches(':disabled, :disabled *');
  if (!runs.some(hasText)) return undefined;
  return canHoldCaret
    ? { element, runs: runs.slice(runs.findIndex(hasText), runs.findLastIndex(hasText) + 1), kind: 'phrase' }
    : { element, runs: runs.filter(hasText), kind: 'fields' };
}

/** @param {Element} element The end of a paragraph's last line belongs to it too. */
function ownPhrase(element) {
  const run = partsOf(element).find((part) => !(part instanceof Element) && !isBlank(textOf(part)));
  const isCopy = !NOT_COPY.has(element.localName) && element !== document.body;
  return run && isCopy && !(run instanceof Element) ? phraseAround(run.nodes[0]) : undefined;
}

/**
 * @param {Element} element
 * @returns {Target | undefined}
 */
function labelsOf(element) {
  const isButton = element.matches('input:is([type=submit], [type=button], [type=reset])');
  const options = element instanceof HTMLSelectElement ? [...element.options].flatMap((option) => [...runsIn(option)]) : [];
  // A region's `aria-label` must not catch each click between its texts.
  const isLeaf = element.matches('select, textarea') || isBlank(element.textContent ?? '');
  const runs = [...attributeRuns(element, isButton ? ['value', ...LABELS] : LABELS), ...options.slice(0, 12)];
  return isLeaf && runs.length ? { element, runs, kind: 'fields' } : undefined;
}

/**
 * @param {Element} element
 * @param {string[]} attributes
 * @returns {Run[]}
 */
function attributeRuns(element, attributes) {
  return attributes.map((attribute) => ({ element, nodes: [], attribute })).filter((run) => !isBlank(textOf(run)));
}

/** @param {Element} element The text nodes of an element that a hit test does not report. */
function passedThrough(element) {
  const style = getComputedStyle(element);
  const isPassed = style.pointerEvents === 'none' || style.display === 'contents';
  return isPassed ? [...runsIn(element)].filter(isShown).flatMap((run) => run.nodes) : [];
}

/** @param {Run} run A text for screen readers only is a pixel wide. */
function isShown({ element, nodes }) {
  const box = element.getBoundingClientRect();
  const isLaidOut = nodes.length ? nodes.some((node) => rectsOf(node).length) : box.width > 0;
  const { visibility, opacity } = getComputedStyle(element);
  return isLaidOut && !(box.width === 1 && box.height === 1) && visibility === 'visible' && opacity !== '0';
}

/** @param {Text} node */
function rectsOf(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()].filter((box) => box.height > 0);
}
