// The browser's storage, in which games and analyses outlast the page.

import { randomKey, report, state } from "#state";

/** How many games are kept, and how many analyses with no work in them. */
const MOST_WITHOUT_WORK = 20;

/**
 * How one `Work` in this page stands to the storage.
 * @typedef {object} Saving
 * @property {string} writer Its own stamps begin with this.
 * @property {string} loadedStamp
 * @property {string} savedContent What `contentOf` gave when it was last loaded or saved.
 * @property {string} savedJson
 */

/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** @type {WeakMap<Work, Saving>} */
const savings = new WeakMap();
let hasWarned = false;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function answerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** `works` is small and written often. `files` is written only when a file has changed. */
async function openDatabase() {
  const request = indexedDB.open("boardjudge", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("works", { keyPath: "key" });
    request.result.createObjectStore("files");
  };
  return answerTo(request);
}

/**
 * Does some work in one transaction. If the storage fails, the user is told once and the page goes on.
 * @template T
 * @param {(works: IDBObjectStore, files: IDBObjectStore) => Promise<T>} work
 * @returns {Promise<T | undefined>}
 */
async function inStorage(work) {
  try {
    database ??= openDatabase();
    const transaction = (await database).transaction(["works", "files"], "readwrite");
    const done = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const stores = /** @type {const} */ ([
      transaction.objectStore("works"),
      transaction.objectStore("files"),
    ]);
    return (await Promise.all([work(...stores), done]))[0];
  } catch {
    if (hasWarned) return;
    hasWarned = true;
    report("This browser's storage is full or shut, so a reload will lose your work. Keep it with Save.");
  }
}

/** The latest first. This also drops the oldest of those that have no work in them. */
export async function list() {
  const all = await inStorage(async (works, files) => {
    /** @type {Work[]} */
    const all = (await answerTo(works.getAll())).sort((a, b) => b.used - a.used);
    const surplus = ["game", "analysis"].flatMap((kind) =>
      all.filter((it) => it.kind === kind && !it.hasWork).slice(MOST_WITHOUT_WORK),
    );
    for (const { key } of surplus) for (const store of [works, files]) store.delete(key);
    return all.filter((it) => !surplus.includes(it));
  });
  return all ?? [];
}

/** @param {string} key @returns {Promise<{ work: Work, files: Files } | undefined>} */
export function load(key) {
  return inStorage(async (works, files) => {
    const [work, its] = await Promise.all([answerTo(works.get(key)), answerTo(files.get(key))]);
    if (work) savingOf(work);
    return work && { work, files: its };
  });
}

/** Removes one, and returns what puts it back. @param {string} key */
export async function remove(key) {
  const removed = await load(key);
  await inStorage(async (works, files) => {
    for (const store of [works, files]) store.delete(key);
  });
  return () =>
    inStorage(async (works, files) => {
      if (!removed) return;
      works.put(removed.work);
      files.put(removed.files, key);
    });
}

/** What the user has put into an analysis, as against how it is looked at. @param {Work} work */
function contentOf({ revision, queue, typed }) {
  return JSON.stringify([revision, queue, typed]);
}

/** @param {Work} work */
function savingOf(work) {
  const saving = savings.get(work) ?? {
    writer: randomKey(),
    loadedStamp: work.stamp,
    savedContent: contentOf(work),
    savedJson: "",
  };
  savings.set(work, saving);
  return saving;
}

/** Whether another tab has changed an analysis since this one loaded it. @param {Work} work @param {Work} stored */
export function isChangedElsewhere(work, stored) {
  const { writer, loadedStamp } = savingOf(work);
  return work.kind === "analysis" && stored.stamp !== loadedStamp && !stored.stamp.startsWith(writer);
}

/**
 * Writes whatever has changed. If another tab has changed the same analysis, this one goes on as a
 * copy, so that neither loses anything. Resolves to whether that has happened.
 * @param {Shown} shown
 */
export async function save(shown) {
  const { work, outline } = shown;
  if (shown.opening === state.own) return false;
  work.title = outline.title;
  work.heading = outline.headings[work.index].name;
  const saving = savingOf(work);
  const json = JSON.stringify({ ...work, used: 0, stamp: "" });
  if (json === saving.savedJson) return false;
  const hasNewContent = contentOf(work) !== saving.savedContent;
  Object.assign(saving, { savedJson: json, savedContent: contentOf(work) });
  if (hasNewContent) work.stamp = `${saving.writer} ${randomKey()}`;
  work.used = Date.now();

  return inStorage(async (works, files) => {
    /** @type {Work | undefined} */
    const stored = await answerTo(works.get(work.key));
    const isCopy = Boolean(stored && isChangedElsewhere(work, stored));
    // Merely looking at an older state is no reason to keep it.
    if (isCopy && !hasNewContent) return false;
    if (isCopy) work.key = randomKey();
    if (isCopy || stored?.revision !== work.revision) files.put(shown.files, work.key);
    works.put(work);
    return isCopy;
  });
}
