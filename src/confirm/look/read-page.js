/* exported readPage */

/**
 * What a loaded page shows, once it has stood still for `calmMs`: the JSON of a `Snapshot`.
 *
 * @param {Window & typeof globalThis} window
 * @param {number} calmMs
 */
async function readPage(window, calmMs) {
  // A ticker never stands still.
  const longestMs = calmMs + 2000;

  await new Promise((resolve) => {
    const finish = () => {
      changes.disconnect();
      requests.disconnect();
      resolve(undefined);
    };
    let calm = setTimeout(finish, calmMs);
    const waitAgain = () => {
      clearTimeout(calm);
      calm = setTimeout(finish, calmMs);
    };
    const changes = new window.MutationObserver(waitAgain);
    const requests = new window.PerformanceObserver(waitAgain);
    // A transition's classes come and go.
    changes.observe(window.document, { subtree: true, childList: true, characterData: true, attributeFilter: ['class'] });
    requests.observe({ type: 'resource' });
    setTimeout(finish, longestMs);
  });

  /** @type {object[]} */
  const nodes = [];
  /** @type {(node: Node, depth: number) => void} */
  const visit = (node, depth) => {
    if (node.nodeType === node.TEXT_NODE) {
      nodes.push({ depth, text: node.nodeValue?.toWellFormed() });
    } else if (node.nodeType === node.ELEMENT_NODE) {
      const element = /** @type {Element} */ (node);
      const attributes = [...element.attributes].map(({ name, value }) => [name, value.toWellFormed()]);
      const tag = element.localName.toLowerCase();
      nodes.push({ depth, tag, attributes });
      if (tag !== 'script' && tag !== 'style') element.childNodes.forEach((child) => visit(child, depth + 1));
    }
  };
  visit(window.document.documentElement, 0);

  const [load] = /** @type {PerformanceNavigationTiming[]} */ (window.performance.getEntriesByType('navigation'));
  // Safari does not tell the status.
  return { status: load?.responseStatus || 200, nodes };
}
