// Texts that have no room for a caret, such as an `alt` or the title, are typed in fields.

import { card, closeCard, field, openCard } from './card.js';
import { button, fill, h } from './dom.js';
import { languageFields } from './languages.js';
import { mark, summaryOf } from './marker.js';
import { save } from './saving.js';
import { squash } from './shown.js';
import { spread } from './spread.js';
import { boxOf, metaName, textOf } from './texts.js';
import { textRuns, verdictsOf } from './verdicts.js';

/** @import { Run, Target } from './texts.js' */

/** @type {Record<string, string | undefined>} */
const NAMES = {
  placeholder: 'Placeholder',
  alt: 'Description of the image (alt)',
  title: 'Tooltip (title)',
  'aria-label': 'Name for screen readers (aria-label)',
  value: 'Caption',
  description: 'Description',
  'og:title': 'Title when shared',
  'og:description': 'Description when shared',
  'twitter:title': 'Title on X',
  'twitter:description': 'Description on X',
};

/** @type {(() => void) | undefined} */
let submitOpen;

/**
 * @param {Target} target
 * @param {{ title?: string, beside?: () => DOMRect, isWish?: boolean, next?: () => void }} options
 *   A wish is typed although the text is locked.
 */
export function openFields(target, { title = 'Edit', beside, isWish = false, next } = {}) {
  const runs = textRuns(target);
  /** @type {ReturnType<typeof languageFields>[]} */
  const languages = [];
  const submit = () => {
    const edits = fields.map(({ run, input }, index) => ({ run, input, translations: languages[index]?.retyped() ?? [] }));
    closeCard();
    // Each field is an edit of its own, which can be refused or undone alone.
    for (const { run, input, translations } of edits) {
      const isChanged = input.value !== input.defaultValue;
      if (isChanged || translations.length) save(target, [{ run, texts: isChanged ? retyped(run, input.value) : textsOf(run), translations }]);
    }
  };
  const fields = runs.map((run) => ({ run, ...field(nameOf(run), squash(textOf(run)), submit) }));
  const empty = !runs.length && h('p.faint', {}, 'This page has no title and no description.');
  const skip = next && button('Next text', () => (submit(), next()), 'quiet');
  const footer = h('footer', {}, skip, button('Cancel', closeCard), button(isWish ? 'Keep for a developer' : 'Save', submit, 'primary'));
  const closed = () => {
    submitOpen = undefined;
    mark(undefined);
  };
  openCard({ title, beside: beside ?? (() => boxOf(target)), closed }, ...fields.map(({ view }) => view), empty || footer);
  submitOpen = submit;
  if (!beside) mark(target, 'typing');
  if (isWish || empty) return;
  const showVerdicts = (/** @type {import('./types.js').Verdict[]} */ verdicts) => {
    for (const [index, { input, about, view }] of fields.entries()) {
      const verdict = verdicts[index];
      fill(about, h('div', {}, ...summaryOf(verdict)), ...verdict.effects.map((effect) => h('div', {}, effect)));
      input.readOnly = verdict.state === 'locked' && input.value === input.defaultValue;
      languages[index] = languageFields(verdict.languages, submit);
      if (languages[index].views.length) view.after(h('div.languages', {}, ...languages[index].views));
    }
  };
  // If copyback cannot be asked, the save will say so.
  verdictsOf(target).then(showVerdicts, () => {});
}

/** A click elsewhere saves what is in the fields, and closes any other card. */
export function leaveCard() {
  if (submitOpen) submitOpen();
  else if (!card.hidden) closeCard();
}

/** @param {Run} run */
const textsOf = (run) => (run.attribute ? [textOf(run)] : run.nodes.map((node) => node.data));

/** @param {Run} run */
function nameOf({ element, attribute }) {
  if (element.localName === 'title') return 'Title';
  if (element.localName === 'option') return 'Choice';
  return NAMES[element.localName === 'meta' ? metaName(element) : (attribute ?? '')] ?? 'Text';
}

/**
 * @param {Run} run
 * @param {string} typed
 */
function retyped(run, typed) {
  const old = textOf(run);
  const text = old.slice(0, old.search(/\S/)) + typed.replace(/\s*\n\s*/g, ' ').trim() + old.slice(old.trimEnd().length);
  const parts = run.nodes.map((node) => node.data);
  return run.attribute ? [text] : spread(parts, text, parts.map((part) => !/\p{L}/u.test(part)));
}
