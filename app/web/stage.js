// The picture, its highlights, and clicks on its provinces.

import { forgetPick, placePicture, resetCamera, watchPointers } from "#camera";
import { clickPlace, isPlace, nextClicks } from "#clicks";
import { draw, h, part } from "#dom";
import { explain } from "#results";
import { liveBoard, state, update } from "#state";

const SVG = "http://www.w3.org/2000/svg";
const OUTLINE = { fill: "#fff", "fill-opacity": 0.4, stroke: "#1d4f91", "stroke-width": 5 };

const stage = part("stage");
/** What the picture in the stage is of. @type {{ frame?: DrawnFrame, shown?: Shown, title?: string, index?: number }} */
let drawn = {};

watchPointers((target) => {
  const { shown } = state;
  const frame = shown?.frames.get(shown.work.index);
  const code = target.closest("[data-at]")?.getAttribute("data-at");
  if (!shown || !frame || !code || !Object.hasOwn(shown.outline.places, code)) return;
  if (!liveBoard(shown))
    explain(
      shown,
      frame.orders.findIndex((order) => order.causes[0] === code),
    );
  else if (shown.work.isEditing) update(shown.editor, { place: code });
  else clickPlace(shown, code, target.getAttribute("data-coast") ?? undefined);
});

/** Until a frame has come, the one before it stays, faded. @param {Shown} shown */
export function drawStage(shown) {
  const { work, outline } = shown;
  const frame = shown.frames.get(work.index);
  if (drawn.shown !== shown) {
    if (drawn.title !== outline.title) resetCamera();
    stage.replaceChildren();
    drawn = { shown, title: outline.title };
  }
  // Judging keeps the index, but its frame has results.
  const hasBeenJudged = Boolean(frame?.orders.length) && !drawn.frame?.orders.length;
  if (drawn.index !== work.index || hasBeenJudged) forgetPick();
  drawn.index = work.index;
  stage.classList.toggle("stale", !frame);
  if (!frame) return;
  if (drawn.frame !== frame) {
    stage.replaceChildren(pictureOf(frame, outline));
    placePicture();
    drawn.frame = frame;
  }
  highlight(shown, frame);
}

/** @param {DrawnFrame} frame @param {Outline} outline */
function pictureOf(frame, { places }) {
  const picture = new DOMParser().parseFromString(frame.picture.join(""), "image/svg+xml").documentElement;
  // A title would hover over every province.
  const title = picture.querySelector("title");
  Object.assign(picture, { role: "img", ariaLabel: title?.textContent });
  title?.remove();

  const layer = picture.querySelector("g#provinces");
  layer?.setAttribute("style", "fill:none");
  const shapes = new Map([...(layer?.children ?? [])].map((shape) => [shape.id, shape]));
  for (const [code, { name, shape: id, coasts }] of Object.entries(places)) {
    for (const [coast, shapeId] of [["", id], ...Object.entries(coasts)]) {
      const shape = shapes.get(shapeId);
      shape?.setAttribute("data-at", code);
      if (coast) shape?.setAttribute("data-coast", coast);
      shape?.append(Object.assign(document.createElementNS(SVG, "title"), { textContent: coast || name }));
    }
  }
  return picture;
}

/** Stripes what may be picked, and outlines what has been. @param {Shown} shown @param {DrawnFrame} frame */
function highlight(shown, frame) {
  const { work, outline, explained } = shown;
  const causes = explained === undefined ? [] : (frame.orders[explained]?.causes ?? []);
  const codes = (/** @type {string[]} */ clicks) => clicks.filter(isPlace).map((it) => it.slice(1));
  let offered = causes.slice(1);
  let chosen = causes.slice(0, 1);
  if (liveBoard(shown)) {
    offered = work.isEditing ? [] : codes(nextClicks(shown, work.clicks));
    chosen = work.isEditing ? [shown.editor.place] : codes(work.clicks);
  }
  /** @param {View["props"]} style */
  const use = (style) => (/** @type {string} */ code) =>
    h("use", { href: `#${outline.places[code].shape}`, "data-place": code, ...style });
  const layer = stage.querySelector("g#highlights");
  if (layer) draw(layer, offered.map(use({ fill: "url(#stripes)" })), chosen.map(use(OUTLINE)));
  // All units and orders that had no part in the explained order fade.
  for (const mark of stage.querySelectorAll("g[data-at]"))
    mark.classList.toggle(
      "dimmed",
      causes.length > 0 && !causes.includes(mark.getAttribute("data-at") ?? ""),
    );
}
