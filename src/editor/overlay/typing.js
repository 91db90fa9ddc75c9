// Typing in a text's own place. The browser shows the caret, but the edits are made here, and only
// to the data of the text nodes: a framework finds each of its nodes where it left it.

import { spread } from './spread.js';
import { isBlank } from './texts.js';

/** @import { Target } from './texts.js' */
/** @typedef {{ index: number, offset: number }} Position A place in one of the phrase's nodes. */
/** @typedef {{ texts: string[], start: Position, end: Position }} State */

/** Stands for a typed space where a real one would collapse. It is as wide. */
const SPACE = '\u2005';
/** Keeps a line for the caret in an emptied text. */
const NOTHING = '\u200b';

export class Typing {
  /** @type {State[]} */
  #done = [];
  /** @type {State[]} */
  #undone = [];
  /** @type {{ state: State, records: MutationRecord[] } | undefined} */
  #composition;
  #observer = new MutationObserver((records) => this.#noticed(records));
  #nodes;
  /** What the app has put into each node. */
  #originals;
  #collapses;
  /** The spaces around the phrase, which are layout and not text. */
  #edges;
  #editable;
  #style;

  /** @param {Target} target */
  constructor(target) {
    this.target = target;
    const element = /** @type {HTMLElement} */ (target.element);
    const style = getComputedStyle(element);
    this.#nodes = target.runs.flatMap((run) => run.nodes);
    this.#originals = this.#texts;
    this.#collapses = ['normal', 'nowrap'].includes(style.whiteSpace);
    const texts = this.#baseline;
    this.#edges = [texts[0].search(/[^ \t\n]|$/), texts[texts.length - 1].match(/[ \t\n]*$/)?.[0].length ?? 0];
    this.#editable = element.getAttribute('contenteditable');
    // An animation styles the element without touching its attributes.
    const caretColor = style.color === 'rgba(0, 0, 0, 0)' ? 'gray' : style.color;
    const look = { outlineStyle: 'none', userSelect: 'text', cursor: 'text', caretColor, overflowWrap: style.overflowWrap };
    this.#style = element.animate([look, look], { duration: Infinity });
    element.setAttribute('contenteditable', 'true');
    this.#observer.observe(element, { subtree: true, childList: true, characterData: true });
    this.#write(texts);
    this.focus();
  }

  focus() {
    /** @type {HTMLElement} */ (this.target.element).focus({ preventScroll: true });
    this.selectAll();
  }

  get isComposing() {
    return this.#composition !== undefined;
  }

  get isChanged() {
    return this.typed.join('') !== this.#baseline.join('');
  }

  /** Whether the app has taken some of the nodes away. */
  get isLost() {
    return !this.isComposing && this.#nodes.some((node) => !node.isConnected);
  }

  /** What each node is to hold. */
  get typed() {
    const baseline = this.#baseline;
    /** @type {(text: string, index: number) => string} */
    const clean = (text, index) => {
      for (const [mark, meaning] of [[SPACE, ' '], [NOTHING, '']]) {
        if (!baseline[index].includes(mark)) text = text.replaceAll(mark, meaning);
      }
      return this.#collapsed(text);
    };
    return this.#texts.map(clean);
  }

  /** The phrase's text before any typing. */
  get original() {
    return this.#originals.join('');
  }

