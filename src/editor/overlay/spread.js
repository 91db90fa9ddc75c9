// Shares a retyped text out among the nodes that held the old one.

/**
 * Each part that still stands in `text` keeps its words, so that a link stays on them, and a number
 * stays in the node that the app will update. The rest goes to the parts between.
 * @param {string[]} parts
 * @param {string} text
 * @param {boolean[]} isInner Which parts are in a tag of their own, or are a value.
 * @returns {string[]}
 */
export function spread(parts, text, isInner) {
  if (parts.length <= 1) return parts.map(() => text);
  // JSX spells a space beside a tag as a node of its own.
  const [first, last] = [parts[0], parts[parts.length - 1]];
  if (!first.trim() && text.startsWith(first)) return [first, ...spread(parts.slice(1), text.slice(first.length), isInner.slice(1))];
  if (!last.trim() && text.endsWith(last)) return [...spread(parts.slice(0, -1), text.slice(0, -last.length), isInner), last];
  const kept = [...parts.keys()].filter((index) => placeOf(parts[index], text) >= 0);
  // An inner part is to stay as it is, and the others can take more words.
  const telling = kept.filter((index) => parts[index].trim());
  const anchor = telling.find((index) => isInner[index]) ?? telling.at(0);
  if (anchor === undefined) {
    const taker = Math.max(0, parts.findIndex((_, index) => !isInner[index]));
    return parts.map((_, index) => (index === taker ? text : ''));
  }
  const start = placeOf(parts[anchor], text);
  const [before, after] = [text.slice(0, start), text.slice(start + parts[anchor].length)];
  const left = spread(parts.slice(0, anchor), before, isInner.slice(0, anchor));
  const right = spread(parts.slice(anchor + 1), after, isInner.slice(anchor + 1));
  return [...left, (left.length ? '' : before) + parts[anchor] + (right.length ? '' : after), ...right];
}

/**
 * Where `part` stands in `text`, and not in the middle of a word or a number.
 * @param {string} part
 * @param {string} text
 */
function placeOf(part, text) {
  const isInWord = (/** @type {number} */ at) => at > 0 && /^([\p{Lu}\p{Ll}]{2}|\d\d)$/u.test(text.slice(at - 1, at + 1));
  for (let at = part ? text.indexOf(part) : -1; at >= 0; at = text.indexOf(part, at + 1)) {
    if (!isInWord(at) && !isInWord(at + part.length)) return at;
  }
  return -1;
}
