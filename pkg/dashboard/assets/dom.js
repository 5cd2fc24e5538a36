// Pages have no ids of their own, since a document's headings may have any.
export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const parse = (html) => new DOMParser().parseFromString(html, 'text/html');
