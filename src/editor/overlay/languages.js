// A catalog's message in its other languages, each in a field of its own.

import { field } from './card.js';
import { h, icon } from './dom.js';

/** @import { Languages, Retranslation } from './types.js' */

/**
 * @param {Languages} languages
 * @param {() => void} submit
 * @returns {{ views: HTMLElement[], retyped: () => Retranslation[] }}
 */
export function languageFields({ fallback, others }, submit) {
  const fields = others.flatMap(({ language, file, text }) => (text === null ? [] : { language, file, old: text, ...field(nameOf(language), text, submit) }));
  for (const { input, language } of fields) input.lang = language.replace('_', '-');
  const missing = others.filter(({ text }) => text === null).map(({ language }) => nameOf(language));
  const warning = fallback && h('p.caution', { role: 'alert' }, icon('alert'), `${fallback[0].toUpperCase()}${fallback.slice(1)}.`);
  const note = missing.length > 0 && h('p.faint', {}, `Not translated into ${new Intl.ListFormat('en').format(missing)}`);
  return {
    views: [warning, ...fields.map(({ view }) => view), note].flatMap((view) => view || []),
    retyped: () => fields.flatMap(({ language, file, old, input }) => (input.value === input.defaultValue ? [] : { language, file, old, new: input.value })),
  };
}

/** @param {string} tag */
function nameOf(tag) {
  try {
    return new Intl.DisplayNames(['en'], { type: 'language' }).of(tag.replace('_', '-')) ?? tag;
  } catch {
    return tag;
  }
}
