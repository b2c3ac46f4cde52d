// Monopoly beside its board: the present step, the log, and what each player and the bank have.

import { button, card, h, row, select, swatch, withValue } from "#dom";
import { linesOf, log } from "#log";
import { goTo, update } from "#state";

const LANDMARKS = ["auction", "trade", "bankruptcy"];

/** @type {WeakMap<Outline, { kinds: string[], landmarks: LogLine[] }>} */
const indexes = new WeakMap();

/** @param {Outline} outline */
function indexOf(outline) {
  const index = indexes.get(outline) ?? {
    kinds: [...new Set(outline.log.map((line) => line.kind))].sort(),
    landmarks: outline.log.filter((line) => line.landmark),
  };
  indexes.set(outline, index);
  return index;
}

/** What has just happened. @param {Shown} shown */
export function presentLines({ outline, work }) {
  return linesOf(outline.log, work.index).map(({ text }) =>
    h("p", {}, `${text[0].toUpperCase()}${text.slice(1)}.`),
  );
}

/** @param {Shown} shown @param {DrawnFrame} [frame] */
export function ledger(shown, frame) {
  const { outline, work } = shown;
  const { filter } = work;
  const kinds = [["", "All events"], ...indexOf(outline).kinds.map((kind) => [kind, kind])];
  const seats = [["", "Everybody"], ...outline.seats.map((seat, at) => [`${at}`, seat.name])];
  return [
    h(
      "div",
      { class: "row jumps" },
      LANDMARKS.map((landmark) => jumps(shown, landmark)),
    ),
    h(
      "div",
      { class: "row filters" },
      select("Kind of event", kinds, filter.kind, (kind) => update(filter, { kind })),
      select("Player", seats, filter.seat, (seat) => update(filter, { seat })),
      h("input", {
        type: "search",
        "aria-label": "Search the log",
        placeholder: "Search",
        value: filter.words,
        oninput: withValue((words) => update(filter, { words })),
      }),
    ),
    log(shown),
    outline.speed_die.length > 0 &&
      h("details", { class: "card" }, h("summary", {}, "The Speed Die's faces"), terms(outline.speed_die)),
    frame?.panels.map((json, at) => holdings(JSON.parse(json), outline.seats[at])),
  ];
}

/** @param {Shown} shown @param {string} landmark */
function jumps(shown, landmark) {
  const { index } = shown.work;
  const lines = indexOf(shown.outline).landmarks.filter((line) => line.landmark === landmark);
  /** @param {string} label @param {string} way @param {LogLine | undefined} line */
  const jump = (label, way, line) =>
    button(label, () => line && goTo(shown, line.frame), {
      "aria-label": `${way} ${landmark}`,
      title: line ? `${way} ${landmark}` : `There is no ${way.toLowerCase()} ${landmark}`,
      "aria-disabled": !line,
    });
  return h(
    "span",
    {},
    jump(
      "‹",
      "Previous",
      lines.findLast((line) => line.frame < index),
    ),
    jump(
      `${landmark} ›`,
      "Next",
      lines.find((line) => line.frame > index),
    ),
  );
}

/** @param {Panel} panel @param {Seat} [seat] */
function holdings({ heading, summary, rows }, seat) {
  return card(heading, row(h("h3", {}, seat && swatch(seat), heading), summary), terms(rows));
}

/** @param {string[][]} rows */
function terms(rows) {
  return (
    rows.length > 0 &&
    h(
      "dl",
      {},
      rows.map(([term, text]) => [h("dt", {}, term), h("dd", {}, text)]),
    )
  );
}
