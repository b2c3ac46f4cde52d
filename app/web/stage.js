// The picture, its highlights, and clicks on its provinces.

import { draw, part } from "#dom";

const stage = part("stage");
/** @type {Timeline["places"]} */
let places = {};
/** @type {(code: string) => void} */
let onPick = () => {};

stage.onclick = ({ target }) => {
  const code = target instanceof Element && target.closest("[data-at]")?.getAttribute("data-at");
  if (code) onPick(code);
};

part("zoom").onclick = () => {
  part("zoom").ariaPressed = `${stage.classList.toggle("zoomed")}`;
};

/** @param {Timeline} timeline @param {Frame} frame */
export function show(timeline, frame) {
  const markup = frame.picture.map((key) => timeline.parts[key]).join("");
  const picture = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  // A title would hover over every province.
  const title = picture.querySelector("title");
  Object.assign(picture, { role: "img", ariaLabel: title?.textContent });
  title?.remove();
  const { scrollLeft, scrollTop } = stage;
  stage.replaceChildren(picture);
  stage.scrollTo(scrollLeft, scrollTop);

  places = timeline.places;
  const layer = picture.querySelector("g#provinces");
  layer?.setAttribute("style", "fill:none");
  const codes = new Map(Object.entries(places).map(([code, place]) => [place.shape, code]));
  for (const shape of layer?.children ?? []) {
    const code = codes.get(shape.id);
    if (!code) continue;
    shape.setAttribute("data-at", code);
    shape.classList.add("pickable");
    shape.append(draw("title", {}, places[code].name));
  }
}

/** @param {(code: string) => void} listener */
export function listen(listener) {
  onPick = listener;
}

/** @param {string[]} offered are striped @param {string[]} chosen are outlined */
export function highlight(offered, chosen) {
  /** @param {Record<string, string | number>} style */
  const use = (style) => (/** @type {string} */ code) =>
    draw("use", { href: `#${places[code].shape}`, "data-place": code, ...style });
  const outline = { fill: "#fff", "fill-opacity": 0.4, stroke: "#1d4f91", "stroke-width": 5 };
  stage
    .querySelector("g#highlights")
    ?.replaceChildren(...offered.map(use({ fill: "url(#stripes)" })), ...chosen.map(use(outline)));
}

/** Dims all units and orders but those in these provinces; with none, nothing is dimmed. @param {string[]} codes */
export function spotlight(codes) {
  for (const mark of stage.querySelectorAll("g[data-at]")) {
    mark.classList.toggle("dimmed", codes.length > 0 && !codes.includes(mark.getAttribute("data-at") ?? ""));
  }
  highlight(codes.slice(1), codes.slice(0, 1));
}
