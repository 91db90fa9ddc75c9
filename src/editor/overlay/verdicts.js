// Whether a text can be edited, asked before anything is typed.

import { ask } from './api.js';
import { isBlank, textOf } from './texts.js';
import { describe } from './view.js';

/** @import { Target } from './texts.js' */
/** @import { Verdict } from './types.js' */

/** The source may be changed elsewhere at any time, so an answer is kept only this long. */
const FRESH_MS = 3000;
/** From the most open to the least. */
const STATES = ['editable', 'trial', 'twins', 'locked'];

/** @type {{ key: unknown[], time: number, verdicts: Promise<Verdict[]> } | undefined} */
let last;

/**
 * A verdict for each of the target's texts.
 * @param {Target} target
 * @returns {Promise<Verdict[]>} In the order of {@link textRuns}.
 */
export async function verdictsOf(target) {
  const runs = textRuns(target);
  const key = [target.element, ...runs.map(textOf)];
  const isSame = last?.key.length === key.length && last.key.every((part, index) => part === key[index]);
  if (!last || !isSame || performance.now() - last.time > FRESH_MS) {
    last = { key, time: performance.now(), verdicts: ask('verdicts', describe(runs)) };
  }
  return last.verdicts;
}

export function forgetVerdicts() {
  last = undefined;
}

/** @param {Target} target The space between two tags is no text. */
export const textRuns = ({ runs }) => runs.filter((run) => !isBlank(textOf(run)));

/** @param {Verdict[]} verdicts A phrase is open if any part of it is. */
export function mostOpen(verdicts) {
  return verdicts.reduce((best, verdict) => (STATES.indexOf(verdict.state) < STATES.indexOf(best.state) ? verdict : best));
}
