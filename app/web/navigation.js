// Opening games and analyses, and going between them. Nothing that was open is lost by that.

import { resume, takeBoard } from "#actions";
import { addressOf, pushAddress, readAddress } from "#address";
import { gamesIn, packed } from "#files";
import { analyse, fileOf, isServed, openingOf } from "#service";
import { goTo, lastIndex, messageOf, newShown, newWork, randomKey, state, update } from "#state";
import * as storage from "#storage";

/** All that this page has had open, so that Back finds it as it was, even with no storage. @type {Set<Shown>} */
const visited = new Set();
/** The viewer's own game, once it has been opened. @type {Shown | undefined} */
let ownShown;
/** How many visits have begun. Only the latest is completed. */
let visits = 0;
let isFollowing = false;

/** Whether the address is ahead of what is shown, and so must be left alone. */
export function isFollowingAddress() {
  return isFollowing;
}

/**
 * Shows what `find` gives, or with `null` the start page. What is shown stays until then.
 * @param {string} name What is being opened.
 * @param {(isWanted: () => boolean) => Promise<Shown | null>} find
 * @param {"push" | "follow" | "replace"} entry What becomes of the history. With `follow` it has moved already.
 */
async function visit(name, find, entry = "push") {
  const number = ++visits;
  isFollowing = entry === "follow";
  update(state, { progress: name && `Opening ${name}…`, error: null, notice: null });
  /** @type {Shown | null} */
  let shown = null;
  try {
    shown = await find(() => number === visits);
  } catch (error) {
    if (number !== visits) return;
    const cause = messageOf(error).replace(`${name}: `, "");
    state.error = { text: `Cannot open ${name}: ${cause}` };
    if (!isFollowing) return update(state, { progress: "" });
  }
  const recent = shown || !isServed ? state.recent : await storage.list();
  if (number !== visits) return;
  isFollowing = false;
  if (entry === "push" && shown !== state.shown) pushAddress(shown ? addressOf(shown) : "#start");
  if (shown) visited.add(shown);
  update(state, { shown, recent, progress: "", wanted: shown ? null : state.wanted });
  if (shown) resume(shown);
}

export function showStart() {
  return visit("", async () => null);
}

/** Gives up whatever is being opened. */
export function stopOpening() {
  if (isFollowing) return visit("", async () => null, "replace");
  visits += 1;
  update(state, { progress: "" });
}

/** @param {Opening} opening @param {Work} work @param {Partial<Files>} files */
function gameFrom(opening, work, files) {
  const shown = { ...newShown(work, files, opening.outline), opening };
  work.index = Math.min(work.index, lastIndex(shown));
  return shown;
}

/** @param {Action} action @param {Work} work @param {Partial<Files>} files */
async function analysisFrom(action, work, files) {
  const answer = await analyse(action, files.file);
  const shown = newShown(work, files, answer.outline);
  takeBoard(shown, answer, new Map());
  if (answer.faults.length) state.error = { text: answer.faults.join("\n") };
  return shown;
}

/** A new analysis, at its last frame. @param {Partial<Work>} facts */
function newAnalysis(facts = {}) {
  return newWork({ key: randomKey(), kind: "analysis", name: "", index: Number.MAX_SAFE_INTEGER, ...facts });
}

/** A file that the analysis board has saved, as it was left. @param {string} name @param {string} file */
function savedAnalysis(name, file) {
  const { index, orders, edits } = JSON.parse(file).metadata.analysis.left_as ?? {};
  const work = newAnalysis({ name, hasWork: true });
  if (Number.isInteger(index) && index >= 0) work.index = index;
  if (typeof orders === "string") work.typed.orders = orders;
  if (typeof edits === "string") work.typed.edits = edits;
  return analysisFrom("look", work, { file });
}

/** @param {Opening} own */
async function ownGame(own) {
  const { id, name, analysis } = own;
  ownShown ??= analysis
    ? await savedAnalysis(name, analysis)
    : gameFrom(own, newWork({ key: "", kind: "game", id, name }), {});
  return ownShown;
}

/** @param {string} key @returns {Promise<Shown | null>} */
async function keptWork(key) {
  const stored = await storage.load(key);
  const shown = [...visited].findLast((it) => it.work.key === key);
  if (shown && (!stored || shown.running || !storage.isChangedElsewhere(shown.work, stored.work)))
    return shown;
  if (!stored) return null;
  const { work, files } = stored;
  if (!files.packed) return analysisFrom("look", work, files);
  return gameFrom(await openingOf(files.packed, work.name, ""), work, files);
}

/** @param {Opening} own */
export function openOwn(own) {
  return visit(own.name, () => ownGame(own));
}

/** @param {Work} work */
export function openKept({ key, name, title }) {
  return visit(name || title, () => keptWork(key));
}

