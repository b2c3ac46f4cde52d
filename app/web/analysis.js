// The analysis board's panel, for the phase that is yet to be judged.

import { act, isLeaving, judge, sendTyped, type } from "#actions";
import { adviceButton, evaluationCard, planButtons, reviewCard } from "#advice";
import { button, card, h, row, singleClick, swatch, withValue } from "#dom";
import { editor } from "#editor";
import { picker } from "#picker";
import { saveAnalysis } from "#sharing";
import { lastIndex, update } from "#state";
import { redoTask, undoTask } from "#undo";

/** @param {Shown} shown @param {Board} board */
export function boardCommands(shown, board) {
  const { work, files } = shown;
  /** A button stays in its place when it has nothing to do, so that the others do too. */
  const command = (
    /** @type {string} */ label,
    /** @type {boolean} */ can,
    /** @type {() => void} */ action,
  ) => button(label, () => can && action(), { "aria-disabled": !can || isLeaving(shown) });
  const canUndo = board.step > 0 || files.undo.length > 0 || work.queue.length > 0;
  return row(
    button(
      "Judge",
      singleClick(() => !board.end && judge(shown)),
      {
        class: "primary",
        "aria-disabled": Boolean(board.end) || isLeaving(shown),
      },
    ),
    command("Undo", canUndo, () => act(shown, undoTask(shown))),
    command("Redo", files.redo.length > 0, () => act(shown, redoTask(shown))),
    button("Edit", () => update(work, { isEditing: !work.isEditing, clicks: [] }), {
      "aria-pressed": work.isEditing,
    }),
    button("Save", () => saveAnalysis(shown)),
  );
}

/** @param {Shown} shown @param {Board} board */
export function boardPanel(shown, board) {
  const { work, evaluation } = shown;
  return h(
    "div",
    { key: "board", class: isLeaving(shown) ? "waiting" : "" },
    work.isEditing ? editor(shown, board) : picker(shown, board),
    h(
      "div",
      { class: "row field" },
      h("textarea", {
        "aria-label": "Orders",
        rows: 2,
        placeholder: "Or type or paste: A Par - Bur",
        value: work.typed.orders,
        oninput: withValue((text) => type(shown, "orders", text)),
      }),
      button("Give orders", () => sendTyped(shown, "orders")),
    ),
    row(adviceButton(shown, "evaluation"), lastIndex(shown) > 0 && adviceButton(shown, "review")),
    reviewCard(shown),
    evaluation && evaluationCard(shown.outline, evaluation),
    board.pending.map((pending) => pendingOrders(shown, pending)),
    board.lines.length > 0 &&
      card(
        "Other lines",
        h("h3", {}, "Other lines"),
        board.lines.map((line, restore) =>
          button(
            line,
            singleClick(() => act(shown, { restore })),
            { class: "line other" },
          ),
        ),
      ),
  );
}

/** @param {Shown} shown @param {PendingOrders} pending */
function pendingOrders(shown, { seat: place, due, can_waive, orders, advice }) {
  const seat = shown.outline.seats[place];
  const power = seat.code;
  const outlook = shown.evaluation?.powers.find((it) => it.power === power);
  const withdrawals = shown.work.queue.flatMap(({ action }) =>
    typeof action === "object" && "withdraw" in action && action.withdraw.power === power
      ? [action.withdraw.order]
      : [],
  );
  /** @param {string} order */
  function line(order) {
    const isWithdrawn = withdrawals.includes(order);
    if (isWithdrawn) withdrawals.splice(withdrawals.indexOf(order), 1);
    const onclick = singleClick(() => !isWithdrawn && act(shown, { withdraw: { power, order } }));
    const label = { "aria-label": `Withdraw ${order}`, "aria-disabled": isWithdrawn };
    return h(
      "button",
      { key: order, type: "button", class: "line", ...label, onclick },
      h(isWithdrawn ? "s" : "span", {}, order),
      h("span", { class: "soft" }, "×"),
    );
  }
  return card(
    seat.name,
    row(
      h("h3", {}, swatch(seat), seat.name, due && h("span", { class: "soft" }, ` ${due}`)),
      can_waive &&
        button("Waive", () => act(shown, { waive: power }), {
          "aria-label": `Waive a build of ${seat.name}`,
        }),
      button("Suggest", () => act(shown, { suggest: power }), {
        "aria-label": `Suggest orders for ${seat.name}`,
        title: "Undo brings back the orders that this replaces",
      }),
    ),
    outlook && h("div", { class: "plans" }, planButtons(shown, outlook)),
    orders.map(line),
    advice.map((text) => h("p", { class: "soft" }, text)),
  );
}
