// Each seat's score over the game. A click goes to that step.

import { h, swatch } from "#dom";
import { goTo, lastIndex } from "#state";

const WIDTH = 400;
const HEIGHT = 100;
/** The room round the plot. The scale is on its left. */
const MARGIN = 8;
const LEFT = 52;
/** A longer game is drawn from a sample of its steps. */
const MOST_POINTS = 800;

/** @type {WeakMap<Outline, View>} */
const plots = new WeakMap();

/** @param {number} index @param {number} last */
function across(index, last) {
  return LEFT + ((WIDTH - LEFT - MARGIN) * index) / Math.max(last, 1);
}

/** The scale and the lines, which are the same at every step. @param {Outline} outline */
function plot({ headings, seats }) {
  const last = headings.length - 1;
  const highest = headings.reduce((most, { scores }) => Math.max(most, ...scores), 2);
  const unit = 10 ** Math.floor(Math.log10(highest));
  const top = Math.ceil(highest / (2 * unit)) * 2 * unit;
  const down = (/** @type {number} */ score) => HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * score) / top;
  const stride = Math.ceil(headings.length / MOST_POINTS);
  const sample = [...headings.keys()].filter((index) => index % stride === 0 || index === last);
  const ticks = [0, top / 2, top].map((score) => [
    h("path", { d: `M${LEFT} ${down(score)}H${WIDTH}`, stroke: "#d9d3c5" }),
    h("text", { x: LEFT - 4, y: down(score) + 4, "text-anchor": "end" }, `${score}`),
  ]);
  const lines = seats.map(({ colour }, seat) => {
    const points = sample.map((index) => `${across(index, last)},${down(headings[index].scores[seat])}`);
    return h("polyline", { points: points.join(" "), stroke: colour });
  });
  return h("g", {}, ticks, lines);
}

/** @param {Shown} shown */
export function chart(shown) {
  const { outline, work } = shown;
  const { measure, seats, headings } = outline;
  const last = lastIndex(shown);
  if (!plots.has(outline)) plots.set(outline, plot(outline));
  const onclick = (/** @type {MouseEvent} */ { clientX, currentTarget }) => {
    const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    goTo(shown, Math.round((last * (((clientX - left) * WIDTH) / width - LEFT)) / (WIDTH - LEFT - MARGIN)));
  };
  const { name, scores } = headings[work.index];
  const x = across(work.index, last);
  return h(
    "figure",
    { "data-part": "chart" },
    h(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${measure} over the game`, onclick },
      plots.get(outline),
      h("line", { x1: x, x2: x, y1: 0, y2: HEIGHT, stroke: "#25211c", "stroke-dasharray": 3 }),
    ),
    h(
      "figcaption",
      {},
      h("b", {}, `${measure[0].toUpperCase()}${measure.slice(1)} in ${name}: `),
      seats.map((seat, at) => h("span", {}, swatch(seat), `${seat.name} ${scores[at]}`)),
    ),
  );
}
