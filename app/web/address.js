// The page's address, which says what is shown: `#game=ID&name=FILE&step=12`, `#analysis=KEY&step=3`,
// `#position=JSON` or `#start`. An offline file needs only the step.

import { isServed } from "#service";

/** Browsers drop or refuse changes to the address that come faster: Safari takes 100 in ten seconds. */
const MOST_CHANGES = 80;
const WITHIN_MILLISECONDS = 10_000;

/** When the address was last changed. @type {number[]} */
let times = [];
/** @type {{ hash: string, timer: number } | undefined} */
let delayed;

/** @param {Record<string, string>} fields */
function hashOf(fields) {
  return `#${new URLSearchParams(fields)}`;
}

/** It holds the position too, and so serves as a link in a browser that lacks the analysis. @param {Shown} shown */
export function addressOf({ work, board }) {
  const step = `${work.index + 1}`;
  if (!isServed) return hashOf({ step });
  if (!board) return hashOf({ game: work.id, name: work.name, step });
  return hashOf({ analysis: work.key, step, ...positionOf(board) });
}

/** A link for somebody else. @param {Shown} shown */
export function linkTo(shown) {
  return new URL(shown.board ? hashOf(positionOf(shown.board)) : addressOf(shown), location.href).href;
}

/** @param {Board} board @returns {Record<string, string>} */
function positionOf({ request }) {
  return request ? { position: JSON.stringify(request) } : {};
}

export function readAddress() {
  cancelDelayed();
  return new URLSearchParams(location.hash.slice(1));
}

/** Changes the address of the present entry in the history. @param {string} hash */
export function replaceAddress(hash) {
  cancelDelayed();
  if (hash === location.hash) return;
  const now = performance.now();
  times = times.filter((time) => now - time < WITHIN_MILLISECONDS);
  if (times.length >= MOST_CHANGES) {
    delayed = { hash, timer: setTimeout(() => history.replaceState(null, "", hash), 600) };
    return;
  }
  times.push(now);
  history.replaceState(null, "", hash);
}

/** Adds an entry to the history, so that Back returns to the present one. @param {string} hash */
export function pushAddress(hash) {
  if (delayed) history.replaceState(null, "", delayed.hash);
  cancelDelayed();
  history.pushState(null, "", hash);
}

function cancelDelayed() {
  clearTimeout(delayed?.timer);
  delayed = undefined;
}
