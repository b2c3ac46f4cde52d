// Zooming and panning the picture, by wheel, drag, pinch, buttons and keys.

import { part } from "#dom";

/** Scales are in pixels for each unit of a picture, in which names are about 14 high. */
const ILLEGIBLE_SCALE = 0.28;
const LEGIBLE_SCALE = 0.85;
const GREATEST_SCALE = 3;
/** A pointer that moves less far than this has clicked, and not dragged. */
const CLICK_PIXELS = 12;

/** @typedef {{ x: number, y: number }} Point */

const stage = part("stage");
/** `zoom` is 1 when the whole picture is shown. The points are in the picture's units. */
let camera = {
  zoom: 1,
  centre: { x: 0, y: 0 },
  /** Where the unit that was picked last stands. @type {Point | null} */
  picked: null,
  /** The zoom that picking a unit has set, as against one that the user has chosen. */
  automaticZoom: 1,
};

/** Where the picture lies in the stage. The camera is kept within it. */
function layout() {
  const picture = stage.querySelector("svg");
  const box = picture?.viewBox.baseVal;
  const { clientWidth: width, clientHeight: height } = stage;
  if (!picture || !box || !width || !height) return;
  const fit = Math.min(width / box.width, height / box.height);
  camera.zoom = Math.max(Math.min(camera.zoom, GREATEST_SCALE / fit), 1);
  const scale = fit * camera.zoom;
  /** @param {number} at @param {number} start @param {number} length @param {number} pixels */
  const within = (at, start, length, pixels) => {
    const half = Math.min(pixels / scale, length) / 2;
    return Math.min(Math.max(at, start + half), start + length - half);
  };
  const x = within(camera.centre.x, box.x, box.width, width);
  const y = within(camera.centre.y, box.y, box.height, height);
  camera.centre = { x, y };
  return {
    picture,
    box,
    scale,
    left: width / 2 - (x - box.x) * scale,
    top: height / 2 - (y - box.y) * scale,
  };
}

export function placePicture() {
  const placed = layout();
  if (!placed) return;
  const { picture, box, scale, left, top } = placed;
  Object.assign(picture.style, {
    width: `${box.width * scale}px`,
    height: `${box.height * scale}px`,
    translate: `${left}px ${top}px`,
  });
}

/** The point of the picture that is at a point of the window. @param {Point} at @returns {Point} */
function pointAt(at) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  const scale = layout()?.scale ?? 1;
  const { x, y } = camera.centre;
  return { x: x + (at.x - left - width / 2) / scale, y: y + (at.y - top - height / 2) / scale };
}

/** Zooms, and keeps still what is at a point of the window. @param {number} factor @param {Point} at */
function zoomAt(factor, at) {
  const before = pointAt(at);
  camera.zoom *= factor;
  const after = pointAt(at);
  camera.centre = { x: camera.centre.x + before.x - after.x, y: camera.centre.y + before.y - after.y };
  placePicture();
}

/** Zooms on the unit that was picked, or else on the middle of what is shown. @param {number} factor */
export function zoom(factor) {
  camera.zoom *= factor;
  camera.centre = camera.picked ?? camera.centre;
  placePicture();
}

/** Moves the view by some pixels. @param {number} right @param {number} down */
export function pan(right, down) {
  const scale = layout()?.scale ?? 1;
  camera.centre = { x: camera.centre.x + right / scale, y: camera.centre.y + down / scale };
  camera.picked = null;
  placePicture();
}

export function showAll() {
  camera.zoom = 1;
  placePicture();
}

export function resetCamera() {
  camera = { zoom: 1, centre: { x: 0, y: 0 }, picked: null, automaticZoom: 1 };
}

/** For another step: a zoom that was only for picking a unit ends, and one that the user chose stays. */
export function forgetPick() {
  camera.picked = null;
  if (camera.zoom === camera.automaticZoom) showAll();
}

/** Puts a province's unit in the middle, and zooms in if names are too small to be read. @param {string} code */
export function centreOn(code) {
  const at = `[data-at="${CSS.escape(code)}"]`;
  const mark =
    stage.querySelector(`#units > ${at}`) ?? stage.querySelector(`#provinces > ${at}:not([data-coast])`);
  const scale = layout()?.scale;
  if (!mark || !scale) return;
  const { x, y, width, height } = mark.getBoundingClientRect();
  camera.picked = pointAt({ x: x + width / 2, y: y + height / 2 });
  const isIllegible = scale < ILLEGIBLE_SCALE;
  zoom(isIllegible ? LEGIBLE_SCALE / scale : 1);
  if (isIllegible) camera.automaticZoom = camera.zoom;
}

/**
 * Follows the wheel and the pointers. A click counts for what was under the pointer when it went down,
 * so it is not lost if the picture is drawn anew before it comes up.
 * @param {(target: Element) => void} onClick
 */
export function watchPointers(onClick) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {{ target: Element, at: Point } | null} */
  let press = null;
  const distance = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(a.x - b.x, a.y - b.y);

  stage.onpointerdown = ({ pointerId, button, target, x, y }) => {
    if (button !== 0) return;
    pointers.set(pointerId, { x, y });
    stage.setPointerCapture(pointerId);
    press = pointers.size === 1 && target instanceof Element ? { target, at: { x, y } } : null;
  };
  stage.onpointermove = ({ pointerId, x, y }) => {
    const from = pointers.get(pointerId);
    const to = { x, y };
    if (!from || (press && distance(press.at, to) < CLICK_PIXELS)) return;
    press = null;
    pointers.set(pointerId, to);
    const other = [...pointers.values()].find((it) => it !== to);
    if (other) zoomAt(distance(to, other) / Math.max(distance(from, other), 1), other);
    else pan(from.x - x, from.y - y);
    camera.picked = null;
  };
  stage.onpointerup = ({ pointerId }) => {
    if (pointers.delete(pointerId) && press) onClick(press.target);
    press = null;
  };
  stage.onpointercancel = ({ pointerId }) => {
    pointers.delete(pointerId);
    press = null;
  };
  stage.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as small turns of the wheel with Ctrl.
    const turn = Math.min(Math.max(pixels * (event.ctrlKey ? 5 : 1), -600), 600);
    camera.picked = null;
    zoomAt(Math.exp(-turn / 400), event);
  };
  new ResizeObserver(placePicture).observe(stage);
}