/** @param {Work} work */
export async function forget({ key, name, title }) {
  const putBack = await storage.remove(key);
  for (const shown of visited) if (shown.work.key === key) visited.delete(shown);
  const undo = async () => {
    await putBack();
    update(state, { recent: await storage.list() });
  };
  /** @type {Message} */
  const notice = { text: `This browser has forgotten ${name || title}.`, remedy: ["Bring it back", undo] };
  update(state, { recent: await storage.list(), notice });
}

/** @param {string} variant */
export function beginAnalysis(variant) {
  return visit(variant, () => analysisFrom({ begin: { variant } }, newAnalysis(), {}));
}

/** Begins an analysis at the frame of a game that is shown. @param {Shown} game */
export function analyseFrom(game) {
  const { name, index } = game.work;
  const hasSecrets = Boolean(game.opening?.has_secrets);
  const reopen = game.outline.headings[index].step;
  return visit(`an analysis of ${name}`, async () =>
    analysisFrom({ reopen }, newAnalysis({ name, hasSecrets }), { file: await fileOf(game) }),
  );
}

/** Shows a dropped game as somebody else may see it. @param {Shown} game @param {string} seenBy */
export function seeAs(game, seenBy) {
  const { work, files } = game;
  const find = async () => {
    const opening = await openingOf(files.packed ?? new ArrayBuffer(), work.name, seenBy);
    return { ...gameFrom(opening, work, files), seenBy };
  };
  return visit(work.name, find, "replace");
}

/** @param {File[]} files */
export function openFiles(files) {
  state.offer = null;
  if (files.length === 1) openFile(files[0], files[0].name);
  if (files.length < 2) return;
  const games = files.map((file) => ({ label: file.name, name: file.name, file }));
  state.offer = { name: "What you dropped", games, words: "" };
  showStart();
}

/** @param {Blob} file @param {string} name */
export function openFile(file, name) {
  return visit(name, async (isWanted) => {
    if (file.size === 0) throw new Error("it is empty, or a folder");
    const games = await gamesIn(file, name, (count) => {
      if (!isWanted()) throw new Error("it is no longer wanted");
      update(state, { progress: `Opening ${name}: ${count} games so far…` });
    });
    if (games.length) {
      state.offer = { name, games, words: "" };
      return null;
    }
    const bytes = await packed(file);
    const opening = await openingOf(bytes, name, "");
    if (opening.analysis) return savedAnalysis(name, opening.analysis);
    const { id } = opening;
    const { wanted } = state;
    if (wanted && wanted.id !== id)
      state.notice = { text: `${name} is not the game of the link, so it opens at its first step.` };
    const index = wanted?.id === id ? wanted.index : 0;
    return gameFrom(opening, newWork({ key: `${id} ${name}`, kind: "game", id, name, index }), {
      packed: bytes,
    });
  });
}

/** Shows what the address says, when the page is loaded and after Back and Forward. */
export function followAddress() {
  const address = readAddress();
  const step = address.get("step");
  const name = address.get("name") ?? (address.has("analysis") ? "the analysis" : "the link");
  state.wanted = null;
  const find = async () => {
    const shown = await findAddressed(address);
    if (shown && step && (!shown.board || shown.work.key === address.get("analysis")))
      goTo(shown, Number(step) - 1);
    return shown;
  };
  return visit(name, find, "follow");
}

/** @param {URLSearchParams} address @returns {Promise<Shown | null>} */
async function findAddressed(address) {
  const { own } = state;
  const [id, key, position] = ["game", "analysis", "position"].map((it) => address.get(it));
  if (own && (!isServed || id === own.id)) return ownGame(own);
  if (id) {
    const name = address.get("name") ?? "";
    const known = [...(await storage.list()), ...[...visited].map((it) => it.work)];
    const same = known.filter((it) => it.id === id);
    const work = same.find((it) => it.name === name) ?? same[0];
    if (work) return keptWork(work.key);
    state.wanted = { id, name, index: Math.max(Math.trunc(Number(address.get("step"))) - 1, 0) || 0 };
    return null;
  }
  const kept = key && (await keptWork(key));
  if (kept) return kept;
  if (key && !position) throw new Error("this browser does not have it. Drop its saved file here");
  if (key)
    state.notice = { text: "This browser does not have that analysis, so only its position is shown." };
  if (position) return analysisFrom({ begin: parsePosition(position) }, newAnalysis(), {});
  if (own && !address.has("start")) return ownGame(own);
  if (address.has("step")) throw new Error("it names a step, but not its game. Drop the game here");
  return null;
}

/** @param {string} json */
function parsePosition(json) {
  try {
    return JSON.parse(json);
  } catch {
    throw new Error("its position is damaged. Was the link cut short?");
  }
}
