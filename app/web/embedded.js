// The game that comes in the page itself. Each line is gzipped JSON in base 64: first the opening,
// and then, in an offline file, each batch of frames.

import { part } from "#dom";
import { gunzip } from "#files";

const lines = (part("timeline").textContent ?? "").split("\n");

/** @type {Promise<Frames> | undefined} */
let firstBatch;

/** @param {string} line */
function unpack(line) {
  const packed = atob(line);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = packed.charCodeAt(at);
  return new Response(gunzip(new Blob([bytes]))).json();
}

/** @returns {Promise<Opening | null>} */
export async function embeddedOpening() {
  return lines[0] ? unpack(lines[0]) : null;
}

/** The batch that has this frame, with the parts that it shares with the first. @param {number} index */
export async function embeddedFrames(index) {
  firstBatch ??= unpack(lines[1]);
  const first = await firstBatch;
  if (index < first.frames.length) return first;
  /** @type {Frames} */
  const batch = await unpack(lines[1 + Math.floor(index / first.frames.length)]);
  const parts = batch.parts.map((it) => (it.key && first.parts.find(({ key }) => key === it.key)) || it);
  return { ...batch, parts };
}
