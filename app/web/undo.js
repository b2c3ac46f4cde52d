// Undo and Redo on the analysis board. They are made of the game files that there were before.
//
// Undo takes only the orders from an earlier file, so the other lines that have come since are kept.

/** What is kept for Undo is written to the browser's storage with each change, so it has limits. */
const MOST_UNDOS = 50;
const MOST_CHARACTERS = 8_000_000;

export const CHANGES_ORDERS = ["order", "withdraw", "waive", "suggest", "adopt"];

/** @param {Task} task */
export function kindOf({ action }) {
  return typeof action === "object" ? Object.keys(action)[0] : action;
}

/** @param {Shown} shown @returns {Snapshot} */
export function snapshotOf({ board, files }) {
  return { step: board?.step ?? 0, file: files.file };
}

/** What Undo means once the queue is done: the last change to this phase's orders, or else the last step. @param {Shown} shown */
export function undoTask({ board, files, work }) {
  let changes = files.undo.filter((it) => it.step === board?.step).length;
  for (const kind of work.queue.map(kindOf)) {
    if (kind === "undoOrders") changes -= 1;
    else changes = [...CHANGES_ORDERS, "redoOrders"].includes(kind) ? changes + 1 : 0;
  }
  return changes > 0 ? "undoOrders" : "undoStep";
}

/** @param {Shown} shown */
export function redoTask({ board, files, work }) {
  return work.queue.length || files.redo.at(-1)?.step === board?.step ? "redoOrders" : "redoStep";
}

/**
 * What to ask the judge for a task, and with which file. There is nothing if it has nothing left to do.
 * @param {Shown} shown
 * @param {Task} task
 * @returns {[Action, string] | undefined}
 */
export function requestFor(shown, { action }) {
  const { step, file } = snapshotOf(shown);
  const earlier = shown.files.undo.at(-1);
  const later = shown.files.redo.at(-1);
  switch (action) {
    case "undoOrders":
      return earlier?.step === step ? [{ orders_of: earlier.file }, file] : undefined;
    case "undoStep":
      return step > 0 ? [{ reopen: step - 1 }, file] : undefined;
    case "redoOrders":
      return later?.step === step ? ["look", later.file] : undefined;
    case "redoStep":
      return later && [{ resume: step }, later.file];
    default:
      return [action, file];
  }
}

/** Notes a task that has been carried out. @param {Shown} shown @param {Task} task @param {Snapshot} before */
export function noteForUndo(shown, task, before) {
  const { files } = shown;
  const { step, file } = snapshotOf(shown);
  const kind = kindOf(task);
  const changesOrders = CHANGES_ORDERS.includes(kind);
  if (changesOrders && file === before.file) return;

  if (kind === "undoOrders") files.undo.pop();
  else if (kind === "restore") files.undo = [];
  else if (changesOrders || kind === "redoOrders") files.undo.push(before);
  const most = Math.min(Math.ceil(MOST_CHARACTERS / file.length), MOST_UNDOS);
  files.undo = files.undo.filter((it) => it.step <= step).slice(-most);

  if (kind === "undoOrders" || kind === "undoStep") files.redo = [...files.redo, before].slice(-most);
  else if (kind === "redoOrders" || kind === "redoStep") files.redo.pop();
  else files.redo = [];
}
