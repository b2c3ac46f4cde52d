// Each seat's score over the game. A click goes to that step.

import { draw, make, part, swatch } from "#dom";

const [WIDTH, HEIGHT, MARGIN] = [400, 100, 8];

/**
 * Draws the chart, and returns what marks a frame on it.
 * @param {Timeline} timeline
 * @param {(index: number) => void} go
 */
export function chart({ frames, seats, measure }, go) {
  const span = Math.max(frames.length - 1, 1);
  const top = frames.reduce((most, frame) => Math.max(most, ...frame.scores), 1);
  const x = (/** @type {number} */ index) => MARGIN + ((WIDTH - 2 * MARGIN) * index) / span;
  const y = (/** @type {number} */ score) => HEIGHT - MARGIN - ((HEIGHT - 3 * MARGIN) * score) / top;
  const lines = seats.map(({ colour }, seat) => {
    const points = frames.map((frame, index) => `${x(index)},${y(frame.scores[seat])}`).join(" ");
    return draw("polyline", {
      points,
      fill: "none",
      stroke: colour,
      "stroke-width": 2,
      "stroke-linejoin": "round",
    });
  });
  const cursor = draw("line", { y1: 0, y2: HEIGHT, stroke: "#25211c", "stroke-dasharray": 3 });
  const plot = draw(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${measure} over the game` },
    draw("path", { d: `M0 ${y(top)}H${WIDTH}M0 ${y(0)}H${WIDTH}`, stroke: "#d9d3c5" }),
    draw("text", { x: MARGIN, y: 12, "font-size": 11, fill: "#655f55" }, `${measure}: ${top}`),
    ...lines,
    cursor,
  );
  plot.onclick = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    go(Math.round((span * (((clientX - left) * WIDTH) / width - MARGIN)) / (WIDTH - 2 * MARGIN)));
  };
  const caption = make("figcaption", {});
  part("chart").replaceChildren(plot, caption);

  return (/** @type {number} */ index) => {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${x(index)}`);
    const { scores } = frames[index];
    caption.replaceChildren(
      ...seats.map((seat, at) => make("span", {}, swatch(seat), `${seat.name} ${scores[at]}`)),
    );
  };
}
