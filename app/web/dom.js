// Describing elements, and bringing the document into line with a description.
//
// An element that stays is never made anew, so it keeps the focus, its caret and its scroll position.
// Text only ever becomes text nodes.

const SVG = "http://www.w3.org/2000/svg";

/** What each node was last drawn from. @type {WeakMap<Node, { key: string, props: View["props"] }>} */
const drawnFrom = new WeakMap();

/**
 * `props` are attributes, except for these: `key` tells the element from its siblings, `value` and
 * `on…` are set as properties, and `afterDraw` is called with the element once it is up to date.
 * @param {string} tag
 * @param {View["props"]} props
 * @param {...Child} children
 * @returns {View}
 */
export function h(tag, props, ...children) {
  return { tag, props, children: flatten(children) };
}

/** @param {Child[]} children @returns {(View | string)[]} */
function flatten(children) {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : child ? [child] : []));
}

/** @param {Element} parent @param {...Child} children */
export function draw(parent, ...children) {
  /** @type {(() => void)[]} */
  const afterwards = [];
  patchChildren(parent, flatten(children), afterwards);
  for (const call of afterwards) call();
}

/** @param {Element} parent @param {(View | string)[]} views @param {(() => void)[]} afterwards */
function patchChildren(parent, views, afterwards) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const keys = views.map((view) => {
    const key = typeof view === "string" ? "" : `${view.tag} ${view.props.key ?? view.props.class ?? ""}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return `${key} ${counts.get(key)}`;
  });
  const wanted = new Set(keys);
  /** @type {Map<string, ChildNode>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = drawnFrom.get(node)?.key ?? "";
    if (wanted.has(key)) kept.set(key, node);
    else node.remove();
  }

  let next = parent.firstChild;
  for (const [index, view] of views.entries()) {
    const node = kept.get(keys[index]) ?? create(view, parent);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof view !== "string") patchElement(/** @type {Element} */ (node), view, afterwards);
    else if (node.nodeValue !== view) node.nodeValue = view;
    drawnFrom.set(node, { key: keys[index], props: typeof view === "string" ? {} : view.props });
  }
}

/** @param {View | string} view @param {Element} parent */
function create(view, parent) {
  if (typeof view === "string") return document.createTextNode(view);
  return document.createElementNS(view.tag === "svg" ? SVG : parent.namespaceURI, view.tag);
}

/** @param {Element} element @param {View} view @param {(() => void)[]} afterwards */
function patchElement(element, { props, children }, afterwards) {
  const old = drawnFrom.get(element)?.props ?? {};
  for (const name of Object.keys({ ...old, ...props })) {
    const value = props[name];
    if (["key", "value", "afterDraw"].includes(name) || value === old[name]) continue;
    if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
    else if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, `${value}`);
  }
  patchChildren(element, children, afterwards);
  // A list takes its value only once it has its options.
  if ("value" in props && Reflect.get(element, "value") !== props.value)
    Reflect.set(element, "value", props.value);
  const { afterDraw } = props;
  if (typeof afterDraw === "function") afterwards.push(() => afterDraw(element));
}

/**
 * Does some drawing. If that removes what has the focus, the focus goes to the nearest element round it
 * that can take it, and never to a button that the user has not chosen. Only an element that is marked
 * `data-menu` passes it on to its first button.
 * @param {() => void} drawing
 */
export function keepingFocus(drawing) {
  const path = [];
  for (let at = document.activeElement; at; at = at.parentElement) path.push(at);
  drawing();
  const nearest = path.find((it) => it.isConnected && !it.closest("[hidden]"));
  if (nearest === path[0]) return;
  const holder = nearest?.closest("[tabindex]") ?? part("main");
  const target = (holder.matches("[data-menu]") && holder.querySelector("button")) || holder;
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
}

/** @param {string} name */
export function part(name) {
  return /** @type {HTMLElement} */ (document.querySelector(`[data-part="${name}"]`));
}

/** @param {string} label @param {(event: MouseEvent) => unknown} onclick @param {View["props"]} [props] */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", key: label, onclick, ...props }, label);
}

/**
 * A handler that ignores the second click of a double click, which would land on whatever the first
 * has brought under the pointer.
 * @param {() => unknown} action
 */
export function singleClick(action) {
  return (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2) action();
  };
}

/** A handler that is given its field's text. @param {(value: string) => unknown} action */
export function withValue(action) {
  return (/** @type {Event} */ event) => action(/** @type {HTMLInputElement} */ (event.target).value);
}

/**
 * @param {string} label
 * @param {string[][]} options Each has a value and a text.
 * @param {string} value
 * @param {(value: string) => unknown} choose
 */
export function select(label, options, value, choose) {
  return h(
    "select",
    { key: label, "aria-label": label, value, oninput: withValue(choose) },
    options.map(([value, text]) => h("option", { value }, text)),
  );
}

/** @param {...Child} children */
export function row(...children) {
  return h("div", { class: "row" }, children);
}

/** @param {string} label @param {...Child} children */
export function card(label, ...children) {
  return h("div", { class: "card", key: label, role: "group", "aria-label": label, tabindex: -1 }, children);
}

/** @param {Seat} seat */
export function swatch({ colour }) {
  return h("span", { class: "swatch", style: `background: ${colour}` });
}
