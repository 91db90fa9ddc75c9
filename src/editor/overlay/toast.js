// A short message above the toolbar.

import { fill, h, icon } from './dom.js';

/** @import { Child } from './dom.js' */

const SHOWN_MS = 6000;

/** It is always there, so that a screen reader follows it. */
export const toasts = h('div.toasts', { role: 'status' });
let timer = 0;

/**
 * @param {'check' | 'alert' | 'browse' | 'working'} sign
 * @param {Child[]} content
 */
export function say(sign, ...content) {
  fill(toasts, h(`div.toast.${sign}`, {}, sign === 'working' ? h('span.spinner') : icon(sign), ...content));
  linger();
}

export function hush() {
  fill(toasts);
}

/** Gives the message its full time from now. It stays while it is pointed at, or at work. */
export function linger() {
  clearTimeout(timer);
  timer = window.setTimeout(() => (toasts.matches(':hover, :focus-within, :has(.working)') ? linger() : hush()), SHOWN_MS);
}
