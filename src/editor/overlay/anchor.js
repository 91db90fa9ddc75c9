// Keeps a part of the overlay beside a text, however the page scrolls or moves.

const GAP = 8;

/** @type {Map<HTMLElement, () => void>} */
const followers = new Map();
let frame = 0;

/**
 * Runs `place` now and for each frame, until `element` is hidden.
 * @param {HTMLElement} element
 * @param {() => void} place
 */
export function follow(element, place) {
  followers.set(element, place);
  cancelAnimationFrame(frame);
  tick();
}

function tick() {
  for (const [element, place] of followers) {
    if (element.hidden) followers.delete(element);
    else place();
  }
  if (followers.size) frame = requestAnimationFrame(tick);
}

/**
 * Puts `element` on the preferred side of `box` if it fits there, and always in the window.
 * @param {HTMLElement} element
 * @param {DOMRect} box
 * @param {'above' | 'below'} side
 */
export function placeBeside(element, box, side) {
  const { offsetWidth: width, offsetHeight: height } = element;
  const [above, below] = [box.top - height - GAP, box.bottom + GAP];
  const fitsBelow = below + height < innerHeight - 8 * GAP;
  const top = above >= GAP && (side === 'above' || !fitsBelow) ? above : below;
  const within = (/** @type {number} */ at, /** @type {number} */ most) => Math.round(Math.max(GAP, Math.min(at, most - GAP)));
  element.style.translate = `${within(box.left - 4, (element.parentElement?.clientWidth ?? 0) - width)}px ${within(top, innerHeight - height)}px`;
}
