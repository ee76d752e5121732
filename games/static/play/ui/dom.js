// Elements are built, never parsed from strings, so no one's text can become markup.

/**
 * `on…` attributes are listeners, and `vars` sets CSS custom properties. An attribute or a child that is
 * false, null or undefined is left out.
 */
export const h = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const isShown = (value) => value !== false && value !== null && value !== undefined;

function build(element, attributes, children) {
  set(element, attributes ?? {});
  fill(element, children);
  return element;
}

export function set(element, { vars = {}, ...attributes }) {
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
  for (const [name, value] of Object.entries(attributes)) {
    const text = value === true ? "" : String(value);
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (!isShown(value)) element.removeAttribute(name);
    else if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
}

/**
 * Gives `redraw(facts, draw)`, which fills `element` only if the facts have changed. A control that had the
 * focus gets it back, if it is drawn again.
 */
export function redrawer(element) {
  let drawn;
  return (facts, draw) => {
    const key = JSON.stringify(facts ?? null);
    if (key !== drawn) keepingFocus(element, () => fill(element, draw()));
    drawn = key;
  };
}

const identity = (control) => control.getAttribute("href") ?? control.ariaLabel ?? control.textContent;

function keepingFocus(element, change) {
  const focused = document.activeElement;
  if (focused === element || !element.contains(focused)) return change();
  const twins = () =>
    [...element.querySelectorAll(focused.tagName)].filter((one) => identity(one) === identity(focused));
  const place = twins().indexOf(focused);
  change();
  (twins()[place] ?? twins()[0])?.focus({ preventScroll: true });
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
}
