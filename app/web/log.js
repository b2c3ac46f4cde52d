// The log of a whole game of Monopoly. A long one has 100,000 lines, so it is cut into blocks, and
// only those that have come into sight are filled.

import { h } from "#dom";
import { changed, goTo } from "#state";

const BLOCK_LINES = 50;
/** What a line is taken to need until it is drawn. */
const LINE_PIXELS = 26;
/** With more than so many filled, the next step empties those that are far from it. */
const MOST_FILLED = 8;

/** The lines that pass the filter, and how the list has been drawn. */
let list = {
  /** @type {LogLine[]} */ log: [],
  filter: "",
  /** @type {LogLine[]} */ lines: [],
  /** @type {Set<number>} */ filled: new Set(),
  /** The frame to which it has been scrolled. */
  frame: -1,
};

/** The index of the first line that is of this frame or a later one. @param {LogLine[]} lines @param {number} frame */
function firstFrom(lines, frame) {
  const index = lines.findIndex((it) => it.frame >= frame);
  return index < 0 ? lines.length : index;
}

/** @param {LogLine[]} lines @param {number} frame */
export function linesOf(lines, frame) {
  return lines.slice(firstFrom(lines, frame), firstFrom(lines, frame + 1));
}

/** @param {Shown} shown */
function filtered({ outline: { log }, work }) {
  const filter = JSON.stringify(work.filter);
  if (list.log === log && list.filter === filter) return list.lines;
  const { kind, seat, words } = work.filter;
  const lines = log.filter(
    (line) =>
      (!kind || line.kind === kind) &&
      (!seat || line.seats.includes(Number(seat))) &&
      line.text.toLowerCase().includes(words.trim().toLowerCase()),
  );
  list = { log, filter, lines, filled: new Set(), frame: -1 };
  return lines;
}

/** @param {Shown} shown */
export function log(shown) {
  const lines = filtered(shown);
  if (!lines.length) {
    list.frame = -1;
    return h("p", { class: "card log soft" }, "No line of the whole game fits.");
  }
  const { index } = shown.work;
  const present = firstFrom(lines, index);
  const marked = Math.min(present, lines.length - 1);
  const { filled } = list;
  if (list.frame !== index && filled.size > MOST_FILLED) filled.clear();
  for (const offset of [-1, 0, 1]) filled.add(Math.floor(marked / BLOCK_LINES) + offset);

  /** @param {number} at */
  function option(at) {
    const { frame, text } = lines[at];
    // With no line of its own, the present is a rule between the past and the future.
    const rule = frame === index ? "" : at === present ? "now-above" : at === marked ? "now-below" : "";
    return h(
      "div",
      {
        key: at,
        id: `line-${at}`,
        role: "option",
        class: `line ${rule} ${frame > index ? "soft" : ""}`,
        "aria-selected": frame === index,
        onclick: () => goTo(shown, frame),
      },
      h("span", {}, text),
      h("span", { class: "soft" }, shown.outline.headings[Math.max(frame - 1, 0)].name),
    );
  }
  const blocks = [];
  for (let first = 0; first < lines.length; first += BLOCK_LINES) {
    const length = Math.min(BLOCK_LINES, lines.length - first);
    const isFilled = filled.has(first / BLOCK_LINES);
    const style = isFilled ? undefined : `height: ${length * LINE_PIXELS}px`;
    blocks.push(
      h("div", { role: "none", style }, isFilled && Array.from({ length }, (_, at) => option(first + at))),
    );
  }
  const props = {
    class: "card log",
    role: "listbox",
    "aria-label": "Log",
    "aria-multiselectable": true,
    "aria-activedescendant": `line-${marked}`,
    tabindex: 0,
    onkeydown: (/** @type {KeyboardEvent} */ event) => step(shown, lines, event),
    onscroll: (/** @type {Event} */ event) => fillVisible(/** @type {HTMLElement} */ (event.target)),
    afterDraw: (/** @type {HTMLElement} */ element) => follow(element, index, marked),
  };
  return h("div", props, blocks);
}

/** Goes to the line before or after the present, or to an end. @param {Shown} shown @param {LogLine[]} lines @param {KeyboardEvent} event */
function step(shown, lines, event) {
  const { index } = shown.work;
  const targets = {
    ArrowUp: firstFrom(lines, index) - 1,
    ArrowDown: firstFrom(lines, index + 1),
    Home: 0,
    End: lines.length - 1,
  };
  if (!Object.hasOwn(targets, event.key) || event.shiftKey) return;
  event.preventDefault();
  const line = lines[Reflect.get(targets, event.key)];
  if (line) goTo(shown, line.frame);
}

/** @param {HTMLElement} element */
function fillVisible(element) {
  const count = list.filled.size;
  const top = element.scrollTop - element.clientHeight;
  const bottom = element.scrollTop + 2 * element.clientHeight;
  for (const [index, block] of [...element.children].entries()) {
    const { offsetTop, offsetHeight } = /** @type {HTMLElement} */ (block);
    if (offsetTop < bottom && offsetTop + offsetHeight > top) list.filled.add(index);
  }
  if (list.filled.size > count) changed();
}

/** Scrolls to the present when that has moved out of sight. @param {HTMLElement} element @param {number} frame @param {number} marked */
function follow(element, frame, marked) {
  const line = document.getElementById(`line-${marked}`);
  if (!line || (list.frame === frame && element.dataset.isPlaced)) return;
  list.frame = frame;
  element.dataset.isPlaced = "true";
  const top = line.offsetTop - element.scrollTop;
  if (top < 0 || top + line.offsetHeight > element.clientHeight - LINE_PIXELS)
    element.scrollTop = line.offsetTop - element.clientHeight / 3;
}
