// What the user asks of the analysis board waits in a queue, since each request needs the game file
// that the last one gave. An answer changes the game, and nothing that the user has begun since.

import { addFrames } from "#frames";
import { adviceOn, analyse, fileOf, Unreachable } from "#service";
import { changed, lastIndex, messageOf, randomKey, report, state } from "#state";
import { save } from "#storage";
import { CHANGES_ORDERS, kindOf, noteForUndo, requestFor, snapshotOf } from "#undo";

/** After these, the board shows another step, and not by judging. */
const JUMPS = ["reopen", "restore", "undoStep", "redoStep"];
const KEEPS_POSITION = [...CHANGES_ORDERS, "undoOrders", "redoOrders"];

/** @param {Task} task */
function leavesPhase(task) {
  return ["judge", ...JUMPS].includes(kindOf(task));
}

/** Whether the board is about to leave its phase, and so takes nothing more for it. @param {Shown} shown */
export function isLeaving({ work }) {
  return work.queue.some(leavesPhase);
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

/** @param {Shown} shown @param {Field} field @param {string} text */
export function type({ work }, field, text) {
  work.typed[field] = text;
  work.hasWork = true;
  changed();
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
  work.queue = work.queue.filter((task) => !leavesPhase(task));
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
  const request = requestFor(shown, task);
  if (!request) return [];
  const { parts, work } = shown;
  const before = snapshotOf(shown);
  const answer = await analyse(...request, [...parts.keys()]);
  takeBoard(shown, answer, parts);
  noteForUndo(shown, task, before);
  work.revision = randomKey();
  if (!KEEPS_POSITION.includes(kindOf(task))) forgetAdvice(shown, "evaluation");
  if (JUMPS.includes(kindOf(task))) {
    forgetAdvice(shown, "review");
    shown.explained = undefined;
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
