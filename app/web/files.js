// Packing and unpacking files, and cutting one of several games into its games.

/** The most that a dropped file may unpack to. */
const MOST_BYTES = 1024 * 2 ** 20;

const [LINE_FEED, SPACE, BRACE] = new TextEncoder().encode("\n {");
const FIRST_NON_ASCII = 0x80;
/** After one of these, JSON asks for a value. */
const BEFORE_A_VALUE = new TextEncoder().encode(",[:");

/** @param {Blob | string} contents */
export function gzip(contents) {
  return new Response(new Blob([contents]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
}

/** @param {Blob} file */
export function gunzip(file) {
  return file.stream().pipeThrough(new DecompressionStream("gzip"));
}

/** @param {Blob} file */
async function isGzipped(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  return first === 0x1f && second === 0x8b;
}

/** @param {Blob} file */
export async function packed(file) {
  return (await isGzipped(file)) ? file.arrayBuffer() : gzip(file);
}

/**
 * The games in a file of several, or else nothing. As for the judge, a game ends where a line begins
 * with `{`, unless the JSON before that asks for a value.
 * @param {Blob} file
 * @param {string} name
 * @param {(count: number) => void} onProgress
 * @returns {Promise<Offered[]>}
 */
export async function gamesIn(file, name, onProgress) {
  /** @type {Offered[]} */
  const games = [];
  /** @type {Uint8Array<ArrayBuffer>[]} */
  let pieces = [];
  async function endGame() {
    const game = new Blob(pieces);
    pieces = [];
    const { id, facts } = describe(await game.text());
    const called = id ?? `game ${games.length + 1}`;
    games.push({ label: [called, ...facts].join(", "), name: `${name}, ${called}`, file: game });
    if (games.length % 100 === 0) onProgress(games.length);
  }

  const reader = ((await isGzipped(file)) ? gunzip(file) : file.stream()).getReader();
  let size = 0;
  let previous = 0;
  /** The last letter or sign of ASCII. */
  let last = 0;
  for (;;) {
    // The judge unpacks more than a browser does, and says what is wrong with the rest.
    const read = await reader.read().catch(() => null);
    if (!read) return [];
    if (read.done) break;
    const bytes = read.value;
    size += bytes.length;
    if (size > MOST_BYTES) throw new Error("it unpacks to more than 1 GB");
    let start = 0;
    for (let at = 0; at < bytes.length; at++) {
      // Only JSON is cut. A byte order mark may come first.
      if (!last && bytes[at] > SPACE && bytes[at] < FIRST_NON_ASCII && bytes[at] !== BRACE) return [];
      if (bytes[at] === BRACE && previous === LINE_FEED && last && !BEFORE_A_VALUE.includes(last)) {
        pieces.push(bytes.subarray(start, at));
        start = at;
        await endGame();
      }
      previous = bytes[at];
      if (previous > SPACE && previous < FIRST_NON_ASCII) last = previous;
    }
    pieces.push(bytes.subarray(start));
  }
  if (games.length) await endGame();
  return games;
}

/** What a list shows of a game that another judge has saved. @param {string} text */
function describe(text) {
  try {
    const { id, map, phases } = JSON.parse(text);
    const facts = [map, phases && `${phases.length} phases`].filter((it) => typeof it === "string");
    return { id: ["string", "number"].includes(typeof id) ? `${id}`.slice(0, 100) : undefined, facts };
  } catch {
    return { facts: ["damaged"] };
  }
}

/** @param {string} name @param {Blob} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
