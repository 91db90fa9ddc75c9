// Builds the overlay's elements. Text only ever becomes a text node.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {(event: any) => unknown} Handler */

/** @type {WeakMap<EventTarget, Record<string, Handler>>} */
const handlers = new WeakMap();

const ICONS = {
  edit: 'M10.5 3 13 5.5 5.5 13H3v-2.5z',
  browse: 'M3.5 2.5l9 4.2-3.9 1.4-1.6 4.4z',
  page: 'M4 2h5l3 3v9H4zM6.3 8.2h3.4M6.3 11h3.4',
  changes: 'M2.5 8a5.5 5.5 0 1 0 1.7-4L2.5 5.6M2.5 2.8v2.8h2.8M8 5.2V8l2 1.3',
  lock: 'M3.5 7.2h9v6.3h-9zM5.5 7.2V5a2.5 2.5 0 0 1 5 0v2.2',
  check: 'M3 8.5l3.2 3.2L13 4.7',
  close: 'M4 4l8 8M12 4l-8 8',
  alert: 'M8 2.2l6.2 11H1.8zM8 6.5v3M8 11.4v.1',
};

/**
 * `h('button.primary', { onclick }, 'Save')`
 * @param {string} name A tag, with its classes.
 * @param {Record<string, string | boolean | undefined | Handler>} properties
 * @param {Child[]} children
 */
export function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(' ');
  for (const [key, value] of Object.entries(properties)) {
    if (typeof value === 'function') {
      handlers.set(element, { ...handlers.get(element), [key.slice('on'.length)]: value });
    } else if (value === true || typeof value === 'string') {
      element.setAttribute(key, value === true ? '' : value);
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Runs the nearest handler for an event. They are no listeners, as the event never gets that far:
 * it is stopped at the window, before the page can hear of it.
 * @param {Event} event
 */
export function deliver(event) {
  for (const target of event.composedPath()) {
    const handler = handlers.get(target)?.[event.type];
    if (handler) return void handler(event);
  }
}

/** @param {keyof ICONS} name */
export function icon(name) {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', ICONS[name]);
  svg.append(path);
  return svg;
}

/**
 * @param {string} label
 * @param {Handler} onclick
 * @param {'primary' | 'quiet' | 'plain'} look
 */
export const button = (label, onclick, look = 'plain') => h(`button.${look}`, { type: 'button', onclick }, label);

/** @param {() => void} onclick */
export const closeButton = (onclick) => h('button.quiet.square', { type: 'button', 'aria-label': 'Close', onclick }, icon('close'));

/** @param {import('./types.js').Place} place */
export const placeName = ({ file, line }) => `${file}:${line}`;

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;
