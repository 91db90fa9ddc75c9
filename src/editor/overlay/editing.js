// One text being edited, from the click to the save.

import { card, closeCard, excerptButton, openCard, openNote, reasonView } from './card.js';
import { button, h } from './dom.js';
import { leaveCard, openFields } from './fields.js';
import { languageFields } from './languages.js';
import { mark, summaryOf } from './marker.js';
import { recall, remember } from './memory.js';
import { save } from './saving.js';
import { squash } from './shown.js';
import { boxOf, nextTarget, phraseAround, runsIn, textOf } from './texts.js';
import { say } from './toast.js';
import { Typing } from './typing.js';
import { mostOpen, textRuns, verdictsOf } from './verdicts.js';
import { selectorOf } from './view.js';

/** @import { Run, Target } from './texts.js' */
/** @import { Excerpt, Place, Retranslation, Verdict } from './types.js' */
/** @typedef {{ page: string, selector: string, original: string, texts: string[] }} Draft */

/** How long an app may take to show a draft's text again. */
const RESUME_MS = 5000;

/** @type {Typing | undefined} */
export let typing;
/** @type {Map<Run, () => Retranslation[]>} What has been typed for each run in other languages. */
const translations = new Map();
/** @type {Place | undefined} */
let chosen;
let selector = '';

/**
 * @param {Target} target
 * @param {{ x: number, y: number }} [click] Absent where the keyboard led here.
 */
export function edit(target, click) {
  finish();
  const next = click ? undefined : () => step(target, 1);
  if (target.kind === 'fields') return openFields(target, { next });

  const [verdicts, parts] = [verdictsOf(target), textRuns(target).map((run) => ({ run, text: textOf(run) }))];
  const own = (typing = new Typing(target));
  selector = selectorOf(target.element);
  if (document.activeElement !== target.element) {
    cancel();
    return openFields(target, { next });
  }
  if (click) own.placeCaret(click.x, click.y);
  mark(target, 'typing');
  watch(own);
  // Typing does not wait for the verdict. If copyback cannot be asked, the save will say so.
  const heed = (/** @type {Verdict[]} */ all) => {
    const verdict = mostOpen(all);
    if (typing !== own) return;
    if (verdict.state === 'locked' && !own.isChanged) showLock(target, verdict, next);
    else showEffects(target, all, parts);
  };
  verdicts.then(heed, () => {});
}

/** Saves what has been typed, if anything. */
export function finish() {
  if (!typing) return leaveCard();
  const { target } = typing;
  const [others, place] = [target.runs.map((run) => translations.get(run)?.() ?? []), chosen];
  const typed = cancel();
  const all = target.runs.map((run, index) => ({ run, texts: typed[index], translations: others[index] }));
  const retyped = all.filter(({ run, texts, translations }) => translations.length || texts.join('') !== textOf(run));
  if (retyped.length) save(target, retyped, place);
}

/** Puts the old text back, and gives what was typed. */
export function cancel() {
  const typed = typing?.stop() ?? [];
  typing = undefined;
  translations.clear();
  chosen = undefined;
  closeCard();
  mark(undefined);
  return typed;
}

/**
 * Saves, and goes on to the next or the last text.
 * @param {Target | undefined} from
 * @param {1 | -1} direction
 */
export function step(from, direction) {
  finish();
  const target = nextTarget(from, direction);
  target?.element.scrollIntoView({ block: 'nearest' });
  if (target) edit(target);
}

/** @returns {HTMLElement | null} Other languages and twins follow the text in the order of Tab. */
export const firstControl = () => card.querySelector('textarea, button');

/** The save before this one may reload the page, or have its component made anew. */
export function keepDraft() {
  if (typing) remember({ draft: { page: location.href, selector, original: typing.original, texts: typing.typed } });
}

export async function resumeDraft() {
  const { draft } = recall();
  remember({ draft: undefined });
  if (draft?.page !== location.href) return;
  for (const end = performance.now() + RESUME_MS; performance.now() < end && !typing; await new Promise(requestAnimationFrame)) {
    const element = document.querySelector(draft.selector);
    const phrases = (element ? [...runsIn(element)] : []).filter((run) => run.element === element).map((run) => phraseAround(run.nodes[0]));
    const target = phrases.find((phrase) => phrase?.runs.map(textOf).join('') === draft.original);
    if (target) return resume(target, draft);
  }
  const typed = squash(draft.texts.join(''));
  if (typed !== squash(draft.original)) say('alert', h('span', {}, 'The page changed while you were typing', h('small', {}, typed)));
}

/**
 * @param {Target} target
 * @param {Draft} draft
 */
function resume(target, draft) {
  edit(target);
  typing?.resume(draft.texts);
}

/** @param {Typing} own */
function watch(own) {
  if (typing !== own) return;
  if (!own.isLost) return void requestAnimationFrame(() => watch(own));
  keepDraft();
  cancel();
  resumeDraft();
}

/**
 * @param {Target} target
 * @param {Verdict} verdict
 * @param {(() => void) | undefined} next
 */
function showLock(target, { reason }, next) {
  cancel();
  const wish = button('Suggest new words', () => openFields(target, { title: 'Suggest new words', isWish: true }));
  const footer = h('footer', {}, next && button('Next text', next, 'quiet'), wish);
  const options = { title: 'This text is locked', beside: () => boxOf(target), closed: () => mark(undefined) };
  openCard({ ...options, sign: 'lock' }, reason && reasonView(reason), footer);
  mark(target, 'locked');
}

/**
 * @param {Target} target
 * @param {Verdict[]} verdicts
 * @param {{ run: Run, text: string }[]} parts What each verdict is about.
 */
function showEffects(target, verdicts, parts) {
  const locked = verdicts.flatMap(({ state, reason }, index) => (state === 'locked' ? `“${squash(parts[index].text)}” is locked. ${reason?.why}` : []));
  const effects = new Set([...verdicts.flatMap((verdict) => verdict.effects), ...locked]);
  const languages = verdicts.flatMap((verdict, index) => {
    const { views, retyped } = languageFields(verdict.languages, finish);
    translations.set(parts[index].run, retyped);
    return views;
  });
  const keys = h('span.keys', {}, h('kbd', {}, 'Enter'), 'saves', h('kbd', {}, 'Esc'), 'cancels');
  const head = h('div.source', {}, h('div', {}, ...summaryOf(mostOpen(verdicts))), keys);
  // A choice is for a whole save, so it is of no use to a phrase of several texts.
  const twins = verdicts.length === 1 && verdicts[0].state === 'twins' ? twinsView(verdicts[0].places) : [];
  openNote(() => boxOf(target), head, ...[...effects].map((effect) => h('p.effect', {}, effect)), ...languages, ...twins);
}

/** @param {Excerpt[]} places A click chooses one, and saves if something has been typed. */
function twinsView(places) {
  const buttons = places.map((place, index) =>
    excerptButton(place, () => {
      chosen = { file: place.file, line: place.line };
      buttons.forEach((button, other) => button.setAttribute('aria-pressed', String(other === index)));
      if (typing?.isChanged) finish();
      else typing?.focus();
    }),
  );
  return [h('p.faint', {}, 'Choose one, or just save and the page will be checked.'), h('div.choices', {}, ...buttons)];
}
