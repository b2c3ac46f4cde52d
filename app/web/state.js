// The page's one state. Whoever changes it calls `changed`, and then it is drawn and saved.

/** @type {State} */
export const state = {
  shown: null,
  own: null,
  recent: [],
  wanted: null,
  offer: null,
  progress: "",
  error: null,
  notice: null,
};

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

export function changed() {
  for (const listener of listeners) listener();
}

/** Changes the state, or some part of it. @template {object} T @param {T} part @param {Partial<T>} changes */
export function update(part, changes) {
  Object.assign(part, changes);
  changed();
}

/** @param {unknown} error @param {Message["remedy"]} [remedy] */
export function report(error, remedy) {
  update(state, { error: { text: messageOf(error), remedy } });
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : `${error}`;
}

export function randomKey() {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((it) => it.toString(36)).join("");
}

/** @param {Pick<Work, "key" | "kind" | "name"> & Partial<Work>} facts @returns {Work} */
export function newWork(facts) {
  return {
    id: "",
    title: "",
    index: 0,
    heading: "",
    used: 0,
    revision: randomKey(),
    stamp: "",
    hasSecrets: false,
    hasWork: false,
    queue: [],
    clicks: [],
    typed: { orders: "", edits: "" },
    isEditing: false,
    filter: { kind: "", seat: "", words: "" },
    ...facts,
  };
}

/** @param {Work} work @param {Partial<Files>} files @param {Outline} outline @returns {Shown} */
export function newShown(work, files, outline) {
  return {
    work,
    files: { file: "", undo: [], redo: [], ...files },
    outline,
    seenBy: "",
    frames: new Map(),
    parts: new Map(),
    alternatives: [],
    hint: "",
    editor: { power: outline.seats[0].name, place: Object.keys(outline.places)[0], phase: "" },
    changes: { evaluation: 0, review: 0 },
    awaited: new Set(),
  };
}

/** @param {Shown} shown */
export function lastIndex({ outline }) {
  return outline.headings.length - 1;
}

/** The board, if the frame that is shown is the one that takes orders. @param {Shown} shown */
export function liveBoard(shown) {
  return shown.work.index === lastIndex(shown) ? shown.board : undefined;
}

/** Goes to a frame, or to the nearest that there is. @param {Shown} shown @param {number} index */
export function goTo(shown, index) {
  const nearest = Math.min(Math.max(Math.trunc(index) || 0, 0), lastIndex(shown));
  if (nearest !== shown.work.index) shown.explained = undefined;
  update(shown.work, { index: nearest });
}
