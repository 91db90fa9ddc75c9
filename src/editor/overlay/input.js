// Decides for each event whether it is the overlay's, the edited text's or the page's. `boot.js`
// listens at the window, ahead of the page, which hears nothing of the first two kinds.

import { closeCard, isDialogOpen } from './card.js';
import { panel, toggleChanges } from './changes.js';
import { deliver, h } from './dom.js';
import { cancel, edit, finish, firstControl, step, typing } from './editing.js';
import { host, layer } from './host.js';
import { point } from './marker.js';
import { targetAt, targetIn } from './texts.js';
import { say } from './toast.js';
import { focusToolbar, mode } from './toolbar.js';

const PRESSES = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'touchstart', 'touchend', 'dragstart'];
const FOCUS = ['focus', 'blur', 'focusin', 'focusout'];
const CONTROLS = 'a[href], button, summary, input, select, textarea, [role=button]';

/**
 * The press of the pointer that the editor has taken from the page. All of its events follow the first.
 * @type {{ target?: import('./texts.js').Target, isInText?: boolean } | undefined}
 */
let press;
/** Whether the editor itself is moving the focus. */
let isActing = false;

export function listen() {
  addEventListener('pointermove', onMove, true);
  document.addEventListener('selectionchange', () => typing?.confineSelection());
  document.documentElement.addEventListener('pointerleave', () => isEngaged() || point(undefined));
}

/** @param {Event} event */
export function route(event) {
  // A script of the page may click as it likes.
  if (!event.isTrusted && PRESSES.includes(event.type) && event.target !== host) return;
  if (event instanceof KeyboardEvent) showThrough(event.altKey && event.key === 'Alt');
  const wasActing = isActing;
  isActing ||= event.target === host || PRESSES.includes(event.type) || event.type === 'keydown';
  const isTaken = FOCUS.includes(event.type) ? isOwnFocus(/** @type {FocusEvent} */ (event), wasActing) : take(event);
  isActing = wasActing;
  if (isTaken) event.stopImmediatePropagation();
}

/** @param {Event} event */
function take(event) {
  if (event.target === host) return onOverlay(event);
  if (PRESSES.includes(event.type)) return onPress(/** @type {PointerEvent} */ (event));
  if (event.type === 'wheel') return false;
  if (typing) return onTyping(event, typing);
  return event instanceof KeyboardEvent && event.type === 'keydown' && onPageKey(event);
}

/**
 * A menu closes when it hears that the focus has left it, and a dialog takes it back.
 * @param {FocusEvent} event
 * @param {boolean} isOwn
 */
function isOwnFocus({ target, relatedTarget }, isOwn) {
  return isOwn || [target, relatedTarget].some((it) => it && (it === host || it === typing?.target.element));
}

/** @param {Event} event */
function onOverlay(event) {
  const [target] = event.composedPath();
  const isField = target instanceof Element && target.closest('textarea, input, pre, .words, .reason p');
  if (event.type === 'pointerdown') press = undefined;
  if (event.type === 'mousedown' && !isField) event.preventDefault();
  if (event instanceof KeyboardEvent && event.type === 'keydown' && event.key === 'Escape' && !event.isComposing) escape(event);
  else deliver(event);
  return true;
}

/** @param {PointerEvent} event */
function onPress(event) {
  const { clientX: x, clientY: y } = event;
  if (event.type === 'pointerdown') press = event.button === 0 ? startPress(event) : undefined;
  // A key or a screen reader can click too.
  if (!press || (event.type === 'click' && event.detail === 0)) return Boolean(typing) && prevent(event);
  const isScrollBar = event.target instanceof Element && event.offsetX > event.target.clientWidth && event.target.clientWidth > 0;
  const isWanted = event.type.startsWith('touch') || event.type.startsWith('pointer') || (event.type === 'mousedown' && (press.isInText || isScrollBar));
  if (!isWanted) event.preventDefault();
  if (event.type === 'pointerup' && press.target) edit(press.target, { x, y });
  return true;
}

