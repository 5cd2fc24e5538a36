// Changes only what the server has changed. The rest keeps its scrolling, selection and focus, and what scripts have added.

// sent has, for each node that came from the server, that node as the server last had it.
const sent = new WeakMap();

export function adopt(live, original = live.cloneNode(true)) {
  sent.set(live, original);
  live.childNodes.forEach((child, i) => adopt(child, original.childNodes[i]));
  return live;
}

// morph leaves alone each element for which isHeld(live, next) is true.
export function morph(live, next, isHeld) {
  const before = sent.get(live);
  if (before.isEqualNode(next)) return;
  if (live.nodeType !== Node.ELEMENT_NODE) {
    live.nodeValue = next.nodeValue;
  } else if (isHeld(live, next)) {
    return;
  } else {
    morphAttributes(live, before, next);
    morphChildren(live, next, isHeld);
  }
  sent.set(live, next);
}

function morphAttributes(live, before, next) {
  for (const { name } of before.attributes) {
    if (!next.hasAttribute(name)) live.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (before.getAttribute(name) !== value) live.setAttribute(name, value);
  }
}

const kindOf = (node) => `${node.nodeName} ${node.dataset?.key ?? ''}`;

function morphChildren(live, next, isHeld) {
  const unused = Map.groupBy([...live.childNodes].filter((child) => sent.has(child)), kindOf);
  const wanted = [...next.childNodes].map((child) => {
    const match = unused.get(kindOf(child))?.shift();
    if (!match) return adopt(document.importNode(child, true), child);
    morph(match, child, isHeld);
    return match;
  });
  for (const child of [...unused.values()].flat()) child.remove();

  // A node that is moved loses its focus and its scrolling, so text is put around the elements.
  const elements = wanted.filter((child) => child.nodeType === Node.ELEMENT_NODE);
  let following = null;
  for (const child of elements.toReversed()) {
    const isInOrder = child.parentNode === live && (!following || child.compareDocumentPosition(following) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (!isInOrder) live.insertBefore(child, following);
    following = child;
  }
  following = null;
  for (const child of wanted.toReversed()) {
    const isMisplaced = child.nodeType !== Node.ELEMENT_NODE && (child.parentNode !== live || child.nextSibling !== following);
    if (isMisplaced) live.insertBefore(child, following);
    following = child;
  }
}
