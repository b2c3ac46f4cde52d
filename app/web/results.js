// A judged phase of Diplomacy. Picking an order, here or on the map, explains it.

import { centreOn } from "#camera";
import { card, h, part, swatch } from "#dom";
import { update } from "#state";

/** Explains an order of the frame that is shown, or stops doing so. @param {Shown} shown @param {number} index */
export function explain(shown, index) {
  const order = index === shown.explained ? undefined : shown.frames.get(shown.work.index)?.orders[index];
  update(shown, { explained: order && index });
  part("panel").querySelector(".explained")?.scrollIntoView({ block: "nearest" });
  if (order?.causes.length) centreOn(order.causes[0]);
}

/** @param {Shown} shown @param {DrawnFrame} frame */
export function results(shown, { orders }) {
  /** @param {JudgedOrder} order @param {number} index */
  function line({ text, outcome, explanation }, index) {
    const isExplained = index === shown.explained;
    return h(
      "div",
      { key: index, class: isExplained ? "explained" : "" },
      h(
        "button",
        { class: "line", "aria-expanded": isExplained, onclick: () => explain(shown, index) },
        h("span", {}, text),
        h("span", { class: `soft ${outcome.join(" ")}` }, outcome.join(", ")),
      ),
      isExplained && h("div", { class: "explanation" }, explanation.split("\n").map(paragraph)),
    );
  }
  const cards = [...shown.outline.seats, null].map((seat, place) => {
    const own = orders.flatMap((order, index) =>
      order.seat === (seat && place) ? [line(order, index)] : [],
    );
    const name = seat?.name ?? "Others";
    return own.length > 0 && card(name, h("h3", {}, seat && swatch(seat), name), own);
  });
  return h("div", { key: `results ${shown.work.index}` }, cards);
}

/** A cause is indented under its effect. @param {string} line */
function paragraph(line) {
  const text = line.trimStart();
  const style = `margin-left: ${Math.min(line.length - text.length, 12) * 5}px`;
  return h("p", { class: text.startsWith("Rule:") ? "soft" : "", style }, text);
}
