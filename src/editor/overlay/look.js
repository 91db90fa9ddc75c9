// Looks at the page for a trial, in this browser, where the person is logged in.

import { ask } from './api.js';
import { h } from './dom.js';
import { layer } from './host.js';
import { recall, remember } from './memory.js';
import { squash } from './shown.js';

/** @import { Job } from './saving.js' */
/** @import { Look } from './types.js' */
/** @typedef {{ seen: unknown } | { unseen: string }} Sight */

/** How long an app may take to fetch the text after a load, until that is known to show it. */
const FIRST_MS = 4000;
const LATER_MS = 15_000;
const POLL_MS = 50;

/**
 * A fresh load shows each change of the source, with or without hot reload. A text that it lacks,
 * as in an open dialog, is watched where it is.
 * @param {Look} visit
 * @param {Job} job
 * @param {() => void} takeBack Removes the typed text from the page.
 * @returns {Promise<Sight>}
 */
export async function look(visit, job, takeBack) {
  const readPage = await reader();
  if (job.isWatchedHere) return { seen: await readPage(window, visit.calm) };
  return inFrame(visit, async (fresh) => {
    if (job.isWatchedHere === undefined) {
      await until(() => shows(fresh, job), FIRST_MS);
      job.isLoadedWithText = shows(fresh, job);
      job.isWatchedHere = !job.isLoadedWithText && (await ask('hot', {}));
      remember({ jobs: recall().jobs?.map((other) => (other.id === job.id ? job : other)) });
      if (job.isWatchedHere) takeBack();
    } else if (job.isLoadedWithText) {
      await until(() => isFilled(fresh, job), Math.min(visit.limit, LATER_MS));
    }
    return readPage(job.isWatchedHere ? window : fresh, visit.calm);
  });
}

/** @returns {Promise<(window: Window, calmMs: number) => Promise<unknown>>} The function that a headless browser reads pages with. */
async function reader() {
  return (await import(new URL('read-page.js', import.meta.url).href)).readPage;
}

/**
 * @param {Window} window
 * @param {Job} job
 */
function shows(window, { selector, save: { view, edits } }) {
  const markup = window.document.querySelector(selector);
  const words = [markup?.textContent, ...[...(markup?.attributes ?? [])].map(({ value }) => value)].join(' ');
  const texts = edits.map((edit) => view.texts[edit.text]);
  return texts.every(({ text, meta }) => meta || squash(words).includes(squash(text)));
}

/**
 * Whether the text's place is there and holds something, old or new.
 * @param {Window} window
 * @param {Job} job
 */
function isFilled(window, { selector, save: { view, edits } }) {
  const element = window.document.querySelector(selector);
  const mayBeBlank = edits.some((edit) => view.texts[edit.text].attribute || !squash(edit.new));
  return Boolean(element && (mayBeBlank || squash(element.textContent ?? '')));
}

/**
 * @param {() => boolean} holds
 * @param {number} limitMs
 */
async function until(holds, limitMs) {
  for (const end = performance.now() + limitMs; !holds() && performance.now() < end; ) await new Promise((wake) => setTimeout(wake, POLL_MS));
}

/**
 * @param {Look} visit
 * @param {(window: Window) => Promise<unknown>} read
 * @returns {Promise<Sight>}
 */
async function inFrame({ page, limit }, read) {
  const frame = /** @type {HTMLIFrameElement} */ (h('iframe.trial', { src: location.origin + page, inert: true, title: 'Trial' }));
  frame.style.width = `${innerWidth}px`;
  frame.style.height = `${innerHeight}px`;
  const isLoaded = new Promise((resolve) => {
    frame.addEventListener('load', () => resolve(true));
    setTimeout(resolve, limit, false);
  });
  layer.prepend(frame);
  try {
    const loaded = (await isLoaded) && frame.contentDocument;
    if (!loaded || !frame.contentWindow) return { unseen: 'the page did not load' };
    const seen = await read(frame.contentWindow);
    return frame.contentDocument === loaded ? { seen } : { unseen: 'the page was reloaded' };
  } catch {
    return { unseen: 'the page went to another site' };
  } finally {
    frame.remove();
  }
}
