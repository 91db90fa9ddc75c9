// The one element that the overlay adds to a page. It keeps itself on top, usable and unnoticed.

import { load } from './api.js';
import { h } from './dom.js';
import { hideJournal } from './journal.js';

export const host = document.createElement('copyback-editor');
export const shadow = host.attachShadow({ mode: 'open' });
/** A popover is in the top layer, where no `z-index`, `overflow` or `transform` reaches it. */
export const layer = h('div.layer', { popover: 'manual', lang: 'en' });

let pending = 0;
/** @type {Element | undefined} */
let home;

export async function mount() {
  // A constructed sheet needs no leave from the page's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(await load('style.css'));
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(layer);
  settle();
  const changes = { childList: true, subtree: true, attributeFilter: ['open', 'inert', 'aria-hidden'] };
  new MutationObserver(settle).observe(document, changes);
  document.addEventListener('toggle', settle, true);
}

/**
 * Marks the editor as busy until `work`, which may write, is done.
 * @template T
 * @param {() => Promise<T>} work
 */
export async function busy(work) {
  hideJournal();
  host.setAttribute('aria-busy', String(++pending > 0));
  try {
    return await work();
  } finally {
    host.setAttribute('aria-busy', String(--pending > 0));
  }
}

/** Outside a modal dialog all is inert, and a click outside a popover closes it. So the host moves in. */
function settle() {
  // What a dialog made of script does to all that is outside it.
  host.removeAttribute('inert');
  host.removeAttribute('aria-hidden');
  const open = document.querySelectorAll('dialog:modal, :popover-open:not([popover=manual], [popover=hint])');
  const wanted = [...open].at(-1) ?? document.body;
  if (!wanted || (wanted === home && host.isConnected)) return;
  home = wanted;
  host.remove();
  const before = layoutOf(wanted);
  wanted.append(host);
  // The page styles its `:last-child`.
  if (layoutOf(wanted) !== before) {
    if (wanted === document.body) wanted.after(host);
    else wanted.prepend(host);
  }
  layer.showPopover();
}

/** @param {Element} parent */
function layoutOf(parent) {
  const last = [...parent.children].findLast((child) => child !== host) ?? parent;
  const style = getComputedStyle(last);
  return JSON.stringify([parent.getBoundingClientRect(), last.getBoundingClientRect(), style.margin, style.borderWidth]);
}
