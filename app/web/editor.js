// Editing the position. Each button writes a change as `boardjudge edit` takes it.

import { button, make, refill, select } from "#dom";
import * as stage from "#stage";

/** What was picked last, so that it outlasts an edit. */
const last = { power: "", place: "" };

/** @param {Timeline} timeline @param {Board} board @param {Act} act */
export function editor({ seats, places }, { occupied }, act) {
  const power = select(
    "Power",
    seats.map(({ name }) => [name, name]),
  );
  const place = select(
    "Province",
    Object.entries(places).map(([code, { name }]) => [code, name]),
  );
  if (seats.some(({ name }) => name === last.power)) power.value = last.power;
  if (Object.hasOwn(places, last.place)) place.value = last.place;
  const tools = make("div", { className: "row" });
  const tool = (/** @type {string} */ label, /** @type {string} */ edit) =>
    button(label, () => act({ edit }));

  function render() {
    Object.assign(last, { power: power.value, place: place.value });
    const { units, centre } = places[last.place];
    const removal = occupied.includes(last.place) ? `remove ${last.place};` : "";
    stage.highlight([], [last.place]);
    refill(
      tools,
      ...units.map((unit) => tool(`Put ${unit}`, `${removal} add ${last.power}: ${unit}`)),
      ...(removal ? [tool("Remove the unit", removal)] : []),
      ...(centre
        ? [
            tool("Give the centre", `centre ${last.power}: ${last.place}`),
            tool("Free the centre", `centre none: ${last.place}`),
          ]
        : []),
    );
  }

  const typed = make("input", {
    type: "text",
    ariaLabel: "Edits",
    placeholder: "phase F1903M; clear; add France: A Par",
  });
  typed.onkeydown = ({ key }) => {
    if (key === "Enter") act({ edit: typed.value });
  };
  stage.listen((code) => {
    place.value = code;
    render();
  });
  render();
  return make(
    "section",
    { className: "card" },
    make("div", { className: "row filters", oninput: render }, power, place),
    tools,
    typed,
  );
}
