/** Building elements. Strings always become text, never markup. */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {(Child | Child[])[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @param {string} name such as "p.muted.lines" @param {Attributes} [attributes] @param {(Child | Child[])[]} children */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = fill(document.createElement(tag), attributes, children);
  element.classList.add(...classes);
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The names whose value is true, as a class attribute. @param {Record<string, unknown>} names */
export function classes(names) {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}

/**
 * A button that does what a key does.
 * @param {{key: string, n?: number, cap?: string}} action `cap` is the key as it is shown
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function button({ key, n, cap }, attributes, ...children) {
  const own = { type: "button", "data-key": key, "data-n": n };
  return h("button", { ...own, ...attributes }, cap && [h("kbd", {}, cap), " "], ...children);
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Writes only what has changed, so that screen readers stay quiet. @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
