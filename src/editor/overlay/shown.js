// Shows a new text at once, and stays out of the way of the app that owns its nodes.

import { ask } from './api.js';
import { runsIn, textOf } from './texts.js';

/** @import { Run } from './texts.js' */

/** How long hot reload may take to bring the new text. */
const WATCH_MS = 60_000;
/** How long it may take to show an undo, before the page is reloaded. */
const CATCH_UP_MS = 5000;

/** @param {string} text */
export const squash = (text) => text.replace(/\s+/g, ' ').trim();

/**
 * @param {Run} run
 * @param {string[]} texts For each node, or for the attribute.
 * @returns {() => void} Puts the old text back, where the app has not written since.
 */
export function show({ element, nodes, attribute }, texts) {
  if (attribute) {
    const old = element.getAttribute(attribute) ?? '';
    element.setAttribute(attribute, texts[0]);
    return () => element.getAttribute(attribute) === texts[0] && element.setAttribute(attribute, old);
  }
  const olds = nodes.map((node) => node.data);
  const written = new Set(nodes.filter((_, index) => texts[index] !== olds[index]));
  const oldOf = (/** @type {Text} */ node) => (written.has(node) ? olds[nodes.indexOf(node)] : node.data);
  const takeBack = () => {
    observer.disconnect();
    written.forEach((node) => (node.data = oldOf(node)));
    written.clear();
  };
  // The source may divide the text among its nodes otherwise, and the app rewrites only those that differ.
  const observer = new MutationObserver((records) => {
    for (const { target } of records) written.delete(/** @type {Text} */ (target));
    const present = [...element.childNodes].filter((node) => node instanceof Text);
    const [now, without] = [present.map((node) => node.data), present.map(oldOf)].map((all) => squash(all.join('')));
    if (now !== without && without.includes(squash(texts.join(''))) && now.length > without.length) takeBack();
  });
  written.forEach((node) => (node.data = texts[nodes.indexOf(node)]));
  observer.observe(element, { subtree: true, childList: true, characterData: true });
  setTimeout(() => observer.disconnect(), WATCH_MS);
  return takeBack;
}

/**
 * Changes the source, and reloads the page if it shows the old words and does not follow by itself.
 * @param {string[]} outdated
 * @param {() => Promise<unknown>} write
 */
export async function expectChange(outdated, write) {
  const wanted = outdated.map(squash);
  const showing = () => {
    const texts = [...runsIn(document.documentElement, ['placeholder', 'alt', 'title', 'aria-label', 'value', 'content'])].map(textOf);
    return [document.title, ...texts].filter((text) => wanted.some((part) => squash(text).includes(part))).join('\n');
  };
  const before = showing();
  await write();
  if (before) setTimeout(() => showing() === before && location.reload(), (await ask('hot', {})) ? CATCH_UP_MS : 0);
}
