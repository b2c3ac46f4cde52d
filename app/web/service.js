// Where timelines come from.

import { part } from "#dom";

export const isServed = document.documentElement.dataset.service === "self";

/** @param {string} path @param {BodyInit} [body] */
async function ask(path, body) {
  const response = await fetch(path, body === undefined ? {} : { method: "POST", body }).catch(() => {
    throw new Error("The judge cannot be reached. Is it still running?");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (response.ok) return answer;
  let hint = response.status === 413 ? "; `boardjudge view` opens larger games" : "";
  if (path === "ui/review" && (hint || /stopped after/.test(answer.error)))
    hint = "; `boardjudge review` takes longer games";
  throw new Error(answer.error + hint);
}

/** @returns {Promise<Timeline | null>} */
export async function embeddedTimeline() {
  const packed = part("timeline").textContent;
  if (!packed) return null;
  const bytes = Uint8Array.from(atob(packed), (it) => it.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {File} file @returns {Promise<Timeline>} */
export function timelineOf(file) {
  return ask("ui/timeline", file);
}

/** @param {string} words @returns {Promise<ListedVariant[]>} */
export function findVariants(words) {
  return ask(`api/v1/variants?${new URLSearchParams({ game: "diplomacy", words })}`);
}

/** @param {Timeline} timeline @returns {Promise<Analysis>} */
export function evaluationOf({ file }) {
  return ask("ui/evaluation", file ?? "");
}

/** @param {Timeline} timeline @returns {Promise<Review>} */
export function reviewOf({ file }) {
  return ask("ui/review", file ?? "");
}

/**
 * The answer has only the frames that have changed, and the rest are taken from `timeline`.
 * @param {Action} action
 * @param {Timeline | null} timeline
 * @returns {Promise<BoardUpdate>}
 */
export async function analyse(action, timeline) {
  const have = timeline?.frames.at(-1)?.picture ?? [];
  /** @type {BoardUpdate} */
  const answer = await ask("ui/analysis", JSON.stringify({ action, file: timeline?.file, have }));
  answer.timeline.frames.unshift(...(timeline?.frames.filter((it) => it.step < answer.since) ?? []));
  answer.timeline.parts = { ...timeline?.parts, ...answer.timeline.parts };
  return answer;
}
