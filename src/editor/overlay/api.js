// Requests to copyback.

/** @import { Routes } from './types.js' */

// A page may replace `fetch` with a mock.
const fetch = window.fetch.bind(window);
/** @type {Promise<string> | undefined} */
let token;

/**
 * Rejects with a message for people.
 * @template {keyof Routes} Name
 * @param {Name} route
 * @param {Routes[Name][0]} message
 * @returns {Promise<Routes[Name][1]>}
 */
export async function ask(route, message) {
  const send = async () => post(route, message, await (token ??= post('token', {}).then(read)));
  let response = await send().catch(() => undefined);
  if (!response || response.status === 403) {
    // copyback has been started again, with another token.
    token = undefined;
    response = await send();
  }
  return read(response);
}

/** @param {string} name One of the overlay's own files. */
export async function load(name) {
  return (await fetch(new URL(name, import.meta.url))).text();
}

/**
 * @param {string} route
 * @param {unknown} message
 */
function post(route, message, token = '') {
  const headers = { 'content-type': 'application/json', 'x-copyback-token': token };
  const request = { method: 'POST', headers, body: JSON.stringify(message) };
  return fetch(new URL(`../api/${route}`, import.meta.url), request).catch(() => {
    throw new Error('copyback is not running. Start it again, then try once more.');
  });
}

/** @param {Response} response */
async function read(response) {
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
