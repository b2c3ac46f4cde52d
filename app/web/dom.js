// Making elements. Text only ever becomes text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {...(Node | string)} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function draw(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @param {string} name */
export function part(name) {
  return /** @type {HTMLElement} */ (document.querySelector(`[data-part="${name}"]`));
}

/** @param {string} label @param {() => unknown} onclick */
export function button(label, onclick, className = "") {
  return make("button", { type: "button", className, onclick }, label);
}

/** @param {string} ariaLabel @param {[value: string, label: string][]} options */
export function select(ariaLabel, options) {
  return make("select", { ariaLabel }, ...options.map(([value, label]) => new Option(label, value)));
}

/** @param {Seat} seat */
export function swatch(seat) {
  const dot = make("span", { className: "swatch" });
  dot.style.background = seat.colour;
  return dot;
}

/**
 * Replaces an element's children, and keeps the keyboard's place among them.
 * @param {HTMLElement} element
 * @param {...Node} children
 */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...children);
  if (!(focused instanceof HTMLElement)) return;
  const buttons = [...element.querySelectorAll("button")];
  const twin = buttons.find(
    (it) => it.textContent === focused.textContent && it.ariaLabel === focused.ariaLabel,
  );
  (focused.isConnected ? focused : (twin ?? buttons[0]))?.focus({ preventScroll: true });
}
