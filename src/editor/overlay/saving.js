// A save, from Enter to what the person is told. It outlives a reload of the page.

import { ask, messageOf } from './api.js';
import { closeCard, excerptButton, isDialogOpen, openCard, reasonView, wordsView } from './card.js';
import { refreshChanges, toggleChanges, travel } from './changes.js';
import { button, h } from './dom.js';
import { busy } from './host.js';
import { look } from './look.js';
import { recall, remember } from './memory.js';
import { offerRename } from './renaming.js';
import { show } from './shown.js';
import { boxOf } from './texts.js';
import { hush, linger, say } from './toast.js';
import { forgetVerdicts } from './verdicts.js';
import { describe, selectorOf } from './view.js';

/** @import { Run, Target } from './texts.js' */
/** @import { Place, Progress, Retranslation, Save } from './types.js' */
/** @typedef {{ id: string, selector: string, save: Save, isLoadedWithText?: boolean, isWatchedHere?: boolean }} Job */

/** A save that takes longer says so. */
const QUICK_MS = 400;

/**
 * @param {Target} target
 * @param {{ run: Run, texts: string[], translations?: Retranslation[] }[]} retyped The runs are as the app made them.
 * @param {Place} [chosen] Among twins.
 */
export function save(target, retyped, chosen) {
  try {
    const { view, texts: indexes } = describe(retyped.map(({ run }) => run));
    const edits = retyped.map(({ texts, translations = [] }, at) => ({ text: indexes[at], new: texts.join(''), translations }));
    const showAll = () => retyped.map(({ run, texts }) => show(run, texts));
    start({ view, edits, chosen }, selectorOf(target.element), { showAll, beside: () => boxOf(target) });
  } catch (error) {
    say('alert', h('span', {}, messageOf(error)));
  }
}

/** Follows the saves that the page before this one had started. */
export function resumeSaves() {
  for (const job of recall().jobs ?? []) {
    const beside = () => (document.querySelector(job.selector) ?? document.body).getBoundingClientRect();
    settle(job, { showAll: () => [], beside }, () => ask('follow', { job: job.id }));
  }
}

/** @typedef {{ showAll: () => (() => void)[], beside: () => DOMRect }} Scene How a save shows on the page. */

/**
 * @param {Save} save
 * @param {string} selector
 * @param {Scene} scene
 */
function start(save, selector, scene) {
  const job = { id: crypto.randomUUID(), selector, save };
  remember({ jobs: [...(recall().jobs ?? []), job] });
  settle(job, scene, () => ask('save', { ...save, job: job.id }));
}

/**
 * @param {Job} job
 * @param {Scene} scene
 * @param {() => Promise<Progress>} begin
 */
function settle(job, scene, begin) {
  const takeBacks = scene.showAll();
  const takeBack = () => takeBacks.forEach((undo) => undo());
  const slow = setTimeout(() => say('working', h('span', {}, 'Saving…')), QUICK_MS);
  return busy(async () => {
    try {
      let progress = await begin();
      while (progress.state === 'look') {
        clearTimeout(slow);
        say('working', h('span', {}, 'Checking on the page…'));
        progress = await ask('follow', { job: job.id, turn: progress.turn, ...(await look(progress, job, takeBack)) });
      }
      if (progress.state !== 'saved') takeBack();
      tell(job, scene, progress);
    } catch (error) {
      // A request also fails when the page is being left, and the next one will follow the save.
      await new Promise((wake) => setTimeout(wake, QUICK_MS));
      takeBack();
      say('alert', h('span', {}, `Not saved. ${messageOf(error)}`));
    }
    clearTimeout(slow);
    forgetVerdicts();
    refreshChanges();
    // The write may be about to reload the page, and then the outcome is told again.
    setTimeout(() => remember({ jobs: recall().jobs?.filter(({ id }) => id !== job.id) }), 2 * QUICK_MS);
  });
}

/**
 * @param {Job} job
 * @param {Scene} scene
 * @param {Exclude<Progress, { state: 'look' }>} outcome
 */
function tell(job, scene, outcome) {
  const { view, edits } = job.save;
  const words = edits.map((edit) => ({ old: view.texts[edit.text].text, new: edit.new }));
  hush();
  if (outcome.state === 'saved') {
    const { files, notes } = outcome;
    const where = h('span', {}, files.length ? 'Saved to ' : 'The source has this text already', h('code', {}, files.join(', ')), ...notes.map((note) => h('small', {}, note)));
    const undo = files.length > 0 && button('Undo', () => travel('undo', (edit) => edit.entries.includes(job.id)), 'quiet');
    const actions = h('div.actions', {}, undo);
    say('check', where, actions);
    if (notes.length) offerReload(actions);
    if (files.length) offerRename(words, actions).then(linger);
  } else if (outcome.state === 'twins') {
    const choose = (/** @type {Place} */ { file, line }) => {
      closeCard();
      start({ ...job.save, chosen: { file, line } }, job.selector, scene);
    };
    const places = outcome.places.map((place) => excerptButton(place, () => choose(place)));
    const intro = h('p.faint', {}, 'The same words stand in several places, and the page did not show which of them this is.');
    openCard({ title: 'Which one is it?', beside: scene.beside }, intro, ...words.map(wordsView), h('div.choices', {}, ...places));
  } else if (isDialogOpen() || document.activeElement?.matches('[contenteditable]')) {
    // The person has gone on to another text, which keeps the caret.
    say('alert', h('span', {}, 'Not saved', h('small', {}, outcome.reason.why)), button('Changes', () => toggleChanges(true), 'quiet'));
  } else {
    const footer = h('footer', {}, h('span.faint', {}, 'Your words are kept under Changes.'), button('OK', closeCard));
    openCard({ title: 'Not saved', sign: 'alert', beside: scene.beside }, reasonView(outcome.reason), footer);
  }
}

/** @param {HTMLElement} actions Without hot reload, the other places that show a text are as they were. */
async function offerReload(actions) {
  if (!(await ask('hot', {}).catch(() => true))) actions.append(button('Reload', () => location.reload(), 'quiet'));
}
