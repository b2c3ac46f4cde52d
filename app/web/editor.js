// Editing the position. Most buttons write a change as `boardjudge edit` takes it.

import { act, sendTyped, type } from "#actions";
import { centreOn } from "#camera";
import { button, card, h, row, select, withValue } from "#dom";
import { update } from "#state";

/** @param {Shown} shown @param {Board} board */
export function editor(shown, board) {
  const { editor: chosen, outline, work } = shown;
  const { power, place } = chosen;
  const { units, centre } = outline.places[place];
  const phase = board.phases.some(([code]) => code === chosen.phase) ? chosen.phase : board.phase;
  const tool = (/** @type {string} */ label, /** @type {string} */ edit) =>
    button(label, () => act(shown, { edit }));
  const powers = outline.seats.map(({ name }) => [name, name]);
  const places = Object.entries(outline.places).map(([code, { name }]) => [code, name]);
  places.sort((a, b) => a[1].localeCompare(b[1]));
  const choosePlace = (/** @type {string} */ place) => {
    update(chosen, { place });
    centreOn(place);
  };
  const setPhase = () => {
    chosen.phase = "";
    act(shown, { edit: `phase ${phase}` });
  };

  return card(
    "Edit the position",
    h(
      "div",
      { class: "row filters" },
      select("Power", powers, power, (power) => update(chosen, { power })),
      select("Province", places, place, choosePlace),
    ),
    h(
      "div",
      { class: "row tools", tabindex: -1 },
      units.map((unit) => button(`Put ${unit}`, () => act(shown, { put: { power, unit, place } }))),
      centre && tool("Give the centre", `centre ${power}: ${place}`),
      centre && tool("Free the centre", `centre none: ${place}`),
      board.occupied.includes(place) && tool("Remove the unit", `remove ${place}`),
    ),
    row(tool("Clear all units", "clear units"), tool("Clear all centres", "clear centres")),
    h(
      "div",
      { class: "row field" },
      select("Phase", board.phases, phase, (phase) => update(chosen, { phase })),
      button("Set the phase", setPhase, { title: "A winter in which nobody has anything to do is skipped" }),
    ),
    h(
      "div",
      { class: "row field" },
      h("input", {
        type: "text",
        "aria-label": "Edits",
        placeholder: "Or type: add France: A Par",
        value: work.typed.edits,
        oninput: withValue((text) => type(shown, "edits", text)),
        onkeydown: (/** @type {KeyboardEvent} */ { key }) => {
          if (key === "Enter") sendTyped(shown, "edits");
        },
      }),
      button("Make the edit", () => sendTyped(shown, "edits")),
    ),
  );
}
