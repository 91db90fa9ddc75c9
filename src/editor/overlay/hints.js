// The source positions that dev builds leave on their elements. The editor works without them.

/** @import { Hint } from './types.js' */
/** @typedef {{ element: Element, file: string | null, place: string | null }} AstroMark */

/** @type {WeakMap<Element, Hint>} */
const astro = new WeakMap();

/** @param {AstroMark[]} marks */
export function rememberMarks(marks) {
  for (const { element, file, place } of marks) {
    const [line, column] = (place ?? '').split(':').map(Number);
    if (file && line > 0 && column > 0) astro.set(element, { file, end: [line, column] });
  }
}

/**
 * @param {Element} element
 * @returns {Hint | undefined}
 */
export function hintOf(element) {
  const hint = astro.get(element) ?? svelte(element) ?? vue(element) ?? react(element);
  return typeof hint?.file === 'string' ? hint : undefined;
}

/**
 * @param {any} element
 * @returns {Hint | undefined}
 */
function svelte({ __svelte_meta: meta }) {
  const { file, line, column, char } = meta?.loc ?? {};
  // Before version 5, which has no `char`, lines are counted after preprocessing.
  return file && (char === undefined ? { file, start: [line, column + 1] } : { file });
}

/** @param {any} element */
function vue({ __vnode: node }) {
  return node && { file: node.ctx?.type?.__file };
}

/**
 * React's lines are those after a bundler's own preamble, so only the file is of use.
 * @param {any} element
 */
function react(element) {
  const fiber = element[Object.keys(element).find((key) => key.startsWith('__reactFiber$')) ?? ''];
  // Version 19 keeps a stack, in which the component follows the JSX runtime.
  const frame = String(fiber?._debugStack?.stack).split('\n')[2] ?? '';
  return fiber && { file: fiber._debugSource?.fileName ?? frame.match(/\/\/[^\s?]*?(\/[^\s?]+\.[jt]sx)[?:]/)?.[1] };
}
