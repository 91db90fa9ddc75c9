// Describes texts to copyback: each with its exact path, among the texts and links around it.

import { hintOf } from './hints.js';
import { isSameRun, metaName, partsOf, runsIn, textOf } from './texts.js';

/** @import { Run } from './texts.js' */
/** @import { View, ViewElement, ViewText } from './types.js' */

/** Texts and links that are sent from each side. */
const AROUND = 32;

let since = performance.timeOrigin;

// Hot reload always fetches something, so the page is no older than the last script or data it asked for.
new PerformanceObserver((entries) => {
  for (const entry of /** @type {PerformanceResourceTiming[]} */ (entries.getEntries())) {
    const isCode = ['script', 'fetch', 'other'].includes(entry.initiatorType) && !entry.name.includes('/__copyback/');
    if (isCode) since = Math.max(since, performance.timeOrigin + entry.startTime);
  }
}).observe({ type: 'resource' });

/**
 * @param {Run[]} runs
 * @returns {{ view: View, texts: number[] }} `texts` are the indexes of `runs` in the view.
 */
export function describe(runs) {
  const attributes = new Set(['href', 'src', ...runs.flatMap((run) => run.attribute ?? [])]);
  const all = runs.some(isInHead) ? runs : [...runsIn(document.body, [...attributes])];
  const found = runs.map((run) => all.findIndex((other) => isSameRun(run, other)));
  if (found.includes(-1)) throw new Error('The page has changed meanwhile. Click the text again.');
  const first = Math.max(0, Math.min(...found) - AROUND);

  /** @type {View} */
  const view = { url: location.pathname + location.search + location.hash, since: Math.floor(since), elements: [], texts: [] };
  /** @type {Map<Element, number>} */
  const indexes = new Map();
  /** @type {(element: Element) => number} */
  const indexOf = (element) => {
    if (!indexes.has(element)) {
      const parent = element.parentElement === document.documentElement ? null : element.parentElement;
      const described = { ...describeElement(element), parent: parent ? indexOf(parent) : undefined };
      indexes.set(element, view.elements.push(described) - 1);
    }
    return indexes.get(element) ?? 0;
  };
  view.texts = all.slice(first, Math.max(...found) + AROUND + 1).map((run) => describeText(run, indexOf(run.element)));
  for (const { element } of runs) view.elements[indexOf(element)].hint = hintOf(element);
  return { view, texts: found.map((index) => index - first) };
}

/**
 * A selector that finds `element` again after the page is made anew.
 * @param {Element} element
 * @returns {string}
 */
export function selectorOf(element) {
  const step = `${CSS.escape(element.localName)}:nth-of-type(${nthOf(element)})`;
  return element.parentElement ? `${selectorOf(element.parentElement)}>${step}` : step;
}

/** @param {Run} run Next streams these into the body. */
const isInHead = ({ element }) => element.matches('title, meta');

/**
 * @param {Element} element
 * @returns {ViewElement}
 */
function describeElement(element) {
  // In a form, `element.id` may be the field that is named so.
  const id = element.getAttribute('id') || undefined;
  return { tag: element.localName.toLowerCase(), id, classes: [...element.classList], nth: nthOf(element) };
}

/**
 * @param {Run} run
 * @param {number} element
 * @returns {ViewText}
 */
function describeText(run, element) {
  const { attribute, nodes } = run;
  const text = textOf(run);
  if (run.element.localName === 'meta') return { element, text, meta: metaName(run.element) };
  if (attribute) return { element, text, attribute };
  const parts = partsOf(run.element);
  if (parts.length === 1) return { element, text };
  const counted = parts.filter((part) => (part instanceof Element ? part.localName === 'span' : /[^ \t\n\r\f]/.test(textOf(part))));
  const index = counted.findIndex((part) => !(part instanceof Element) && part.nodes[0] === nodes[0]);
  return { element, text, run: index + 1 };
}

/** @param {Element} element */
function nthOf(element) {
  let nth = 1;
  for (let other = element.previousElementSibling; other; other = other.previousElementSibling) {
    if (other.localName === element.localName) nth++;
  }
  return nth;
}
