// What the user asks of the analysis board waits in a queue, since each request needs the game file
// that the last one gave. An answer changes the game, and nothing that the user has begun since.

import { addFrames } from "#frames";
import { adviceOn, analyse, fileOf, Unreachable } from "#service";
import { changed, lastIndex, messageOf, randomKey, report, state } from "#state";
import { save } from "#storage";

/** How many changes to one phase's orders can be undone. */
const MOST_UNDOS = 30;

const CHANGES_ORDERS = ["order", "withdraw", "waive", "suggest", "adopt"];
const GOES_BACK = ["reopen", "restore", "back"];

/** @param {Task} task */
function kindOf({ action }) {
  return typeof action === "object" ? Object.keys(action)[0] : action;
}

/** Whether the board is about to leave its phase, and so takes nothing more for it. @param {Shown} shown */
export function isLeaving({ work }) {
  return work.queue.some((task) => ["judge", ...GOES_BACK].includes(kindOf(task)));
}

/** @param {Shown} shown @param {Task["action"]} action @param {Field} [typedIn] The field that it empties. */
export function act(shown, action, typedIn) {
  if (isLeaving(shown)) return;
  const { work } = shown;
  if (!shown.running) state.error = null;
  if (typedIn) work.typed[typedIn] = "";
  work.queue.push({ action, typedIn });
  work.hasWork = true;
  shown.alternatives = [];
  shown.hint = "";
  resume(shown);
}

/** @param {Shown} shown @param {Field} field */
export function sendTyped(shown, field) {
  const text = shown.work.typed[field];
  if (text.trim()) act(shown, field === "orders" ? { order: text } : { edit: text }, field);
}

/** Judges all that is shown, which includes the orders that are typed but not yet given. @param {Shown} shown */
export function judge(shown) {
  const { work } = shown;
  if (work.clicks.length > 1)
    return report("Nothing was judged, since an order is half given. Finish it, or cancel it with Escape.");
  if (work.isEditing && work.typed.edits.trim())
    return report("Nothing was judged, since an edit is typed but not made. Make it, or delete it.");
  work.clicks = [];
  sendTyped(shown, "orders");
  act(shown, "judge");
}

/** Takes back the last change to this phase's orders, or else the last phase or edit. @param {Shown} shown */
export function undo(shown) {
  let changes = shown.files.undo.length;
  for (const kind of shown.work.queue.map(kindOf)) {
    if (kind === "undo") changes -= 1;
    else changes = [...CHANGES_ORDERS, "redo"].includes(kind) ? changes + 1 : 0;
  }
  act(shown, changes > 0 ? "undo" : "back");
}

/** Works through the queue, unless that is under way. @param {Shown} shown */
export function resume(shown) {
  if (shown.work.queue.length)
    shown.running ??= run(shown).finally(() => {
      shown.running = undefined;
      changed();
    });
  changed();
}

/** @param {Shown} shown */
async function run(shown) {
  const { work } = shown;
  while (work.queue.length) {
    const [task] = work.queue;
    let faults;
    try {
      faults = await carryOut(shown, task);
    } catch (error) {
      if (error instanceof Unreachable) return stall(shown, error);
      faults = [messageOf(error)];
    }
    work.queue.shift();
    if (faults.length) refuse(shown, task, faults);
    // The user may have gone to another game.
    if (shown !== state.shown) save(shown);
    changed();
  }
}

/** Keeps the orders for another try. The board stays in its phase. @param {Shown} shown @param {Error} error */
function stall(shown, error) {
  const { work } = shown;
  work.queue = work.queue.filter((task) => !["judge", ...GOES_BACK].includes(kindOf(task)));
  report(error, work.queue.length ? ["Try again", () => resume(shown)] : undefined);
}

/** Says what was wrong, and gives a typed text back to be mended. @param {Shown} shown @param {Task} task @param {string[]} faults */
function refuse({ work }, { action, typedIn }, faults) {
  if (typedIn) {
    const texts = [Object.values(action)[0], work.typed[typedIn]].filter(Boolean);
    work.typed[typedIn] = texts.join(typedIn === "orders" ? "\n" : "; ");
  }
  const lines = [...(state.error ? [state.error.text] : []), ...faults];
  if (work.queue.at(-1)?.action === "judge") {
    work.queue.pop();
    lines.push(
      `Nothing was judged. ${typedIn ? "Mend or delete the text" : "Check the orders"}, and judge again.`,
    );
  }
  state.error = { text: lines.join("\n") };
}

/** @param {Shown} shown @param {Task} task @returns {Promise<string[]>} the faults */
async function carryOut(shown, task) {
  const { files, parts, work } = shown;
  const { action } = task;
  const ask = (/** @type {Action} */ action, file = files.file) => analyse(action, file, [...parts.keys()]);
  const kind = kindOf(task);
  let answer;
  if (action === "undo" || action === "redo") {
    const file = files[action].at(-1);
    if (!file) return [];
    answer = await ask("look", file);
    files[action].pop();
    files[action === "undo" ? "redo" : "undo"].push(files.file);
  } else {
    answer = await ask(action === "back" ? { reopen: Math.max((shown.board?.step ?? 0) - 1, 0) } : action);
    if (!CHANGES_ORDERS.includes(kind)) {
      Object.assign(files, { undo: [], redo: [] });
      forgetAdvice(shown, "evaluation");
    } else if (answer.file !== files.file) {
      Object.assign(files, { undo: [...files.undo, files.file].slice(-MOST_UNDOS), redo: [] });
    }
  }
  takeBoard(shown, answer, parts);
  work.revision = randomKey();
  if (GOES_BACK.includes(kind)) {
    forgetAdvice(shown, "review");
    work.index = lastIndex(shown);
    work.clicks = [];
  }
  return answer.faults;
}

/** @param {Shown} shown @param {BoardUpdate} answer @param {Map<string, string>} had */
export function takeBoard(shown, { file, outline, board, frames, first_changed }, had) {
  Object.assign(shown, { outline, board });
  shown.files.file = file;
  for (const index of shown.frames.keys()) if (index >= first_changed) shown.frames.delete(index);
  addFrames(shown, frames, had);
  const { work } = shown;
  work.index = Math.min(work.index, lastIndex(shown));
  // An edit may have taken away the unit whose order is half given.
  if (!board.choices.some(([, path]) => work.clicks.every((click, at) => path[at] === click)))
    work.clicks = [];
}

/** @param {Shown} shown @param {"evaluation" | "review"} kind */
function forgetAdvice(shown, kind) {
  shown[kind] = undefined;
  shown.changes[kind] += 1;
}

/** Orders can be given while the search runs. @param {Shown} shown @param {"evaluation" | "review"} kind */
export async function askAdvice(shown, kind) {
  if (shown.awaited.has(kind)) return;
  shown.awaited.add(kind);
  changed();
  try {
    await shown.running;
    const changes = shown.changes[kind];
    const advice = await adviceOn(kind, await fileOf(shown));
    if (shown.changes[kind] === changes) shown[kind] = advice;
  } catch (error) {
    report(`There is no ${kind}: ${messageOf(error)}`);
  }
  shown.awaited.delete(kind);
  changed();
}
