// The outline around a text, and the tag that says where it comes from.

import { follow, placeBeside } from './anchor.js';
import { fill, h, icon, placeName } from './dom.js';
import { layer } from './host.js';
import { boxOf } from './texts.js';
import { mostOpen, verdictsOf } from './verdicts.js';

/** @import { Target } from './texts.js' */
/** @import { Verdict } from './types.js' */

const MARGIN = 4;

const outline = h('div.outline', { hidden: true });
const tag = h('div.tag', { role: 'tooltip', hidden: true });
layer.append(outline, tag);

/** @type {Target | undefined} */
let marked;
let isAsking = false;

/** @param {Target | undefined} target The text under the pointer. */
export function point(target) {
  const isSame = target?.element === marked?.element && target?.runs[0].nodes[0] === marked?.runs[0].nodes[0];
  if (isSame) return;
  mark(target, 'pointed');
  explain();
}

/**
 * @param {Target | undefined} target
 * @param {'pointed' | 'typing' | 'locked' | 'saving'} state
 */
export function mark(target, state = 'pointed') {
  marked = target;
  tag.hidden = true;
  outline.hidden = !target;
  outline.dataset.state = state;
  if (!target) return;
  follow(outline, () => {
    if (!target.element.isConnected) return mark(undefined);
    const box = boxOf(target);
    outline.style.translate = `${box.left - MARGIN}px ${box.top - MARGIN}px`;
    outline.style.width = `${box.width + 2 * MARGIN}px`;
    outline.style.height = `${box.height + 2 * MARGIN}px`;
    if (!tag.hidden) placeBeside(tag, box, 'above');
  });
}

/** @param {Verdict} verdict In a line. */
export function summaryOf({ state, place, places, reason }) {
  if (state === 'locked') return [icon('lock'), h('span', {}, reason?.why)];
  if (state === 'twins') return [h('span', {}, `${places.length} places could show this`)];
  const file = place && h('code', {}, placeName(place));
  return [file, state === 'trial' && h('span', {}, 'will be checked on the page')];
}

/** Asks about one text at a time, so that a moving pointer leaves no queue behind. */
async function explain() {
  const target = marked;
  if (isAsking || !target || outline.dataset.state !== 'pointed') return;
  isAsking = true;
  const verdict = await verdictsOf(target).then(mostOpen, () => undefined);
  isAsking = false;
  if (target !== marked) return void explain();
  if (!verdict || outline.dataset.state !== 'pointed') return;
  const advice = verdict.state === 'locked' && h('small', {}, verdict.reason?.advice);
  fill(tag, h('div', {}, ...summaryOf(verdict)), advice);
  if (verdict.state === 'locked') outline.dataset.state = 'locked';
  tag.dataset.state = verdict.state;
  tag.hidden = false;
  placeBeside(tag, boxOf(target), 'above');
}
