// One text being edited, from the click to the save.

import { card, closeCard, openCard, openNote, reasonView } from './card.js';
import { button, h } from './dom.js';
import { field, leaveCard, openFields } from './fields.js';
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
/** @import { Translation, Verdict } from './types.js' */
/** @typedef {{ page: string, selector: string, original: string, texts: string[] }} Draft */

/** How long an app may take to show a draft's text again. */
const RESUME_MS = 5000;

/** @type {Typing | undefined} */
export let typing;
/** @type {{ run: Run, translation: Translation, input: HTMLTextAreaElement }[]} */
let translations = [];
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
  const changed = translations.filter(({ input }) => input.value !== input.defaultValue);
  const retranslated = (/** @type {Run} */ run) =>
    changed.filter((field) => field.run === run).map(({ translation: { language, file, text }, input }) => ({ language, file, old: text, new: input.value }));
  const typed = cancel();
  const all = target.runs.map((run, index) => ({ run, texts: typed[index], translations: retranslated(run) }));
  const retyped = all.filter(({ run, texts, translations }) => translations.length || texts.join('') !== textOf(run));
  if (retyped.length) save(target, retyped);
}

/** Puts the old text back, and gives what was typed. */
export function cancel() {
  const typed = typing?.stop() ?? [];
  typing = undefined;
  translations = [];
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

/** The fields for other languages follow the text in the order of Tab. */
export const firstTranslation = () => card.querySelector('textarea');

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
  const fields = verdicts.flatMap((verdict, index) =>
    verdict.translations.map((translation) => ({ run: parts[index].run, translation, ...field(languageName(translation.language), translation.text, finish) })),
  );
  translations = fields;
  const keys = h('span.keys', {}, h('kbd', {}, 'Enter'), 'saves', h('kbd', {}, 'Esc'), 'cancels');
  const head = h('div.source', {}, h('div', {}, ...summaryOf(mostOpen(verdicts))), keys);
  openNote(() => boxOf(target), head, ...[...effects].map((effect) => h('p.effect', {}, effect)), ...fields.map(({ view }) => view));
}

/** @param {string} tag */
function languageName(tag) {
  try {
    return new Intl.DisplayNames(['en'], { type: 'language' }).of(tag.replace('_', '-')) ?? tag;
  } catch {
    return tag;
  }
}