  /**
   * Leaves the element as the app made it.
   * @returns {string[][]} For each run, what each of its nodes is to hold.
   */
  stop() {
    this.endComposition('');
    const shared = this.#sharedOut();
    this.#write(this.#originals);
    this.#observer.disconnect();
    this.#style.cancel();
    const { element } = this.target;
    if (this.#editable === null) element.removeAttribute('contenteditable');
    else element.setAttribute('contenteditable', this.#editable);
    if (element.contains(getSelection()?.anchorNode ?? null)) getSelection()?.removeAllRanges();
    return shared;
  }

  /** @param {string[]} texts Takes up a draft. */
  resume(texts) {
    if (texts.length !== this.#nodes.length) return;
    this.#write(texts);
    this.#select(this.#last, this.#last);
  }

  selectAll() {
    this.#select(this.#first, this.#last);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  placeCaret(x, y) {
    const caret = document.caretPositionFromPoint?.(x, y);
    const range = caret ? undefined : document.caretRangeFromPoint(x, y);
    const node = caret?.offsetNode ?? range?.startContainer;
    const position = node ? this.#position(node, caret?.offset ?? range?.startOffset ?? 0) : this.#last;
    this.#select(position, position);
  }

  /** The element may hold more than the phrase, such as an icon or a list. */
  confineSelection() {
    const range = this.#range;
    const isOwn = (/** @type {Node} */ node) => this.#nodes.some((own) => own === node);
    if (this.isComposing || !range || !this.target.element.contains(range.commonAncestorContainer)) return;
    if (!isOwn(range.startContainer) || !isOwn(range.endContainer)) this.#select(...this.#positions(range));
  }

  /** @param {InputEvent} event */
  beforeInput(event) {
    if (this.isComposing) return;
    event.preventDefault();
    const [range] = event.getTargetRanges();
    if (event.inputType.startsWith('delete')) this.insert('', range);
    else if (event.inputType.startsWith('history')) this.travel(event.inputType === 'historyUndo');
    else if (event.inputType === 'insertReplacementText') this.insert(event.dataTransfer?.getData('text/plain') ?? event.data ?? '', range);
    else if (event.inputType === 'insertLineBreak') this.insert('\n');
    else if (event.inputType.startsWith('insert')) this.insert(event.data ?? event.dataTransfer?.getData('text/plain') ?? '');
  }

  /**
   * @param {string} text
   * @param {AbstractRange | undefined} range
   */
  insert(text, range = this.#range) {
    const [start, end] = this.#positions(range);
    if (!text && start.index === end.index && start.offset === end.offset) return;
    this.#done.push(this.#state);
    this.#undone = [];
    const texts = this.#texts;
    const rest = texts[end.index].slice(end.offset);
    const head = texts[start.index].slice(0, start.offset);
    texts.fill('', start.index, end.index + 1);
    texts[end.index] = rest;
    // What replaces a link's words goes into the link, although the range starts just before it.
    const isAtEnd = start.index < end.index && start.offset === this.#nodes[start.index].length && start.offset > 0;
    const leavesLink = start.index === end.index && !rest && /^[^\p{L}\p{N}]/u.test(text) && this.#endsLink(start.index);
    const index = isAtEnd || leavesLink ? start.index + 1 : start.index;
    const before = index === start.index ? head.replace(NOTHING, '') : '';
    if (index !== start.index) texts[start.index] = head;
    const added = this.#collapses ? text.replace(/[ \t\r\n]+/g, ' ') : text.replaceAll('\r', '');
    const isEmptied = isBlank(before + added + texts.join('')) && !added;
    const typed = before + (isEmptied ? NOTHING : added);
    texts[index] = this.#spaced(typed, texts[index], index);
    this.#write(texts);
    const caret = { index, offset: typed.length };
    this.#select(caret, caret);
  }

  /** @param {boolean} isBack Undoes or redoes one input. */
  travel(isBack) {
    const [from, to] = isBack ? [this.#done, this.#undone] : [this.#undone, this.#done];
    const state = from.pop();
    if (!state) return;
    to.push(this.#state);
    this.#restore(state);
  }

  /** An input method cannot be stopped from changing the nodes, so that is taken back at its end. */
  startComposition() {
    this.insert('');
    this.#composition = { state: this.#state, records: [] };
  }

  /** @param {string} text */
  endComposition(text) {
    if (!this.#composition) return;
    const { state, records } = this.#composition;
    this.#composition = undefined;
    for (const { target, addedNodes, removedNodes, nextSibling } of [...records, ...this.#observer.takeRecords()].reverse()) {
      addedNodes.forEach((node) => node.parentNode?.removeChild(node));
      removedNodes.forEach((node) => target.insertBefore(node, nextSibling?.parentNode === target ? nextSibling : null));
    }
    this.#restore(state);
    this.insert(text);
  }

  get #texts() {
    return this.#nodes.map((node) => node.data);
  }

  get #baseline() {
    return this.#originals.map((text) => this.#collapsed(text));
  }

  get #range() {
    const selection = getSelection();
    return selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  }

  get #state() {
    const [start, end] = this.#positions(this.#range);
    return { texts: this.#texts, start, end };
  }

  get #first() {
    return { index: 0, offset: Math.min(this.#edges[0], this.#nodes[0].length) };
  }

  get #last() {
    const index = this.#nodes.length - 1;
    return { index, offset: Math.max(index ? 0 : this.#first.offset, this.#nodes[index].length - this.#edges[1]) };
  }

  /** @param {string} text */
  #collapsed(text) {
    return this.#collapses ? text.replace(/[ \t\r\n]+/g, ' ') : text;
  }

  /**
   * Joins the texts on either side of the caret, so that a space before it shows.
   * @param {string} before
   * @param {string} after
   * @param {number} index
   */
  #spaced(before, after, index) {
    if (!this.#collapses || this.#originals[index].includes(SPACE)) return before + after;
    const isLast = !/^\S/.test(after + this.#texts.slice(index + 1).join(''));
    const shown = isLast && before.length > (index ? 0 : this.#edges[0]) ? before.replace(/ $/, SPACE) : before;
    return (shown + after).replace(/(?<=\S)\u2005(?=\S)/g, ' ');
  }

  /** @param {number} index */
  #endsLink(index) {
    const link = this.#nodes[index].parentElement?.closest('a');
    return index + 1 < this.#nodes.length && link && !link.contains(this.#nodes[index + 1]);
  }

  /** The typed text by run and node, with emptied tags filled again where their words still stand. */
  #sharedOut() {
    const { runs, element } = this.target;
    /** @type {(texts: string[]) => string[][]} */
    const byRun = (texts) => runs.map((run) => texts.splice(0, run.nodes.length));
    const [old, originals] = [byRun(this.#baseline), byRun([...this.#originals])];
    const oldTexts = old.map((texts) => texts.join(''));
    let texts = byRun(this.typed).map((texts) => texts.join(''));
    if (texts.some((text, index) => isBlank(text) && !isBlank(oldTexts[index]))) {
      texts = spread(oldTexts, texts.join(''), runs.map((run) => run.element !== element));
    }
    // The space between two tags is no text of the source, so words that are typed there join the first.
    for (const [index, text] of oldTexts.entries()) {
      if (index === 0 || !isBlank(text)) continue;
      texts[index - 1] += texts[index].trimEnd();
      texts[index] = text;
    }
    return texts.map((text, index) => {
      const isValue = old[index].map((part) => !/\p{L}/u.test(part));
      return text === oldTexts[index] ? originals[index] : spread(old[index], this.#collapsed(text), isValue);
    });
  }

  /** @param {MutationRecord[]} records What the app writes meanwhile, as to a clock, is the new original. */
  #noticed(records) {
    if (this.#composition) return void this.#composition.records.push(...records);
    for (const { target } of records) {
      const index = this.#nodes.findIndex((node) => node === target);
      if (index >= 0) this.#originals[index] = this.#nodes[index].data;
    }
  }

  /** @param {string[]} texts */
  #write(texts) {
    for (const [index, node] of this.#nodes.entries()) {
      if (node.data !== texts[index]) node.data = texts[index];
    }
    this.#observer.takeRecords();
  }

  /** @param {State} state */
  #restore({ texts, start, end }) {
    this.#write(texts);
    this.#select(start, end);
  }

  /**
   * @param {Position} start
   * @param {Position} end
   */
  #select(start, end) {
    const [first, last] = [this.#nodes[start.index], this.#nodes[end.index]];
    getSelection()?.setBaseAndExtent(first, Math.min(start.offset, first.length), last, Math.min(end.offset, last.length));
  }

  /**
   * @param {AbstractRange | undefined} range
   * @returns {[Position, Position]}
   */
  #positions(range) {
    if (!range) return [this.#last, this.#last];
    return [this.#position(range.startContainer, range.startOffset), this.#position(range.endContainer, range.endOffset)];
  }

  /**
   * The place in the phrase that is nearest to a place in the document.
   * @param {Node} container
   * @param {number} offset
   */
  #position(container, offset) {
    const point = new Range();
    point.setStart(container, offset);
    const index = this.#nodes.findIndex((node) => node === container || (node.isConnected && point.comparePoint(node, 0) >= 0));
    const [first, last] = [this.#first, this.#last];
    const position = { index, offset: this.#nodes[index] === container ? offset : 0 };
    if (index < 0 || (index === last.index && position.offset > last.offset)) return last;
    return index === 0 && position.offset < first.offset ? first : position;
  }
}