/** @param {PointerEvent} event */
function startPress(event) {
  const found = targetAt(event.clientX, event.clientY);
  const isTyped = (/** @type {Text} */ node) => typing?.target.runs.some((run) => run.nodes.includes(node));
  const isInText = found ? found.runs.some((run) => run.nodes.some(isTyped)) : event.target === typing?.target.element;
  if (isInText) return { isInText };

  const wasEngaged = isEngaged();
  finish();
  if (mode === 'browse' && !event.altKey) return wasEngaged ? {} : undefined;
  if (!found && !wasEngaged && event.target instanceof Element && event.target.closest(CONTROLS)) {
    say('browse', h('span', {}, 'There is no text here. Switch to Browse to use the page.'));
  }
  return { target: found };
}

/**
 * @param {Event} event
 * @param {import('./typing.js').Typing} typing
 */
function onTyping(event, typing) {
  if (event.type === 'compositionstart') typing.startComposition();
  else if (event.type === 'compositionend') typing.endComposition(/** @type {CompositionEvent} */ (event).data);
  else if (event.type === 'beforeinput') typing.beforeInput(/** @type {InputEvent} */ (event));
  else if (event instanceof ClipboardEvent && event.type === 'paste') prevent(event) && typing.insert(event.clipboardData?.getData('text/plain') ?? '');
  else if (event.type === 'drop') event.preventDefault();
  else if (event instanceof KeyboardEvent && event.type === 'keydown' && !event.isComposing) {
    const action = actionFor(event, typing);
    if (action) prevent(event) && action();
  }
  return true;
}

/**
 * @param {KeyboardEvent} event
 * @param {import('./typing.js').Typing} typing
 */
function actionFor({ key, code, shiftKey, ctrlKey, metaKey, altKey }, typing) {
  // On a Russian or Greek layout, `key` is not the Latin letter that a shortcut goes by.
  const shortcut = (ctrlKey || metaKey) && !altKey && (/^[a-z]$/i.test(key) ? key : code.replace('Key', '')).toLowerCase();
  if (key === 'Escape') return cancel;
  if (key === 'Enter' && !shiftKey) return finish;
  if (key === 'Tab' && !shiftKey && firstControl()) return () => firstControl()?.focus();
  if (key === 'Tab') return () => step(typing.target, shiftKey ? -1 : 1);
  // In a button, the space bar would press it.
  if (key === ' ' && typing.target.element.closest('button, summary')) return () => typing.insert(' ');
  if (shortcut === 'a') return () => typing.selectAll();
  if (shortcut === 'z' || shortcut === 'y') return () => typing.travel(shortcut === 'z' && !shiftKey);
  return undefined;
}

/** @param {KeyboardEvent} event */
function onPageKey(event) {
  if (event.key === 'Escape' && (isDialogOpen() || !panel.hidden)) return escape(event);
  if (event.altKey && event.shiftKey && event.code === 'KeyE') {
    focusToolbar();
    return prevent(event);
  }
  const isAsked = event.key === 'F2' || (event.key === 'Enter' && (mode === 'edit' || event.altKey));
  const target = isAsked && event.target instanceof Element && event.target !== document.body && targetIn(event.target);
  if (target) edit(target);
  return Boolean(target) && prevent(event);
}

/** @param {KeyboardEvent} event Closes one thing of the overlay's, and no dialog of the page. */
function escape(event) {
  if (typing) cancel();
  else if (isDialogOpen()) closeCard();
  else if (!panel.hidden) toggleChanges(false);
  else return false;
  return prevent(event);
}

/** @param {PointerEvent} event */
function onMove(event) {
  showThrough(event.altKey);
  if (isEngaged()) return;
  const isActive = (mode === 'edit' || event.altKey) && event.target !== host && event.pointerType !== 'touch';
  point(isActive ? targetAt(event.clientX, event.clientY) : undefined);
}

/** @param {boolean} isAltDown Then the toolbar gives way to the texts below it. */
function showThrough(isAltDown) {
  layer.classList.toggle('through', isAltDown);
}

const isEngaged = () => Boolean(typing) || isDialogOpen();

/** @param {Event} event */
function prevent(event) {
  if (event.cancelable) event.preventDefault();
  return true;
}
