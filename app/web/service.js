// What the page asks of its service.

import { gzip } from "#files";
import { state } from "#state";

const { service, token = "" } = document.documentElement.dataset;

export const isServed = service === "self";

/** The request was not refused, and may succeed if it is sent again. */
export class Unreachable extends Error {}

/** @param {string} path @param {Record<string, string>} query @param {BodyInit} [body] */
async function ask(path, query, body) {
  const unreachable = () => {
    throw new Unreachable("The judge cannot be reached. Is it still running?");
  };
  const address = `${path}?${new URLSearchParams(query)}`;
  const response = await fetch(address, body ? { method: "POST", body } : {}).catch(unreachable);
  const answer = await response.blob().catch(unreachable);
  if (response.ok) return answer;
  if (response.status > 501) throw new Unreachable("The judge is busy, or cannot be reached.");
  if (response.status === 413)
    throw new Error("it is too large for this service. On your own machine, `boardjudge view` opens it");
  const refusal = await jsonIn(answer).catch(() => ({ error: response.statusText }));
  throw new Error(refusal.error);
}

/** @param {Blob} answer */
async function jsonIn(answer) {
  return JSON.parse(await answer.text());
}

/** @param {string} seenBy @returns {Record<string, string>} */
function audience(seenBy) {
  if (seenBy.startsWith("@")) return { seat: seenBy.slice(1) };
  return seenBy ? { private: "" } : {};
}

/** @param {Shown} shown @param {string} route @param {Record<string, string>} query */
async function askAbout({ opening, work, files, seenBy }, route, query = {}) {
  if (opening === state.own) return ask(`ui/own/${route}`, { ...query, token });
  if (!files.packed) return ask(`ui/${route}`, { ...query, ...audience("private") }, await gzip(files.file));
  return ask(`ui/${route}`, { ...query, name: work.name, ...audience(seenBy) }, files.packed);
}

/** @param {ArrayBuffer} packed @param {string} name @param {string} seenBy @returns {Promise<Opening>} */
export function openingOf(packed, name, seenBy) {
  return ask("ui/timeline", { name, ...audience(seenBy) }, packed).then(jsonIn);
}

/** The batch that has this frame. @param {Shown} shown @param {number} index @returns {Promise<Frames>} */
export function framesOf(shown, index) {
  return askAbout(shown, "frames", { index: `${index}`, have: [...shown.parts.keys()].join() }).then(jsonIn);
}

/** A game file of all that is shown. @param {Shown} shown @returns {Promise<string>} */
export async function fileOf(shown) {
  return shown.board ? shown.files.file : askAbout(shown, "file").then(jsonIn);
}

/** @param {Shown} shown */
export function offlinePageOf(shown) {
  return askAbout(shown, "offline");
}

/** @param {string} words @returns {Promise<ListedVariant[]>} */
export function findVariants(words) {
  return ask("api/v1/variants", { game: "diplomacy", words }).then(jsonIn);
}

/** @param {"evaluation" | "review"} kind @param {string} file */
export async function adviceOn(kind, file) {
  return jsonIn(await ask(`ui/${kind}`, {}, await gzip(file)));
}

/**
 * @param {Action} action
 * @param {string} [file]
 * @param {string[]} [have] The keys of the parts that need not be sent.
 * @returns {Promise<BoardUpdate>}
 */
export async function analyse(action, file, have = []) {
  return jsonIn(await ask("ui/analysis", {}, await gzip(JSON.stringify({ action, file, have }))));
}
