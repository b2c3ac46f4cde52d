// A judged phase of Diplomacy. Picking an order, here or on the map, explains it.

import { make, swatch } from "#dom";
import * as stage from "#stage";

/** @param {Timeline} timeline @param {Frame} frame */
export function results({ seats }, { entries }) {
  const explanation = make("div", { className: "explanation" });
  const lines = new Map(entries.map((entry) => [entry, line(entry)]));

  /** @param {Entry} entry */
  function line(entry) {
    const tags = make("span", { className: `soft ${entry.tags.join(" ")}` }, entry.tags.join(", "));
    const properties = { className: "line", ariaExpanded: "false", onclick: () => pick(entry) };
    return make("button", properties, make("span", {}, entry.text), tags);
  }

  /** @param {Entry | undefined} entry */
  function pick(entry) {
    const picked = entry && lines.get(entry)?.ariaExpanded === "false" ? entry : undefined;
    for (const [other, element] of lines) element.ariaExpanded = `${other === picked}`;
    stage.spotlight(picked?.causes ?? []);
    if (!picked) return explanation.remove();
    explanation.replaceChildren(...(picked.explanation ?? "").split("\n").map(paragraph));
    lines.get(picked)?.after(explanation);
    explanation.scrollIntoView({ block: "nearest" });
  }

  stage.listen((code) => pick(entries.find((entry) => entry.causes?.[0] === code)));
  return [...seats, null].flatMap((seat, index) => {
    const own = [...lines].filter(([entry]) => (entry.seats[0] ?? seats.length) === index);
    const heading = seat ? make("h3", {}, swatch(seat), seat.name) : make("h3", {}, "Others");
    return own.length ? [make("section", { className: "card" }, heading, ...own.map(([, it]) => it))] : [];
  });
}

/** A cause is indented under its effect. @param {string} line */
function paragraph(line) {
  const text = line.trimStart();
  const element = make("p", { className: text.startsWith("Rule:") ? "soft" : "" }, text);
  element.style.marginLeft = `${Math.min(line.length - text.length, 12) * 5}px`;
  return element;
}
