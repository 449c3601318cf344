// Names and messages come from users and servers, so they only ever become text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`The page lacks #${id}.`);
}

/** @param {string} id */
export const part = id => find(id, HTMLElement);

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

/**
 * Changes only what differs, so that a click, the focus and a selection outlive each second's news.
 * @param {Element} parent
 * @param {(Node | string)[]} children
 */
export function show(parent, ...children) {
  children.forEach((child, index) => {
    const wanted = typeof child === "string" ? new Text(child) : child;
    const present = parent.childNodes[index];
    if (present instanceof Element && wanted instanceof Element && present.tagName === wanted.tagName) update(present, wanted);
    else if (!present) parent.append(wanted);
    else if (!present.isEqualNode(wanted)) present.replaceWith(wanted);
  });
  [...parent.childNodes].slice(children.length).forEach(extra => extra.remove());
}

/**
 * @param {Element} present
 * @param {Element} wanted
 */
function update(present, wanted) {
  // What is inside a figure belongs to plotly.js.
  if (present.tagName === "FIGURE") return;
  present.getAttributeNames().filter(name => !wanted.hasAttribute(name)).forEach(name => present.removeAttribute(name));
  [...wanted.attributes].forEach(({ name, value }) => present.setAttribute(name, value));
  show(present, ...wanted.childNodes);
}
