// Frames are asked for when they are looked at, a batch at a time.

import { embeddedFrames } from "#embedded";
import { framesOf, isServed } from "#service";
import { changed, lastIndex, report } from "#state";

/** The frame whose batch could not be had, which is not asked for again until the user says so. */
const failed = /** @type {WeakMap<Shown, number>} */ (new WeakMap());

/**
 * @param {Shown} shown
 * @param {Frames} batch
 * @param {Map<string, string>} had The parts that the page had when it asked.
 */
export function addFrames(shown, { first, frames, parts }, had) {
  const texts = parts.map(({ key, text }) => text ?? had.get(key ?? "") ?? "");
  const textsOf = (/** @type {number[]} */ indexes) => indexes.map((index) => texts[index]);
  for (const [offset, frame] of frames.entries())
    shown.frames.set(first + offset, {
      ...frame,
      picture: textsOf(frame.picture),
      panels: textsOf(frame.panels),
    });
  shown.parts = new Map();
  for (const index of frames.at(-1)?.picture ?? []) {
    const { key } = parts[index];
    if (key) shown.parts.set(key, texts[index]);
  }
}

/** Asks for the frame that is shown if it is missing, or else for a neighbour. @param {Shown} shown */
export function loadFrames(shown) {
  const { index } = shown.work;
  const isMissing = (/** @type {number} */ at) => at >= 0 && at <= lastIndex(shown) && !shown.frames.has(at);
  const wanted = [index, index + 1, index - 1, index + 2].find(isMissing);
  if (wanted === undefined || shown.loading || failed.get(shown) === index) return;
  shown.loading = load(shown, wanted).finally(() => {
    shown.loading = undefined;
    changed();
  });
}

/** @param {Shown} shown @param {number} wanted */
async function load(shown, wanted) {
  const { outline, parts } = shown;
  const { index } = shown.work;
  try {
    const batch = await (isServed ? framesOf(shown, wanted) : embeddedFrames(wanted));
    if (!batch.frames.length) throw new Error("The judge has no such step.");
    // An analysis may have gone on in the meantime.
    if (shown.outline === outline) addFrames(shown, batch, parts);
  } catch (error) {
    failed.set(shown, index);
    const retry = () => {
      failed.delete(shown);
      changed();
    };
    if (wanted === index) report(error, ["Try again", retry]);
  }
}
